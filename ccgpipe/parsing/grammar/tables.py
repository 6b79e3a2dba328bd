"""The grammar as integer tables. The seen rules are all there; any other pair is added when a chart needs it."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category
from ccgpipe.ccg.combinators import MAX_DEGREE
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.kernels import inner_kernel, int64, uint64
from ccgpipe.kernels.growing import GrowingArray
from ccgpipe.kernels.table import HashTable
from ccgpipe.kernels.table_cache import NO_CACHE, Arrays, TableCache
from ccgpipe.parsing.grammar.normal_form import StateRule, state_rule

LARGEST_RESULT = 25  # nodes in a category that composition may build, unless it starts from a larger one
COUNT_BITS = 8  # a pair's entry is its first step, then this many bits for how many it has
NO_SHAPE = -1
_FILTER_SIDE = 2048
_RIGHT_BITS = 32
_RULES = list(Rule)
_ABSORBING = (Rule.LP, Rule.RP)
STEP = np.dtype(
    [
        ("category", np.int32),
        ("size", np.int32),  # how many children
        ("head", np.int32),
        ("absorbs", np.int16),
        ("reads_word", np.int16),  # whether it is a word's, with a category that some words co-index in their own way
        ("name", np.uint32),  # hashes of the step and of the step without features, for the model
        ("plain_name", np.uint32),
        *((field, np.uint8) for field in StateRule._fields),
    ],
    align=True,
)
CATEGORY = np.dtype(
    [
        ("partners", np.int64),  # bit n: a seen rule has on its right a category whose number is n, modulo 64
        ("name", np.uint32),
        ("word_step", np.int32),
        ("first_unary", np.int32),
        ("seen_unaries", np.int32),
        ("unaries", np.int32),
        ("is_atom", np.int32),
        # Enough of the category's shape to rule most pairs out without asking the grammar:
        ("joins_any", np.int32),
        ("takes_left", np.int32),
        ("takes_right", np.int32),
        *((f"gives_{degree}", np.int32) for degree in range(MAX_DEGREE + 1)),
    ],
    align=True,
)
_state_rule = cache(state_rule)


class GrammarArrays(NamedTuple):
    """The tables, as kernels read them."""

    categories: np.ndarray  # [categories] CATEGORY
    steps: np.ndarray  # [steps] STEP
    seen_pairs: np.ndarray  # a hash table from `pair_key` to the pair's steps that training saw
    all_pairs: np.ndarray  # the same for all its steps
    seen_filter: np.ndarray  # [left, right] in bits; see `may_be_seen`


def _pair_key(left: int, right: int) -> int:
    return (left + 1) << _RIGHT_BITS | right  # never 0, which a hash table cannot hold


pair_key = inner_kernel(_pair_key)


@inner_kernel
def may_be_seen(grammar: GrammarArrays, left: int, right: int) -> int:
    """1 if `seen_pairs` has the pair, and otherwise 0 unless the numbers are large. It takes no branch."""
    row, column = left % uint64(_FILTER_SIDE), right % uint64(_FILTER_SIDE)
    return grammar.seen_filter[row, column // uint64(64)] >> int64(column % uint64(64)) & 1


def text_hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


class Tables:
    """The grammar's categories and steps by number, with `arrays` kept up to date."""

    def __init__(self, grammar: Grammar, seen: Sequence[Step], table_cache: TableCache = NO_CACHE) -> None:
        self.grammar = grammar
        self.categories: list[Category] = []
        self.steps: list[Step] = []
        self._numbers: dict[Category, int] = {}
        self._first_copies: dict[Step, int] = {}
        self._shapes: dict[Category, int] = {}
        self._seen = set(seen)
        self._category_rows, self._step_rows = GrowingArray(CATEGORY), GrowingArray(STEP)
        self._seen_pairs, self._all_pairs = HashTable(spread=4), HashTable(spread=4)
        self._seen_filter = np.zeros((_FILTER_SIDE, _FILTER_SIDE // 64), np.int64)
        arrays = table_cache("grammar", lambda: self._add_seen(seen))
        if not hasattr(self, "arrays"):  # they came from the cache
            self._restore(arrays)

    def _add_seen(self, seen: Sequence[Step]) -> dict[str, np.ndarray]:
        """Add the steps that training saw, and return what `_restore` needs to do the same."""
        by_pair: dict[tuple[Category, ...], list[Step]] = {}
        for step in seen:
            if len(step.children) == 2:
                by_pair.setdefault(step.children, []).append(step)
        entries = {_pair_key(*map(self._number, pair)): self._add_steps(steps) for pair, steps in by_pair.items()}
        self._seen_pairs.add(list(entries), list(entries.values()))
        self._catch_up()
        lefts, rights = np.array([[self._numbers[c] for c in pair] for pair in by_pair], int).reshape(-1, 2).T
        np.bitwise_or.at(self._category_rows.array["partners"], lefts, np.int64(1) << rights % 64)
        np.bitwise_or.at(self._seen_filter, (lefts % _FILTER_SIDE, rights % _FILTER_SIDE // 64), 1 << rights % 64)
        children = [[*map(self._numbers.__getitem__, step.children), 0, 0][:2] for step in self.steps]
        return {
            "texts": np.array(
                [" ".join(category.text for category in listed) for listed in (self.categories, self._shapes)]
            ),
            "rules": np.array([_RULES.index(step.rule) for step in self.steps]),
            "children": np.array(children),
            "categories": self._category_rows.array[: len(self.categories)],
            "steps": self._step_rows.array[: len(self.steps)],
            "pairs": self._seen_pairs.slots,
            "filter": self._seen_filter,
        }

    def _restore(self, arrays: Arrays) -> None:
        self.categories, shapes = (list(map(Category.parse, texts.split())) for texts in arrays["texts"].tolist())
        self._numbers, self._shapes = dict(zip(self.categories, count())), dict(zip(shapes, count()))
        named, steps = self.categories, arrays["steps"]
        columns = (
            column.tolist() for column in (arrays["rules"], steps["category"], *arrays["children"].T, steps["size"])
        )
        self.steps = [
            Step(_RULES[rule], named[result], (named[left], named[right])[:size])
            for rule, result, left, right, size in zip(*columns, strict=True)
        ]
        self._first_copies = dict(zip(reversed(self.steps), range(len(steps) - 1, -1, -1), strict=True))
        self._category_rows.extend(arrays["categories"])
        self._step_rows.extend(steps)
        self._seen_pairs.slots, self._seen_filter = arrays["pairs"], arrays["filter"]
        self._catch_up()

    @property
    def size(self) -> int:
        return len(self.steps) + self._all_pairs.count

    def numbers(self, categories: Iterable[Category]) -> np.ndarray:
        numbers = np.array(list(map(self._number, categories)), np.int32)
        self._catch_up()
        return numbers

    def first_copies(self, steps: np.ndarray) -> np.ndarray:
        """The number of each step's first copy, since a step may be in both tables of pairs."""
        return np.array([self._first_copies[self.steps[step]] for step in steps.tolist()], np.int64)

    def step_number(self, step: Step) -> int | None:
        return self._first_copies.get(step)

    def step_numbers(self, steps: Sequence[Step]) -> np.ndarray:
        """The steps' numbers. Any that the tables lack, such as glue, are added but never used in a chart."""
        self._add_steps([step for step in dict.fromkeys(steps) if step not in self._first_copies])
        self._catch_up()
        return np.array(list(map(self._first_copies.__getitem__, steps)), np.int32)

    def add_pairs(self, keys: np.ndarray) -> None:
        entries = {}
        for key in np.unique(keys).tolist():
            left, right = self.categories[(key >> _RIGHT_BITS) - 1], self.categories[key % (1 << _RIGHT_BITS)]
            largest = max(LARGEST_RESULT, left.size, right.size)
            entries[key] = self._add_steps([s for s in self.grammar.binary(left, right) if s.category.size <= largest])
        self._all_pairs.add(list(entries), list(entries.values()))
        self._catch_up()

    def _number(self, category: Category) -> int:
        if category not in self._numbers:
            self._numbers[category] = len(self.categories)
            self.categories.append(category)
        return self._numbers[category]

    def _add_steps(self, steps: Sequence[Step]) -> int:
        first = len(self.steps)
        for step in steps:
            self._number(step.category)
            self._first_copies.setdefault(step, len(self.steps))
            self.steps.append(step)
        return first << COUNT_BITS | len(steps)

    def _catch_up(self) -> None:
        """Give rows to the categories and steps that have only numbers so far."""
        rows: list[tuple[int, ...]] = []
        while self._category_rows.count + len(rows) < len(self.categories):
            rows.append(self._category_row(self.categories[self._category_rows.count + len(rows)]))
        self._category_rows.extend(rows)
        self._step_rows.extend(list(map(self._step_row, self.steps[self._step_rows.count :])))
        pairs = self._seen_pairs.slots, self._all_pairs.slots, self._seen_filter
        self.arrays = GrammarArrays(self._category_rows.array, self._step_rows.array, *pairs)

    def _category_row(self, category: Category) -> tuple[int, ...]:
        unary = sorted(self.grammar.unary(category), key=lambda step: step not in self._seen)
        first = self._add_steps([Step(Rule.WORD, category), *unary]) >> COUNT_BITS
        seen = sum(step in self._seen for step in unary)
        joins_any = self.grammar.joins_any(category)
        takes = [self._shape(category.argument) if category.slash == s else NO_SHAPE for s in (BACKWARD, FORWARD)]
        gives = [category, *(part.result for part in category.spine()), *[category.target] * MAX_DEGREE]
        shapes = map(self._shape, gives[: MAX_DEGREE + 1])
        name = text_hash(category.text)
        return 0, name, first, first + 1, seen, len(unary), category.is_atom, joins_any, *takes, *shapes

    def _shape(self, category: Category) -> int:
        return self._shapes.setdefault(category.without_features, len(self._shapes))

    def _step_row(self, step: Step) -> tuple[int, ...]:
        name = plain_name = step.rule.value
        for part in (step.category, *step.children):
            name, plain_name = f"{name} {part.text}", f"{plain_name} {part.without_features.text}"
        shape = (self._numbers[step.category], len(step.children), step.head, step.rule in _ABSORBING)
        reads_word = not step.children and step.category in self.grammar.markup.by_word
        return *shape, reads_word, text_hash(name), text_hash(plain_name), *_state_rule(step.rule)
