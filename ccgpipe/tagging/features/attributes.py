"""Attributes that several tasks use. Stored models depend on what each name means."""

import re
from collections.abc import Callable
from functools import lru_cache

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


@lru_cache(maxsize=1 << 10)
def _without_repeats(kinds: str) -> str:
    return _REPEATS.sub("", kinds)


def _case(word: str, _: Lexicon) -> str | None:
    if word.islower():
        return "lower"
    if word.istitle():
        return "title"
    if word.isupper():
        return "upper"
    return "mixed" if word.lower() != word else None


def _usually_lower(word: str, lexicon: Lexicon) -> str | None:
    lower = word.lower()
    return "" if word != lower and 2 * lexicon.count(lower) > lexicon.folded_count(word) else None


def _flag(name: str, test: Callable[[str], object]) -> WordAttribute:
    return WordAttribute(name, lambda word, _: "" if test(word) else None)


def prefix(length: int) -> WordAttribute:
    return WordAttribute(f"prefix {length}", lambda word, _: word[:length].lower() if word[length:] else None)


def suffix(length: int) -> WordAttribute:
    return WordAttribute(f"suffix {length}", lambda word, _: word[-length:].lower() if word[length:] else None)


def rare(attribute: WordAttribute, below: int = RARE) -> WordAttribute:
    """The attribute, but only for words seen fewer than `below` times."""
    return WordAttribute(f"{attribute.name} if under {below}", attribute.describe, below)


def listed(name: str) -> WordAttribute:
    """An attribute for what one of the lexicon's lists says of the lower-cased word."""
    return WordAttribute(f"in {name}", lambda word, lexicon: lexicon.lists.get(name, {}).get(word.lower()))


WORD = WordAttribute("word", lambda word, _: word)
LOWER = WordAttribute("lower", lambda word, _: word.lower() if word.isalpha() else word.lower().translate(_DIGITS))
SHAPE = WordAttribute("shape", lambda word, _: _without_repeats(word.translate(_KINDS)))
CASE = WordAttribute("case", _case)
LENGTH = WordAttribute("length", lambda word, _: str(min(len(word), 15)))
LAST_PART = WordAttribute("last part", lambda word, _: word.rpartition("-")[2].lower() if "-" in word else None)
USUALLY_LOWER = WordAttribute("usually lower", _usually_lower)
UNIGRAM_TAG = WordAttribute("unigram tag", lambda word, lexicon: "".join(lexicon.tags(word)[:1]))
TAG_SET = WordAttribute("tag set", lambda word, lexicon: " ".join(lexicon.folded_tags(word)[:2]))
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
EVIDENCE = WordAmounts(
    "in evidence",
    len(CUES) + 1,
    lambda word, lexicon: lexicon.lists["evidence"].get(word.lower()) if lexicon.count(word) < RARE else None,
)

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
