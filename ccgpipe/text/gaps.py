"""The gaps between words where a sentence may end, and the contextual predicates of each.

A stored splitter has a weight for each predicate's text, so a template must never change its meaning.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from ccgpipe.text.clauses import clause_ahead, clause_behind
from ccgpipe.text.gap_rules import answer_by_rule
from ccgpipe.text.wordlists import Stop
from ccgpipe.text.words import JOINED, LINE, SPACE, Word

# Each kind of gap has a model of its own.
AFTER_STOP = "stop"
KINDS = (AFTER_STOP, SPACE, LINE, JOINED)

Judge = Callable[[str, list[str], int], bool]  # from a gap's kind, predicates and place: does a sentence end?

_EDGE = Word(0, 0, SPACE, "|", "|", "|", "|", "|", "|", None, 0, False, False, False, False, False, 0, 0, False, 0)
_QUOTES = frozenset("'\"")
_COUNTS = "0123445556666777777778"  # a count of words, in bands
_REACH = len(_COUNTS) - 1
_FULL_SHARE = 0.8  # wraps in a proportional font, or by hand, are ragged


def sentence_ends(words: Sequence[Word], judge: Judge) -> Iterator[int]:
    """Yield the position after each sentence but the last. Gaps are judged in order, knowing the ends so far."""
    lines = None
    padded = [*words, _EDGE, _EDGE]
    start = place = verb = brackets = quotes = lower = 0
    for index, (left, right) in enumerate(pairwise(words)):
        place += left.length
        brackets += left.brackets
        quotes += left.quotes
        lower += left.is_common
        if left.verb > verb:
            verb = left.verb
        if left.may_end + right.may_open < 2:
            continue
        if left.gap == LINE:
            lines = lines or _Lines(words)
        is_end = answer_by_rule(padded, start, index, verb > 0, lines is not None and lines.is_list)
        if is_end is None:
            so_far = _COUNTS[min(index + 1 - start, _REACH)], verb, min(lower, 2), f"{brackets > 0:d}{quotes % 2}"
            predicates = _predicates(padded, start, index, *so_far)
            if lines and left.gap == LINE:
                predicates += lines.predicates(index)
            if left.ending == ".":
                predicates += _stop_predicates(padded, start, index)
            is_end = judge(_kind(left, right), predicates, place)
        if is_end:
            yield place
            start = index + 1
            verb = brackets = quotes = lower = 0


def _kind(left: Word, right: Word) -> str:
    """The kind of a gap. A quotation mark beside a stop is as good as a space, since no dotted name has one."""
    if left.gap == JOINED and _QUOTES.isdisjoint(left.ending + right.case):
        return JOINED
    return AFTER_STOP if left.stop or left.gap == JOINED else left.gap


def _predicates(
    words: list[Word], start: int, index: int, count: str, verb: int, lower: int, nesting: str
) -> list[str]:
    """The predicates of the gap after word `index`.

    `count`, `verb`, `lower` (words in lower case) and `nesting` describe the sentence so far.
    """
    first, before, left = words[start], words[index - 1] if index > start else _EDGE, words[index]
    right, after, third = words[index + 1], words[index + 2], words[index + 3]
    end = f"{left.stop}{left.ending}" if left.stop else left.ending
    behind, ahead = f"{left.case}{end}", right.kind
    size = min(len(words).bit_length(), 7)
    reports = right.reports or after.reports or third.reports
    distance, closing, clause = _look_ahead(words, index + 1)
    return [
        "bias",
        f"0 {end}",
        f"1 {left.text} {end}",
        f"2 {right.text} {right.case}",
        f"3 {end} {ahead}",
        f"4 {left.kind}{end} {ahead}",
        f"5 {left.tag} {end} {right.case}",
        f"6 {left.tag} {right.tag} {right.case}",
        f"7 {before.kind}{before.ending} {behind} {right.case}",
        f"8 {behind} {ahead}{right.ending} {after.case}",
        f"9 {ahead} {after.kind} {third.case}",
        f"10 {right.case} {right.tag} {after.tag}",
        f"11 {before.tag} {left.tag} {end}",
        f"12 {left.text}{end} {ahead}",
        f"13 {end} {right.text} {right.case}",
        f"14 {before.text} {behind}",
        f"15 {right.text} {after.text}",
        f"16 {right.case} {after.text}",
        f"17 {count} {behind} {right.case}",
        f"18 {first.text} {min(count, '4')} {left.ending}",
        f"19 {verb} {clause} {end}",
        f"20 {verb} {clause} {ahead}",
        f"21 {distance} {closing} {right.case}",
        f"22 {lower} {count} {ahead} {after.case}",
        f"23 {nesting} {end}",
        f"24 {start > 0:d} {count} {verb} {first.case}",
        f"25 {first.tag} {verb} {left.stop}",
        f"26 {left.stop} {before.tag} {before.case}",
        f"27 {left.stop} {right.tag} {after.verb}",
        f"28 {left.ending} {reports:d} {after.ending or third.ending} {after.reports:d}{after.ending}",
        f"29 {ahead}",
        f"30 {left.kind} {bool(end):d}",
        f"31 {left.main_tag} {end} {right.main_tag}",
        f"32 {right.main_tag} {after.main_tag} {third.main_tag}",
        f"33 {before.case} {left.case} {right.case} {after.case} {bool(end):d}",
        f"34 {size} {words[-3].ending[-1:]} {right.case}",
        f"35 {count} {distance} {closing == '|':d}",
        f"36 {first.text} {right.case}",
        f"37 {left.main_tag} {ahead}",
        f"38 {lower} {verb} {clause} {right.main_tag}",
        f"39 {left.stop} {first.case} {right.case}",
        f"40 {left.stop} {before.case} {before.main_tag[:2]} {ahead}",
        f"41 {left.stop} {verb} {ahead} {after.verb}",
        f"42 {first.main_tag} {left.main_tag} {count}",
        f"43 {left.stop} {first.main_tag} {ahead}",
    ]


def _stop_predicates(words: list[Word], start: int, index: int) -> list[str]:
    """The further predicates of a full stop: whether it can be an abbreviation's, and whether clauses meet at it."""
    first, before = words[start], words[index - 1] if index > start else _EDGE
    left, right = words[index], words[index + 1]
    if right.case[0] in "x0":
        length, is_known = min(len(left.text), 7), left.tag[0] not in "-?"
        shape = f"{left.stop} {left.case} {length} {is_known:d}"
        return [
            f"54 {left.stop} {is_known:d} {right.case[0]} {before.main_tag[:2]} {_look_ahead(words, index + 1)[2]}",
            f"55 {shape} {right.case[0]} {first.may_open:d}",
            f"56 {shape} {before.case[0]} {before.stop}",
            f"57 {left.stop} {is_known:d} {first.may_open:d} {right.kind} {right.stop}",
            f"58 {left.stop} {is_known:d} {first.may_open:d} {right.main_tag}",
        ]
    clauses = f"{clause_behind(words, start, index)} {clause_ahead(words, index + 1)}"
    lead = before.case if before.case != "x" else before.main_tag[:2]
    return [
        f"59 {left.stop} {clauses}",
        f"60 {left.stop} {clauses} {lead}",
        f"61 {left.stop} {clauses} {right.kind}",
        f"62 {left.text if left.stop is not Stop.FINAL else ''} {clauses}",
        f"63 {left.stop} {clauses} {right.stop}",
        f"64 {left.text if left.stop is not Stop.FINAL else ''} {lead} {right.stop}",
        f"65 {left.stop is Stop.FINAL:d} {clauses}",
    ]


