"""Lining a system's sentences and words up with the gold ones, or saying where they part."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, islice, zip_longest
from typing import NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.evaluation.analysis import Analysis
from ccgpipe.formats.auto_reader import PLACEHOLDER
from ccgpipe.support.progress import log
from ccgpipe.text.forms import model_forms

_DOUBLE_QUOTE, _SINGLE_QUOTE = '"', "'"
_UNDIRECTED = {"``": _DOUBLE_QUOTE, "''": _DOUBLE_QUOTE, "`": _SINGLE_QUOTE}
_QUOTE_CATEGORIES = ("LQU", "RQU")
_PLACEHOLDERS = ("fail", PLACEHOLDER)
_MOST_GUESSES = 200
NOWHERE = -1


class Pair(NamedTuple):
    """A gold sentence and the system's.

    `gold_only` and `system_only` are the places of quotation marks that the other side leaves out.
    """

    gold: Analysis
    system: Analysis
    gold_only: Sequence[int] = ()
    system_only: Sequence[int] = ()

    @property
    def is_shifted(self) -> bool:
        return bool(self.gold_only or self.system_only)

    def gold_index(self, index: int) -> int:
        """Where the system's word is in the gold sentence. Negative, and unique, if it is not there."""
        if index in self.system_only:
            return NOWHERE - index
        index -= sum(quote < index for quote in self.system_only)
        for quote in self.gold_only:
            index += quote <= index
        return index


def share_ids(first: Sequence[Analysis], second: Sequence[Analysis]) -> bool:
    """Whether two sides should be paired by their IDs, and not in order.

    Parsers number their output for themselves, so plain numbers count only when one side is shorter.
    """
    left, right = ({sentence.id for sentence in side if sentence.id} for side in (first, second))
    if (len(left), len(right)) != (len(first), len(second)) or left.isdisjoint(right):
        return False
    return len(first) != len(second) or not all(map(str.isdecimal, left & right))


def in_order_of(wanted: Sequence[Analysis], sentences: Sequence[Analysis], surplus: str) -> list[Analysis]:
    """The sentence with each wanted ID, or one that `is_missing`. A warning counts the rest, by the name `surplus`."""
    by_id = {sentence.id: sentence for sentence in sentences}
    ordered = [
        by_id.pop(name) if name in by_id else Analysis({}, spans_sentence=False, id=name, is_missing=True)
        for name in (sentence.id for sentence in wanted)
    ]
    if first := next(iter(by_id.values()), None):
        log.warning("%s, left out: %d; the first is %s%s", surplus, len(by_id), first.id, first.place)
    return ordered


def pair_up(gold: Iterable[Analysis], system: Iterable[Analysis], name: str = "the system") -> Iterator[Pair]:
    """Each gold sentence with the system's. `name` is what messages call the second side."""
    rows = enumerate(zip_longest(gold, system), 1)
    for number, (expected, output) in rows:
        if expected is None or output is None:
            extra = output or expected
            surplus = [extra, *(left or right for _, (left, right) in rows)]
            if all(sentence.is_blank_line for sentence in surplus):
                return
            total = number - 1 + len(surplus)
            gold_count, count = (number - 1, total) if expected is None else (total, number - 1)
            raise InputError(
                f"the gold data has {gold_count:,} sentences but {name} has {count:,}: "
                f"sentence {number}{extra.place} has no partner"
            )
        if expected.fault or output.fault or _is_placeholder(output, expected):
            yield Pair(expected, Analysis({}, spans_sentence=False, fault=output.fault))
            continue
        pair = next((pair for pair in _guesses(expected, output) if _difference(pair, name) is None), None)
        if pair is None:
            raise InputError(
                f"sentence {number} does not line up: {_difference(Pair(expected, output), name)}. "
                "Both sides need the same tokens, and an entry even for a sentence that failed"
            )
        yield pair


def _is_placeholder(system: Analysis, gold: Analysis) -> bool:
    """Whether this is the one leaf that EasyCCG and depccg write for a sentence that they give up.

    A real sentence may be that word. PARG shows only that there is one word.
    """
    if system.length == 1 and not system.words:
        return gold.length != 1
    word = system.words.get(0)
    return system.length == 1 and word in _PLACEHOLDERS and (gold.length, gold.words.get(0, word)) != (1, word)


def _guesses(gold: Analysis, system: Analysis) -> Iterator[Pair]:
    """The possible pairings of two sentences' words.

    CCGbank has no quotation marks, so either side may have some that the other lacks.
    """
    yield Pair(gold, system)
    surplus = None if gold.length is None or system.length is None else system.length - gold.length
    for quotes in _quote_sets(system, surplus):
        yield Pair(gold, system, system_only=quotes)
    for quotes in _quote_sets(gold, surplus and -surplus):
        yield Pair(gold, system, gold_only=quotes)


def _quote_sets(sentence: Analysis, size: int | None) -> Iterator[list[int]]:
    """Sets of quotation marks to leave out, the likeliest first: a single quote may be a possessive."""
    quotes = [index for index, word in sentence.words.items() if _key(word) in (_DOUBLE_QUOTE, _SINGLE_QUOTE)]

    def doubt(index: int) -> tuple[bool, bool]:
        is_tagged = sentence.categories is not None and sentence.categories[index].text in _QUOTE_CATEGORIES
        return _key(sentence.words[index]) != _DOUBLE_QUOTE, not is_tagged

    quotes.sort(key=doubt)
    sizes = range(len(quotes), 0, -1) if size is None else [size] * (size > 0)
    choices = chain.from_iterable(combinations(quotes, count) for count in sizes)
    return map(sorted, islice(choices, _MOST_GUESSES))


def _difference(pair: Pair, name: str) -> str | None:
    gold, system = pair.gold, pair.system
    if gold.words == system.words and gold.length == system.length:
        return None
    in_gold, in_system = f"the gold data{gold.place}", f"{name}{system.place}"
    for index, word in sorted(system.words.items()):
        place = pair.gold_index(index)
        expected = gold.words.get(place, word)
        if _key(expected) != _key(word):
            return f"word {index + 1} is {expected[:40]!r} in {in_gold} but {word[:40]!r} in {in_system}"
    gold_length, length = _length(gold) - len(pair.gold_only), _length(system) - len(pair.system_only)
    if (gold.length is not None and length > gold_length) or (system.length is not None and gold_length > length):
        return f"it has {_length_text(gold)} in {in_gold} but {_length_text(system)} in {in_system}"
    return None


def _length(sentence: Analysis) -> int:
    return sentence.length or max(sentence.words, default=-1) + 1


def _length_text(sentence: Analysis) -> str:
    return f"{'at least ' * (sentence.length is None)}{_length(sentence)} words"


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    """A spelling that is the same for each way of writing a bracket, quotation mark, dash or accent."""
    (form,) = model_forms([word])
    return _UNDIRECTED.get(form, form)
