"""Dependencies in kernels: the plans of ccg/plans.py as arrays, replayed as in ccg/dependencies.py."""

from itertools import accumulate, count, pairwise, product
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import HEAD_SLOT
from ccgpipe.ccg.plans import plan_step
from ccgpipe.ccg.signature import LEXICAL_HEAD, Signature
from ccgpipe.kernels import inner_kernel, int64, kernel
from ccgpipe.kernels.growing import GrowingArray
from ccgpipe.kernels.table import MISSING, HashTable, find
from ccgpipe.kernels.table_cache import NO_CACHE, Arrays, TableCache
from ccgpipe.parsing.grammar.entries import add_rows, entry, pack, unpack
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.settings import MAX_WORDS

NO_ROOM = -1
_SIGNATURE_BITS = 19
_ROUNDS_AHEAD = 3  # in which plans give signatures for more plans; later ones add almost none
_FILLED = -1  # in place of an entry whose dependency has been made
# A word's plan lists its entries. Any other's lists, for each variable of each child, its class and link.
PLAN = np.dtype([(name, np.int32) for name in ("signature", "variables", "first", "middle", "end")])


class PlanArrays(NamedTuple):
    """The plans, as kernels read them."""

    slots: np.ndarray  # a hash table from `plan_key` to a plan's number
    plans: np.ndarray  # [plans] PLAN
    cells: np.ndarray  # what the plans list, each laid out as an entry