def _look_ahead(words: list[Word], start: int) -> tuple[str, str, str]:
    """The distance to the next stop, its marks, and whether a verb or a linking word comes first on the way."""
    clause = ""
    for count, word in enumerate(words[start : start + _REACH]):
        if word is _EDGE:
            return _COUNTS[count], "|", clause
        if len(clause) < 2:
            clause += "VV" if word.verb == 2 else "v" if word.verb else "c" if word.links else ""
        if word.stop is Stop.FINAL:
            return _COUNTS[count + 1], word.ending[:1], clause
    return _COUNTS[_REACH], "", clause


class _Lines:
    """The evidence, in a block of lines, that it was wrapped to a width."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._lasts = [index for index, word in enumerate(words[:-1]) if word.gap == LINE] + [len(words) - 1]
        self._firsts = [0, *(last + 1 for last in self._lasts[:-1])]
        places = [0, *accumulate(word.width for word in words)]
        widths = [places[last + 1] - places[first] for first, last in zip(self._firsts, self._lasts, strict=True)]
        widest = max(widths)
        # Above 1, the first word of the next line would not have fitted.
        self._fills = [
            (width + words[first].width) / widest for width, first in zip(widths, self._firsts[1:], strict=False)
        ]
        self._width = bisect_left((12, 20, 28, 36, 50, 65, 85, 130), widest)
        self._count = bisect_left((2, 3, 5), len(widths))
        self._filled = _share([fill > _FULL_SHARE for fill in self._fills])
        self._lower = f"{words[0].may_open:d}{_share([not words[first].may_open for first in self._firsts[1:]])}"
        self._stops = f"{bool(words[-1].stop):d}{any(word.stop is Stop.FINAL for word in words[:-1]):d}"
        # No stops, and every line begins alike.
        self.is_list = self._stops == "00" and self._lower in ("1none", "0all")

    def predicates(self, index: int) -> list[str]:
        """The predicates of the line break after word `index`."""
        line = bisect_left(self._lasts, index)
        left, right = self._words[index : index + 2]
        fill = bisect_left((0.4, 0.6, _FULL_SHARE, 0.9, 1.0), self._fills[line])
        above = self._words[self._firsts[line] : index + 1]
        capitals = _share([word.may_open for word in above if len(word.text) > 3])
        place = f"{line == 0:d}{line + 2 == len(self._lasts):d}"
        return [
            f"44 {fill} {self._width}",
            f"45 {fill} {self._filled} {self._count}",
            f"46 {self._lower} {self._stops} {self._count}",
            f"47 {self._lower} {right.kind}",
            f"48 {self._stops} {fill} {right.case}",
            f"49 {capitals} {place} {above[0].case} {right.case}",
            f"50 {self._width} {self._stops} {self._filled}",
            f"51 {left.ending} {fill} {_COUNTS[min(len(above), _REACH)]}",
            f"52 {left.tag} {left.ending} {self._stops}",
            f"53 {above[0].kind} {right.kind}",
        ]


def _share(answers: Sequence[bool]) -> str:
    return (
        "none" if not any(answers) else "all" if all(answers) else "most" if 2 * sum(answers) > len(answers) else "few"
    )
