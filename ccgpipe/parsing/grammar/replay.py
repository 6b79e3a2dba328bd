"""Dependencies in kernels: the plans of ccg/plans.py as arrays, replayed as in ccg/dependencies.py.

An entry is one integer: a variable, a link, a slot (0 for a head), a word, and the word's category.
"""

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.dependencies import HEAD_SLOT, Dependency
from ccgpipe.ccg.plans import plan_step
from ccgpipe.ccg.signature import LEXICAL_HEAD, LINK_NAMES, Signature
from ccgpipe.kernels import inner_kernel, int64, kernel
from ccgpipe.kernels.lookup import MISSING, Rows, Table, find
from ccgpipe.parsing.grammar.tables import Tables

LINK_AT, SLOT_AT, WORD_AT, CATEGORY_AT = 8, 10, 17, 25
NO_ROOM = -1
_SIGNATURE_BITS = 19
_SENTENCE_AT = 25
_BATCH = 1 << 13
# A word's plan lists its entries. Any other's lists, for each variable of each child, its class and link.
PLAN = np.dtype([(name, np.int32) for name in ("signature", "variables", "first", "middle", "end")])


class PlanArrays(NamedTuple):
    slots: np.ndarray
    plans: np.ndarray
    cells: np.ndarray


class Plans:
    """Filled as kernels ask. A question is a step and its children's signatures, 0 standing for no child.

    A word has its number in the grammar's markup in place of a left child.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._numbers: dict[Signature, int] = {}
        self._signatures: list[Signature] = []
        self._table, self._plans, self._cells = Table(), Rows(PLAN), Rows(np.int64)
        self._filled = np.empty(1 << 14, np.int64)
        self._entries = np.empty(1 << 14, np.int64)
        self.add(np.zeros(0, np.int64))

    def add(self, questions: np.ndarray) -> None:
        self._table.add({key: self._plans.extend([self._row(key)]) for key in np.unique(questions).tolist()})
        self.arrays = PlanArrays(self._table.slots, self._plans.array, self._cells.array)

    def _row(self, key: int) -> tuple[int, ...]:
        step, grammar = self._tables.steps[key >> 2 * _SIGNATURE_BITS], self._tables.grammar
        numbers = [key >> shift & ((1 << _SIGNATURE_BITS) - 1) for shift in (_SIGNATURE_BITS, 0)]
        if step.children:
            plan = plan_step(step, tuple(self._signatures[number - 1] for number in numbers if number))
            pairs = [zip(*child, strict=True) for child in zip(plan.classes, plan.links, strict=True)]
            result, middle = plan.result, len(plan.classes[0])
            cells = [number | link << LINK_AT for child in pairs for number, link in child]
        else:
            word = grammar.markup.words[numbers[0]]
            result, middle = grammar.coindexation(step.category, word), 0
            slots = [(HEAD_SLOT, LEXICAL_HEAD), *grammar.slots(result, word)]
            cells = [variable | slot << SLOT_AT for slot, variable in slots]
        if result not in self._numbers:
            self._signatures.append(result)
            self._numbers[result] = len(self._signatures)
        first = self._cells.extend(cells)
        return self._numbers[result], result.variable_count, first, first + middle, first + len(cells)

    def dependencies(self, derivations: Sequence[np.ndarray], markup: Sequence[np.ndarray]) -> list[list[Dependency]]:
        """Of each derivation or run of fragments, given as step numbers in postorder, and its words' markup numbers."""
        chunks = (slice(first, first + _BATCH) for first in range(0, len(derivations), _BATCH))
        return [found for at in chunks for found in self._dependencies(derivations[at], np.concatenate(markup[at]))]

    def _dependencies(self, derivations: Sequence[np.ndarray], markup: np.ndarray) -> list[list[Dependency]]:
        steps, ends = np.concatenate(derivations), np.cumsum(list(map(len, derivations)))
        questions = np.empty(len(steps), np.int64)
        while True:
            arrays = (
                self.arrays,
                self._tables.arrays.steps,
                steps,
                ends,
                markup,
                self._entries,
                self._filled,
                questions,
            )
            count, asked = _replay_derivations(*arrays)
            if count == NO_ROOM:
                self._entries, self._filled = np.empty((2, 2 * len(self._filled)), np.int64)
            elif asked:
                self.add(questions[:asked])
            else:
                break
        keys = np.sort(self._filled[:count])
        # Of a dependency that is made twice, the one with the longer link stays.
        keys = keys[np.diff(keys >> 26, append=-1) != 0]
        categories = map(self._tables.categories.__getitem__, (keys & 0xFFFFFF).tolist())
        keys >>= 24
        heads, slots, arguments = (
            (keys >> 17 & 255).tolist(),
            (keys >> 10 & 127).tolist(),
            (keys >> 2 & 255).tolist(),
        )
        links = map(LINK_NAMES.__getitem__, (keys & 3).tolist())
        found = list(
            map(
                tuple.__new__,
                repeat(Dependency),
                zip(heads, categories, slots, arguments, links, repeat(None)),
            )
        )
        bounds = np.searchsorted(keys >> _SENTENCE_AT, np.arange(len(derivations) + 1)).tolist()
        return [found[first:end] for first, end in pairwise(bounds)]


