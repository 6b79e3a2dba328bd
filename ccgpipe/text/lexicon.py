"""The splitter's lexicon: each word's usual POS tags, and how often it has a capital letter."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

Lexicon = Mapping[str, str]  # from a word in lower case to its entry, such as "NN/VB lower"

OPENER = "opener"
RARE = ""  # the entry of a word that was seen too seldom to describe
_FEWEST = 3
_ENDING = re.compile(r"(?:ies|ied|es|ed|ing|ly|ers?|est|ness|ment|s|d)$")
_WORD = re.compile(r"[^\W\d_]{1,20}(?:-[^\W\d_]{1,20})?")


def learn_lexicon(sentences: Iterable[Sequence[tuple[str, str]]]) -> dict[str, str]:
    """Learn a lexicon from sentences of (word, POS) pairs."""
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        previous = None
        for word, tag in sentence:
            if _WORD.fullmatch(word):
                lower = word.lower()
                tags[lower][tag] += 1
                uses[lower]["first" if previous is None else "capital" if word[0].isupper() else "lower"] += 1
                uses[lower]["after the"] += previous == "the" and word[0].isupper()
            if word[0].isalnum():
                previous = word.lower()
    return {
        word: f"{_usual_tags(counts)} {_casing(uses[word])}" if counts.total() >= _FEWEST else RARE
        for word, counts in tags.items()
    }


def _usual_tags(tags: Counter[str]) -> str:
    return "/".join(
        tag for rank, (tag, count) in enumerate(tags.most_common(2)) if not rank or count > tags.total() / 5
    )


def _casing(uses: Counter[str]) -> str:
    if uses["first"] >= max(2 * _FEWEST, 3 * uses["capital"]) and uses["lower"] >= uses["capital"]:
        return OPENER
    if uses["lower"] >= 4 * uses["capital"]:
        return "lower"
    if uses["lower"] > uses["capital"] / 4:
        return "either"
    return "title" if uses["after the"] > uses["capital"] / 10 else "name"  # the Senate, but not the Susan


def is_word(lexicon: Lexicon, word: str) -> bool:
    """Whether the lexicon has the word, or its stem."""
    word = word.lower()
    stem = _ENDING.sub("", word)
    return word in lexicon or (len(stem) > 3 and any(stem + end in lexicon for end in ("", "e", "y", "s", "ed")))
