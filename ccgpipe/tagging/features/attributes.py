"""Attributes that several tasks use. Stored models depend on what each name means."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

from ccgpipe.support.memo import Memo
from ccgpipe.tagging.features.lexicon import Lexicon
from ccgpipe.tagging.features.predicates import PosAttribute, WordAmounts, WordAttribute

RARE = 5
_DIGITS = str.maketrans("123456789", "0" * 9)
_REPEATS = re.compile(r"(?<=(.))\1+")


class _CharacterKinds(dict[int, str]):
    """A table for `str.translate`, from each character to its kind."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = "A" if letter.isupper() else "a" if letter.isalpha() else "0" if letter.isdigit() else letter
        self[code] = kind
        return kind


_KINDS = _CharacterKinds()
_WITHOUT_REPEATS = Memo[str, str](partial(_REPEATS.sub, ""))


def _case(word: str) -> str | None:
    if word.islower():
        return "lower"
    if word.istitle():
        return "title"
    if word.isupper():
        return "upper"
    return "mixed" if word.lower() != word else None


def _usually_lower(words: Sequence[str], lexicon: Lexicon) -> list[str | None]:
    lowered = list(map(str.lower, words))
    counts = lexicon.words.totals[lexicon.words.rows_of(lowered)].tolist()
    return [
        "" if count and word != lower and 2 * count > lexicon.folded_count(word) else None
        for word, lower, count in zip(words, lowered, counts, strict=True)
    ]


def _shapes(words: Sequence[str], _: Lexicon) -> list[str]:
    kinds, ends = "".join(words).translate(_KINDS), accumulate(map(len, words), initial=0)  # quicker than one by one
    return [_WITHOUT_REPEATS[kinds[start:end]] for start, end in pairwise(ends)]


def _evidence(words: Sequence[str], lexicon: Lexicon) -> list[Sequence[float] | None]:
    listed, counts = lexicon.lists["evidence"], lexicon.words.totals[lexicon.words.rows_of(words)].tolist()
    return [listed.get(word.lower()) if count < RARE else None for word, count in zip(words, counts, strict=True)]


def _of_each(name: str, describe: Callable[[str], str | None]) -> WordAttribute:
    return WordAttribute(name, lambda words, _: map(describe, words))


def _flag(name: str, test: Callable[[str], object]) -> WordAttribute:
    return WordAttribute(name, lambda words, _: ["" if holds else None for holds in map(test, words)])


def _affix(name: str, length: int, part: slice) -> WordAttribute:
    return WordAttribute(
        f"{name} {length}", lambda words, _: [w[part].lower() if len(w) > length else None for w in words]
    )


def prefix(length: int) -> WordAttribute:
    return _affix("prefix", length, slice(length))


def suffix(length: int) -> WordAttribute:
    return _affix("suffix", length, slice(-length, None))


def folded_tags(name: str, ranks: slice) -> WordAttribute:
    """An attribute for some of the tags that the word has had in any case, commonest first."""
    return WordAttribute(
        name, lambda words, lexicon: [" ".join(tags[ranks]) for tags in map(lexicon.folded_tags, words)]
    )


def rare(attribute: WordAttribute, below: int = RARE) -> WordAttribute:
    """The attribute, but only for words seen fewer than `below` times."""
    return WordAttribute(f"{attribute.name} if under {below}", attribute.describe, below)


def listed(name: str) -> WordAttribute:
    """An attribute for what one of the lexicon's lists says of the lower-cased word."""
    return WordAttribute(
        f"in {name}", lambda words, lexicon: map(lexicon.lists.get(name, {}).get, map(str.lower, words))
    )


WORD = WordAttribute("word", lambda words, _: words)
LOWER = _of_each("lower", lambda word: word.lower() if word.isalpha() else word.lower().translate(_DIGITS))
SHAPE = WordAttribute("shape", _shapes)
CASE = _of_each("case", _case)
LENGTH = _of_each("length", lambda word: str(min(len(word), 15)))
LAST_PART = _of_each("last part", lambda word: word.rpartition("-")[2].lower() if "-" in word else None)
USUALLY_LOWER = WordAttribute("usually lower", _usually_lower)
UNIGRAM_TAG = WordAttribute("unigram tag", lambda words, lexicon: lexicon.commonest_tags(words))
TAG_SET = folded_tags("tag set", slice(2))
POS_TAG = PosAttribute("POS", lambda tag: tag)

CLUSTER = listed("clusters")
# The words before a word that hint at its class. EVIDENCE has an amount for each, and one for capitals.
CUES = (
    ("the", "a", "an", "its", "their", "his", "our"),
    ("to", "will", "can", "would", "must", "should", "not"),
    ("is", "are", "was", "were", "be", "been"),
    ("has", "have", "had"),
    ("of", "in", "for", "with", "by"),
    ("very", "more", "most", "so", "too"),
    ("we", "they", "i", "you"),
    ("he", "she", "it", "which"),
)
EVIDENCE = WordAmounts("in evidence", len(CUES) + 1, _evidence)

HAS_DIGIT = _flag("has digit", re.compile(r"\d").search)
HAS_UPPER = _flag("has upper", lambda word: word.lower() != word)
HAS_HYPHEN = _flag("has hyphen", lambda word: "-" in word)
SPELLING = (
    HAS_DIGIT,
    HAS_UPPER,
    HAS_HYPHEN,
    _flag("has period", lambda word: "." in word),
    _flag("has punctuation", re.compile(r"[^\w\s]").search),
    _flag("digits", str.isdigit),
    _flag("number", re.compile(r"[-+]?[.,]?\d[\d.,]*").fullmatch),
    _flag("alphanumeric", str.isalnum),
    _flag("Roman", re.compile("[IVXLCDM]+").fullmatch),
    _flag("initial", re.compile(r"[A-Z]\.").fullmatch),
    _flag("acronym", re.compile(r"[A-Z]{2,}|([A-Z]\.){2,}").fullmatch),
    CASE,
    LENGTH,
)
