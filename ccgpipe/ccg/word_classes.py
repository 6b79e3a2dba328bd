"""Which of the Penn Treebank's POS tags go with which lexical categories."""

from functools import lru_cache

from ccgpipe.ccg.category import FORWARD, Category

_NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", "CD"})
_ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
_ADVERBS = frozenset({"RB", "RBR", "RBS"})
_FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
_PARTICIPLES = frozenset({"VBG", "VBN"})
_WH_WORDS = frozenset({"WDT", "WP", "WP$", "WRB"})
_MODIFIERS = _NOUNS | _ADJECTIVES | _ADVERBS | _PARTICIPLES | {"DT", "PDT", "IN", "TO", "RP", "CC"}
_NO_VERBS = _MODIFIERS | _WH_WORDS | {"PRP", "PRP$", "EX", "POS"}
_JUDGED = _NO_VERBS | _FINITE | {"VB"}  # any other tag, such as FW, SYM or UH, goes with everything
_BY_CLAUSE = {
    **dict.fromkeys(("dcl", "q", "inv"), _FINITE),
    "b": frozenset({"VB", "TO"}),
    "ng": frozenset({"VBG"}),
    **dict.fromkeys(("pss", "pt"), frozenset({"VBN"})),
    "to": frozenset({"TO"}),
    "adj": _ADJECTIVES | _ADVERBS | _PARTICIPLES | {"RP", "IN"},
    **dict.fromkeys(("em", "bem", "for"), frozenset({"IN"})),
    **dict.fromkeys(("qem", "wq"), _WH_WORDS | {"IN"}),
}
_BY_ATOM = {
    "N": _NOUNS | _ADJECTIVES | {"VBG"},
    "NP": _NOUNS | {"PRP", "DT", "EX", "WP", "WDT"},
    "conj": _ADVERBS | {"CC", "IN"},
    **dict.fromkeys((".", ",", ":", ";", "LRB", "RRB", "LQU", "RQU"), frozenset[str]()),
}
_PREPOSITIONS = _ADJECTIVES | _ADVERBS | _PARTICIPLES | _WH_WORDS | {"IN", "TO", "CC"}


@lru_cache(maxsize=1 << 16)
def agree(tag: str, category: Category) -> bool:
    """Whether a word can have both this POS tag and this category. It can if either is unfamiliar."""
    return tag not in _JUDGED or tag in _tags_of(category)


def _tags_of(category: Category) -> frozenset[str]:
    target = category.target
    if category.is_modifier:
        return _tags_of_modifier(category)
    if target.name == "S" and target.feature and not _makes_modifier(category):
        return _BY_CLAUSE.get(target.feature, _NO_VERBS)
    if category.is_atom:
        return _BY_ATOM.get(category.name, _NO_VERBS if category.name == "PP" else _JUDGED)
    if category.is_determiner:
        return _WH_WORDS | _ADJECTIVES | {"DT", "PRP$"}
    takes_phrase = category.slash == FORWARD and category.argument.name != "N"
    if takes_phrase and (target.name == "PP" or category.result.is_modifier):
        return _PREPOSITIONS
    return _NO_VERBS if target.name in ("N", "NP", "PP") or _makes_modifier(category) else _JUDGED


def _tags_of_modifier(category: Category) -> frozenset[str]:
    modified = category.result
    if modified.name == "N":
        return _MODIFIERS
    if modified.target.name == "S" and modified.target.feature is None and modified.arity == 1:
        return _NO_VERBS - _ADJECTIVES - _PARTICIPLES - {"PRP$"}  # an adverb of a verb phrase
    return _NO_VERBS - {"PRP$"}


def _makes_modifier(category: Category) -> bool:
    return any(functor.is_modifier for functor in category.spine())