@inner_kernel
def plan_key(step: int, left: int, right: int) -> int:
    return (int64(step) << _SIGNATURE_BITS | left) << _SIGNATURE_BITS | right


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
    """Write the result's entries from `top`, and new dependencies from `count`. Returns both ends, or NO_ROOM.

    `children` has the start and end of each child's entries. A dependency is its entry, with the argument in
    place of the variable.
    """
    plan = plans.plans[number]
    end = top
    if top + children[1] - children[0] + children[3] - children[2] + plan.end - plan.first > len(entries):
        return NO_ROOM, NO_ROOM
    if plan.middle == plan.first:
        for cell in range(plan.first, plan.end):
            entries[end] = plans.cells[cell] | word << WORD_AT | category << CATEGORY_AT
            end += 1
        return end, count
    for child in range(2):
        for place in range(children[2 * child], children[2 * child + 1]):
            entry = entries[place]
            cell = plans.cells[(plan.middle if child else plan.first) + (entry & 255)]
            link = max(entry >> LINK_AT & 3, cell >> LINK_AT)
            entries[end] = entry >> SLOT_AT << SLOT_AT | link << LINK_AT | cell & 255
            end += 1
    for place in range(top, end):
        entry = entries[place]
        if entry >> SLOT_AT & 127 == HEAD_SLOT:
            continue
        for other in range(top, end):
            head = entries[other]
            if head >= 0 and head & 255 == entry & 255 and head >> SLOT_AT & 127 == HEAD_SLOT:
                entries[place] = -1
                if head >> WORD_AT & 255 != entry >> WORD_AT & 255:
                    if count == len(filled):
                        return NO_ROOM, NO_ROOM
                    filled[count] = entry >> LINK_AT << LINK_AT | head >> WORD_AT & 255
                    count += 1
    kept = top
    for place in range(top, end):
        if entries[place] >= 0 and entries[place] & 255 < plan.variables:
            entries[kept] = entries[place]
            kept += 1
    return kept, count


@kernel
def _replay_derivations(
    plans: PlanArrays,
    table: np.ndarray,
    steps: np.ndarray,
    ends: np.ndarray,
    markup: np.ndarray,
    entries: np.ndarray,
    filled: np.ndarray,
    questions: np.ndarray,
) -> tuple[int, int]:
    """Each dependency comes out as a key that sorts by sentence, head, slot, argument and link."""
    signatures, starts = np.empty(258, np.int64), np.zeros(258, np.int64)
    count = asked = earlier_words = int64(0)
    for sentence in range(len(ends)):
        depth, word, first = 0, int64(0), count
        for place in range(ends[sentence - 1] if sentence else 0, ends[sentence]):
            step = table[steps[place]]
            base, top = depth - step.size, starts[depth]
            left = signatures[base] if step.size else int64(markup[earlier_words + word])
            right = signatures[base + 1] if step.size == 2 else 0
            key = plan_key(int64(steps[place]), left, right)
            number = find(plans.slots, key) if min(left, right) >= 0 else MISSING
            end, signatures[base] = starts[base], MISSING
            if number != MISSING:
                middle = starts[base + 1] if step.size == 2 else top
                children = (starts[base], middle, middle, top)
                kept, count = replay(plans, number, word, int64(step.category), children, entries, top, filled, count)
                if kept == NO_ROOM:
                    return NO_ROOM, 0
                for entry in range(top, kept):
                    entries[end] = entries[entry]
                    end += 1
                signatures[base] = plans.plans[number].signature
            elif min(left, right) >= 0:
                questions[asked] = key
                asked += 1
            depth, word = base + 1, word + (step.size == 0)
            starts[depth] = end
        earlier_words += word
        for place in range(first, count):
            found = filled[place]
            order = (found >> SLOT_AT & 0x7FFF) << 10 | (found & 255) << 2 | found >> LINK_AT & 3
            filled[place] = (sentence << _SENTENCE_AT | order) << 24 | found >> CATEGORY_AT
    return count, asked
