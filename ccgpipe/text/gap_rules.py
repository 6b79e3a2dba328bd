"""The rules that settle a gap without the model: the plain cases, to save time, and those that corpora lack.

Each rule is given the passage's `words`, which end in two of padding, and the `index` of the word before the gap.
`start` is the index of the sentence's first word.
"""

from collections.abc import Sequence

from ccgpipe.text.clauses import clause_ahead, clause_behind, has_verb_ahead, is_verb
from ccgpipe.text.lexicon import OPENER
from ccgpipe.text.wordlists import LONGEST_ABBREVIATION, Stop
from ccgpipe.text.words import DATE, JOINED, LINE, SPACE, Word

_CAPITAL_OPENER = f"Xx{OPENER}"
_CAPITALS = ("Xx", "I", "XX", "X")
_TITLES = frozenset(["st", "mt", "ft", "ms", "gen", "gov", "sen", "rep", "rev", "col"])  # or the ends of names
_FEWEST_WRAPPED = 5  # words before the last of a line
_LONGEST_NAME = 20  # characters
_LONGEST_ASIDE = 25  # words between brackets, dashes or quotation marks


def answer_by_rule(words: Sequence[Word], start: int, index: int, has_verb: bool, is_list: bool) -> bool | None:
    """Whether a sentence ends at a gap, or None to leave that to the model.

    `has_verb` describes the sentence so far. `is_list` says that the lines have no stops, and all begin alike.
    """
    left, right = words[index], words[index + 1]
    is_listed = is_list and left.gap == LINE
    if left.stop is None:
        if is_listed and not left.needs_more:
            return True
        may_end = _may_end_unstopped(words, start, index) if left.gap == SPACE else not _is_wrapped(words, start, index)
        return None if may_end else False
    if left.ending != ".":
        if _runs_on(words, start, index) or _closes_dashes(words, start, index):
            return False
        return True if left.ending in ("?", "!", '?"', '!"') and _opens_after_mark(words, start, index) else None
    if left.stop is Stop.FINAL and right.case in _CAPITALS and _is_full_stop(words, start, index):
        return True
    if _is_before_aside(words, index) or _is_in_citation(words, index):
        return False
    if has_verb and _is_unlearnt_end(words[index - 1], left, right, words[index + 2]):
        return True
    if left.stop is Stop.FINAL:
        is_section_number = index == start and left.case.startswith("0.0") and left.gap == SPACE
        return (
            False if is_section_number or (not is_listed and _is_unlisted_abbreviation(words, start, index)) else None
        )
    if left.stop is Stop.LEADING or not (is_listed or (right.may_open and not _leads_on(words, index))):
        return False
    return True if index > start and right.case == "Xx" and _parts_clauses(words, start, index) else None