class Plans:
    """The plans that kernels have needed so far. With a cache, it starts with those of the seen rules."""

    def __init__(self, tables: Tables, table_cache: TableCache = NO_CACHE) -> None:
        self._tables = tables
        self._numbers: dict[Signature, int] = {}
        self._signatures: list[Signature] = []
        self._table, self._plans, self._cells = HashTable(spread=4), GrowingArray(PLAN), GrowingArray(np.int64)
        self._room, self._stack = 1 << 13, np.zeros((2, MAX_WORDS + 2), np.int64)
        if table_cache.key:
            arrays = table_cache("plans", self._add_usual)
            if not self._signatures:  # they came from the cache
                self._restore(arrays)
        self.add(np.zeros(0, np.int64))

    def _add_usual(self) -> dict[str, np.ndarray]:
        """Add the plans of the steps that the tables have, and return what `_restore` needs to do the same."""
        steps, words = list(enumerate(self._tables.steps)), range(len(self._tables.grammar.markup.words))
        reads_word = self._tables.arrays.steps["reads_word"].tolist()
        leaves = (number for number, step in steps if not (step.children or step.category.conj))
        keys = {_plan_key(leaf, word, 0) for leaf in leaves for word in (words if reads_word[leaf] else (0,))}
        self.add(np.array(list(keys), np.int64))
        for _ in range(_ROUNDS_AHEAD):
            numbers: dict[Category, list[int]] = {}
            for signature, number in self._numbers.items():
                numbers.setdefault(signature.category, []).append(number)
            choices = ((at, [numbers.get(child, ()) for child in step.children]) for at, step in steps if step.children)
            more = {_plan_key(at, *(*given, 0)[:2]) for at, choice in choices for given in product(*choice)} - keys
            self.add(np.array(list(more), np.int64))
            keys |= more
        return {
            "categories": np.array([" ".join(signature.category.text for signature in self._signatures)]),
            "variables": np.array([variable for signature in self._signatures for variable in signature.variables]),
            "links": np.array([link for signature in self._signatures for link in signature.links]),
            "slots": self._table.slots,
            "plans": self._plans.array[: self._plans.count],
            "cells": self._cells.array[: self._cells.count],
        }

    def _restore(self, arrays: Arrays) -> None:
        categories = list(map(Category.parse, arrays["categories"].item().split()))
        variables, links = (tuple(arrays[name].tolist()) for name in ("variables", "links"))
        runs = pairwise(accumulate((category.size for category in categories), initial=0))
        self._signatures = [
            Signature(category, variables[first:end], links[first:end])
            for category, (first, end) in zip(categories, runs, strict=True)
        ]
        self._numbers = dict(zip(self._signatures, count(1)))
        self._table.slots, self._table.count = arrays["slots"], len(arrays["plans"])
        self._plans.extend(arrays["plans"])
        self._cells.extend(arrays["cells"])

    def add(self, misses: np.ndarray) -> None:
        keys = sorted(set(misses.tolist()))
        first = self._plans.extend(list(map(self._row, keys)))
        self._table.add(keys, range(first, first + len(keys)))
        self.arrays = PlanArrays(self._table.slots, self._plans.array, self._cells.array)

    def _row(self, key: int) -> tuple[int, ...]:
        step, grammar = self._tables.steps[(key >> 2 * _SIGNATURE_BITS) - 1], self._tables.grammar
        numbers = [key >> shift & ((1 << _SIGNATURE_BITS) - 1) for shift in (_SIGNATURE_BITS, 0)]
        if step.children:
            plan = plan_step(step, tuple(self._signatures[number - 1] for number in numbers if number))
            pairs = [zip(*child, strict=True) for child in zip(plan.classes, plan.links, strict=True)]
            result, middle = plan.result, len(plan.classes[0])
            cells = [entry(0, 0, 0, link, number) for child in pairs for number, link in child]
        else:
            word = grammar.markup.words[numbers[0]]
            result, middle = grammar.coindexation(step.category, word), 0
            slots = [(HEAD_SLOT, LEXICAL_HEAD), *grammar.slots(result, word)]
            cells = [entry(0, 0, slot, 0, variable) for slot, variable in slots]
        if result not in self._numbers:
            self._signatures.append(result)
            self._numbers[result] = len(self._signatures)
        first = self._cells.extend(cells)
        return self._numbers[result], result.variable_count, first, first + middle, first + len(cells)

    def dependencies(
        self, steps: np.ndarray, starts: np.ndarray, words: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each word's category, the dependencies as rows, and where each derivation's rows start.

        `steps` has derivations or runs of fragments in postorder, and `starts` where each begins. words: TOKEN.
        """
        done, leaves = np.zeros(len(starts) - 1, bool), np.empty(len(words), np.int32)
        row_starts, misses = np.zeros(len(starts), np.int64), np.empty(len(steps), np.int64)
        while True:
            is_whole, rows = not done.any(), np.empty((self._room, 4), np.int16)
            missed = _replay_derivations(
                self.arrays, self._tables.arrays.steps, steps, starts, words, done,
                self._stack, np.empty((2, self._room), np.int64), leaves, rows, row_starts, misses,
            )  # fmt: skip
            if missed == NO_ROOM:
                self._room *= 2
            elif missed:  # a parent's plan is named by its children's, so there may be many rounds
                self.add(misses[:missed])
            elif is_whole:
                return leaves, rows[: row_starts[-1]].copy(), row_starts
            else:
                done[:] = False


def _plan_key(step: int, left: int, right: int) -> int:
    """The key of a step over children with these signatures, 0 standing for no child. It is never 0.

    A word has its number in the grammar's markup in place of a left child, if its step reads the word.
    """
    return (step + 1 << _SIGNATURE_BITS | left) << _SIGNATURE_BITS | right


plan_key = inner_kernel(_plan_key)


@inner_kernel
def replay(
    plans: PlanArrays,
    number: int,
    word: int,
    category: int,
    children: tuple[int, int, int, int],
    entries: np.ndarray,
    top: int,
    filled: np.ndarray,
    count: int,
) -> tuple[int, int]:
    """Apply a plan: write the result's entries from `top`, and the dependencies that it fills from `count`.

    `children` has the start and end of each child's entries. Returns both new ends, or NO_ROOM.
    """
    plan, end, zero = plans.plans[number], top, int64(0)
    if top + children[1] - children[0] + children[3] - children[2] + plan.end - plan.first > len(entries):
        return NO_ROOM, NO_ROOM
    if plan.middle == plan.first:
        for cell in range(plan.first, plan.end):
            entries[end] = plans.cells[cell] | pack(category, word, zero, zero, zero)
            end += 1
        return end, count
    for child in range(2):
        for place in range(children[2 * child], children[2 * child + 1]):
            category_number, head, slot, link, variable = unpack(entries[place])
            _, _, _, new_link, variable = unpack(plans.cells[(plan.middle if child else plan.first) + variable])
            entries[end] = pack(category_number, head, slot, max(link, new_link), variable)
            end += 1
    count = _fill_slots(entries, top, end, filled, count)
    kept = top
    for place in range(top, end):
        _, _, _, _, variable = unpack(entries[place])
        if entries[place] != _FILLED and variable < plan.variables:
            entries[kept] = entries[place]
            kept += 1
    return (kept if count != NO_ROOM else NO_ROOM), count


@inner_kernel
def _fill_slots(entries: np.ndarray, first: int, end: int, filled: np.ndarray, count: int) -> int:
    """Make a dependency of each waiting slot and each head of its variable. Returns their end, or NO_ROOM."""
    for place in range(first, end):
        category, word, slot, link, variable = unpack(entries[place])
        if slot == HEAD_SLOT:
            continue
        for other in range(first, end):
            _, head, other_slot, _, other_variable = unpack(entries[other])
            if entries[other] != _FILLED and other_variable == variable and other_slot == HEAD_SLOT:
                entries[place] = _FILLED
                if head != word:
                    if count == len(filled):
                        return NO_ROOM
                    filled[count] = pack(category, word, slot, link, head)
                    count += 1
    return count


@kernel
def _replay_derivations(
    plans: PlanArrays,
    table: np.ndarray,
    steps: np.ndarray,
    step_starts: np.ndarray,
    words: np.ndarray,
    done: np.ndarray,
    stack: np.ndarray,
    scratch: np.ndarray,
    leaves: np.ndarray,
    rows: np.ndarray,
    row_starts: np.ndarray,
    misses: np.ndarray,
) -> int:
    """Replay derivations into the results of `Plans.dependencies`. Returns how many plans' keys it missed, or NO_ROOM.

    Those that are `done` are skipped, and any that miss no plan become so.
    """
    signatures, starts, entries, filled = stack[0], stack[1], scratch[0], scratch[1]
    missed = earlier_words = int64(0)
    for sentence in range(len(step_starts) - 1):
        depth, word, count, missed_before = 0, int64(0), int64(0), missed
        for place in range(step_starts[sentence], step_starts[sentence + 1]):
            step = table[steps[place]]
            if done[sentence]:
                word += step.size == 0
                continue
            base, top = depth - step.size, starts[depth]
            if not step.size:
                leaves[earlier_words + word] = step.category
            left = signatures[base] if step.size else int64(words[earlier_words + word].markup * step.reads_word)
            right = signatures[base + 1] if step.size == 2 else 0
            key = plan_key(int64(steps[place]), left, right)
            number = find(plans.slots, key) if min(left, right) >= 0 else MISSING
            end, signatures[base] = starts[base], MISSING
            if number != MISSING:
                middle = starts[base + 1] if step.size == 2 else top
                children = (starts[base], middle, middle, top)
                kept, count = replay(plans, number, word, int64(step.category), children, entries, top, filled, count)
                if kept == NO_ROOM or row_starts[sentence] + count > len(rows):
                    return NO_ROOM
                for moved in range(top, kept):
                    entries[end] = entries[moved]
                    end += 1
                signatures[base] = plans.plans[number].signature
            elif min(left, right) >= 0:
                misses[missed] = key
                missed += 1
            depth, word = base + 1, word + (step.size == 0)
            starts[depth] = end
        earlier_words, done[sentence] = earlier_words + word, missed == missed_before
        row_starts[sentence + 1] = add_rows(filled[:count], rows, row_starts[sentence])
    return missed