def _may_end_unstopped(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether a gap with no stop or line break has the evidence that an end needs. A name's capital is none."""
    before, left, right, after = words[index - 1], words[index], words[index + 1], words[index + 2]
    if right.case == DATE or _is_address(right):
        return left.case != "x" or bool(left.ending)
    if _is_address(left):
        return right.may_open
    if left.may_end == 2 and left.case != "url":
        return True
    if left.ending:
        return left.ending != "'" and not right.is_name and right.kind != "Xxlower"
    if left.text in ("am", "pm") and before.case.startswith("0:0"):  # the heading of a message
        return True
    if right.kind != _CAPITAL_OPENER and right.case != "I":
        return right.ending == "rule"
    if (index == start and left.case[0] == "0") or _awaits_more(before, left):
        return False
    if right.text == "thanks":
        return True
    return not _may_be_in_name(left, right, after) and (right.text == "please" or has_verb_ahead(words, index + 1))


def _awaits_more(before: Word, word: Word) -> bool:
    """Whether a word is a verb, a linking word or a possessive, so that a capital after it may open its object."""
    if word.links or word.main_tag == "POS" or (word.main_tag in ("VB", "VBG") and not before.needs_more):
        return True
    return word.case == "x" and is_verb(word, before)


def _may_be_in_name(before: Word, word: Word, after: Word) -> bool:
    """Whether a word that often opens sentences may be part of a name or title: `Doctor Who`, `Charles I`."""
    if after.case == "|" or word.ending not in ("", ",") or (after.case in ("Xx", "X") and not word.ending):
        return True
    if word.case == "I":
        return before.kind in ("Xx", "Xxname")
    suits_names = word.main_tag.startswith(("W", "CD", "NN", "JJ", "VBP")) or word.text == "who's"
    return word.main_tag == "VBG" or (before.case in _CAPITALS and (suits_names or bool(word.ending)))


def _is_address(word: Word) -> bool:
    """Whether a word is a web or mail address, and more than a firm's name, as Example.com is."""
    return word.case == "url" and (word.width > _LONGEST_NAME or "@" in word.text or word.text[:3] in ("htt", "www"))


def _is_wrapped(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether a line of prose, in text that has capitals and stops, runs on to a word in lower case."""
    is_prose = words[start].may_open and words[-3].stop is not None and index - start >= _FEWEST_WRAPPED
    return is_prose and not words[index].ending and words[index + 1].case == "x"


def _runs_on(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether a word in lower case carries a sentence on after a quotation or brackets with a stop inside."""
    left, right = words[index], words[index + 1]
    if left.ending[-1] not in '")' or right.case != "x" or not words[start].may_open:
        return False
    return left.ending in ('?"', '!"') or right.kind != f"x{OPENER}"


def _is_full_stop(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether a stop before a capital is plainly no abbreviation's, list number's or dotted name's."""
    left, right = words[index], words[index + 1]
    if left.gap != JOINED and left.is_common:
        return True
    if index == start:
        return False
    if left.gap == JOINED:  # in a program's dotted name, the second word is a noun or a bare verb
        is_subject = words[index + 2].verb == 2 and not words[index - 1].needs_more
        return left.case == "x" and right.case == "Xx" and (is_subject or right.main_tag not in ("NN", "VB", "?"))
    if left.case == "0":
        return words[index - 1].case == "x" and not words[index - 1].ending
    return len(left.text) > LONGEST_ABBREVIATION or right.kind == _CAPITAL_OPENER


def _opens_after_mark(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether the word after `?` or `!` plainly opens a sentence, and so names no speaker."""
    left, right = words[index], words[index + 1]
    if left.gap == JOINED or right.case not in _CAPITALS:
        return False
    if right.kind == _CAPITAL_OPENER or '"' not in left.ending:
        return right.kind == _CAPITAL_OPENER or right.case == "I"
    return any(word.reports and word.ending in (",", ":") for word in words[max(start, index - _LONGEST_ASIDE) : index])


def _is_before_aside(words: Sequence[Word], index: int) -> bool:
    """Whether a stop is followed by brackets that belong to its sentence: `Acme Inc. ("Acme") makes`."""
    left = words[index]
    if words[index + 1].case[0] != "(" or left.is_common:
        return False
    for position in range(index + 1, min(index + _LONGEST_ASIDE, len(words) - 1)):
        inside, bracket, outside = words[position].ending.partition(")")
        if bracket:
            if words[position].stop is Stop.FINAL and inside and not outside:  # a sentence of its own
                return False
            is_item = position == index + 1 and len(words[position].text) < 3 and not (inside or outside)
            goes_on = outside in (",", ";") or (not outside and words[position + 1].case == "x")
            return not is_item and (goes_on or left.stop is not Stop.FINAL)
    return False


def _closes_dashes(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether `?` or `!` ends an aside before a dash: `It was -- would you believe it? -- a draw`."""
    left, right = words[index], words[index + 1]
    if left.ending[0] not in "?!" or not (left.ending[-1] == "-" or right.case[0] == "-" or right.text == "-"):
        return False
    following = words[index + 2] if right.text == "-" else right
    earlier = words[max(start + 1, index - _LONGEST_ASIDE) : index + 1]
    dashes = sum(word.ending == "-" or word.case[0] == "-" for word in earlier)
    return following.case.lstrip("-") == "x" or dashes % 2 == 1


def _is_unlisted_abbreviation(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether a short or unknown word is followed by one that would open no sentence in text that has capitals."""
    before, left, right = words[index - 1], words[index], words[index + 1]
    if not words[start].may_open or left.case not in ("x", "Xx") or len(left.text) > LONGEST_ABBREVIATION:
        return False
    if len(left.text) == 1 and (before.case == "0" or before.stop):  # a unit, or one of a run
        return right.case[0] in "x0"
    is_unknown = left.tag[0] in "-?"
    if right.case[0] == "0":
        return (
            is_unknown and left.case == "x" and right.ending not in (")", ":") and not has_verb_ahead(words, index + 1)
        )
    is_short = len(left.text) <= (4 if before.case == "0" else 3) and left.main_tag in ("NN", "NNP", "FW")
    return right.case == "x" and right.kind != f"x{OPENER}" and (is_unknown or is_short)


def _is_in_citation(words: Sequence[Word], index: int) -> bool:
    """Whether a stop is in a run of clipped words, or between those and a number: `J. Biol. Chem. 270`."""
    before, left, right, after = words[index - 1], words[index], words[index + 1], words[index + 2]
    if not _may_be_clipped(left):
        return False
    if right.case[0] == "0":
        return _may_be_clipped(before) or before.case == "0"
    if not _may_be_clipped(right) or right.stop is Stop.NUMBERING:
        return False
    is_no_word = left.stop is not Stop.FINAL or left.tag[0] in "-?" or (right.case, after.case) == ("X", "Xx")
    return after.case[0] == "0" or (is_no_word and _may_be_clipped(after))


def _may_be_clipped(word: Word) -> bool:
    """Whether a word has a capital and a stop, and is a listed abbreviation or short enough to be one."""
    if word.ending != "." or word.case.lstrip("(") not in ("Xx", "X") or word.stop is Stop.LEADING:
        return False
    return word.stop is not Stop.FINAL or len(word.text) <= (LONGEST_ABBREVIATION if word.tag[0] in "-?" else 4)


def _leads_on(words: Sequence[Word], index: int) -> bool:
    """Whether an abbreviation belongs with the name or the number after it."""
    before, left, right = words[index - 1], words[index], words[index + 1]
    if left.gap != SPACE:
        return False
    if right.case[0] == "0":
        return left.stop in (Stop.AMBIGUOUS, Stop.NUMBERING) and (
            left.case == "Xx" or not has_verb_ahead(words, index + 1)
        )
    if left.text in _TITLES:
        return left.case == "Xx" and before.case == "x" and right.kind in ("Xx", "Xxname")
    if left.stop is Stop.DOTTED and left.case == "XX" and before.case[0] != "0":
        return right.kind in ("Xxtitle", "Xxeither") and clause_ahead(words, index + 1) != "verb"
    if left.stop is not Stop.INITIAL:
        return False
    if right.stop is Stop.INITIAL and right.ending == ".":
        return True
    is_in_name = before.kind in ("Xx", "Xxname") or before.stop is Stop.INITIAL
    is_surname = right.case == "Xx" and right.kind != _CAPITAL_OPENER and left.text != "i"
    return is_in_name and is_surname and clause_ahead(words, index + 1) not in ("verb", "maybe")


def _parts_clauses(words: Sequence[Word], start: int, index: int) -> bool:
    """Whether an abbreviation closes a phrase, with a whole clause before it and a subject and verb after it."""
    before, left, right = words[index - 1], words[index], words[index + 1]
    is_time = before.case[0] == "0" and left.text in ("a.m", "p.m")
    if left.stop is Stop.INITIAL:  # a label or a monarch's number, and no middle initial
        is_label = before.case == "x" and before.main_tag in ("NN", "?")
        closes = is_label or (left.text == "i" and before.case == "Xx")
    elif left.stop is Stop.DOTTED:
        is_degree = before.text in ("a", "an", "his", "her", "my") and left.text[0] in "bmj"
        closes = is_degree or is_time
    elif left.text in _TITLES:
        closes = left.text == "st" and before.case in ("Xx", "0x") and index > start + 1
    else:
        closes = before.case == "Xx" or before.main_tag in ("DT", "PRP$")
    if not closes or before.ending:
        return False
    behind = clause_behind(words, start, index)
    if is_time and (right.stop is Stop.LEADING or (right.stop and right.text in _TITLES)):
        return behind in ("whole", "none")
    ahead = clause_ahead(words, index + 1)
    return behind == "whole" and (ahead == "verb" or (ahead == "maybe" and right.kind == "Xxlower"))


def _is_unlearnt_end(before: Word, left: Word, right: Word, after: Word) -> bool:
    """Whether a clause ends in a way that the model's corpora lack: `to Paris.London was`, or `ask your Dr. If`."""
    if right.ending not in ("", ","):
        return False
    if left.gap == JOINED:
        are_names = all(word.kind in ("Xxname", "Xxtitle") for word in (left, right))
        return left.stop is Stop.FINAL and are_names and after.verb > 0 and before.text != "that"
    is_noun = before.main_tag in ("DT", "PRP$") or (left.text == "dr" and before.case == "Xx" and before.is_name)
    opens = right.kind == _CAPITAL_OPENER and not right.main_tag.startswith("W")  # the Dr. Who fans
    return left.stop is Stop.LEADING and left.case == "Xx" and is_noun and not before.ending and opens
