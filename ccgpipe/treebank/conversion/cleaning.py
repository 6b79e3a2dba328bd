"""Bring a tree to the Wall Street Journal's tags and tokens, and mend damaged text."""

import html
import itertools
import re
from functools import lru_cache

from ccgpipe.text.forms import model_forms
from ccgpipe.treebank.conversion.hyphens import join_hyphenated_words
from ccgpipe.treebank.labels import MARKS, WORD_TAGS
from ccgpipe.treebank.trees import NULL_TAG, Tree

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKETS |= {"<bracket>": "[", "<$$bracket>": "]", "<curly>": "{", "<$$curly>": "}"}
_ESCAPES = _BRACKETS | {"RSQUO": "'", "XTILDE": "~", "$$": "/", "\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_LOST_APOSTROPHE = re.compile(r"(?<=n)\?(?=t$)|(?<!\d)\?(?=(?:s|re|ve|ll|d|m)$)|(?<=^O)\?(?=[A-Z])")
_SPELT_OUT = re.compile(r"(?:[A-Z]_)+[A-Z]?")
# MASC has a question mark wherever a character outside ASCII was lost. The tag says what it was.
_LOST_CHARACTERS = {
    "HYPH": "-",
    "SYM": "-",
    ":": "--",
    "NFP": "--",
    "POS": "'",
    "LS": "*",
    '"': '"',
    "''": '"',
}

_UNDIRECTED_QUOTE = '"'
_TAGS = {
    "ADD": "NN", "GW": "NN", "AFX": "JJ", "XX": "FW", "BES": "VBZ", "HVS": "VBZ", "PRO$": "PRP$", "D": "DT",
    "'": _UNDIRECTED_QUOTE, "ADJP": "JJ", "ADVP": "RB", "INTJ": "UH", "PRT": "RP", "PP": "IN", "WHPP": "IN",
}  # fmt: skip
_PHRASES = {"NX": "NML", "CIT": "PRN", "REF": "REF", "EQUA": "NP", "LS": "LST", "UH": "INTJ", "CC": "CONJP"}
_KNOWN_PHRASES = frozenset(
    "S SBAR SBARQ SINV SQ NP NML NAC QP VP PP ADJP ADVP PRT WHNP WHPP WHADJP WHADVP "  # noqa: SIM905
    "CONJP UCP FRAG PRN RRC INTJ LST".split()
)
_NULL = re.compile(r"(\*(?:[A-Z]+|\?)\*?|\*0\*|\*|0)(?:[-=](\d{1,9}))?")
_INDEXED_NULLS = ("*T*", "*RNR*", "*ICH*", "*EXP*")


def clean(tree: Tree) -> Tree | None:
    """A mended copy of the tree, or None if it has no words."""
    copy = _copy(tree)
    if copy is None or not copy.words():
        return None
    if copy.word:
        copy = Tree("FRAG", [copy])
    _drop_marks_of_repairs(copy)
    join_hyphenated_words(copy)
    words = copy.words()
    _restore_dashes(words)
    _direct_quotes(words)
    return copy if words else None


def _copy(node: Tree) -> Tree | None:
    if node.word:
        return _mend_leaf(node)
    if node.label == "EDITED":  # what a speaker went back on
        return Tree("EDITED")
    children = [copy for child in node.children if (copy := _copy(child))]
    if all(child.label == "EDITED" for child in children):
        return children[0] if children else None
    if node.label in WORD_TAGS and len(children) == 1:
        return children[0]
    copy = Tree(_phrase_label(node.label), children, "", node.functions, node.index, node.correlate)
    null = children[0]
    if null.label == NULL_TAG and null.index is None and null.word in _INDEXED_NULLS:
        null.index, copy.index = copy.index, None  # CRAFT numbers the phrase and not the trace
    return copy


def _phrase_label(label: str) -> str:
    if label in _KNOWN_PHRASES:
        return label
    return _PHRASES.get(label, "NML" if label in WORD_TAGS else "FRAG")


def _mend_leaf(leaf: Tree) -> Tree | None:
    if leaf.label == NULL_TAG:
        null = _NULL.fullmatch(leaf.word)
        if null is None:  # a row of asterisks
            return Tree("SYM", word=leaf.word)
        kind = {"*0*": "0", "*RNR": "*RNR*", "*PRO": "*PRO*"}.get(null[1], null[1])
        return Tree(NULL_TAG, word=kind, index=int(null[2]) if null[2] else None)
    word, tag = _mend_word(leaf.word, leaf.label)
    return Tree(tag, word=word) if tag else None


@lru_cache(maxsize=1 << 16)
def _mend_word(word: str, tag: str) -> tuple[str, str]:
    """The word as it was typed and its tag, which is empty for markup and broken-off words."""
    if tag == "SU" or (tag == "CODE" and word not in _BRACKETS) or (tag == "XX" and word.endswith("-")):
        return word, ""
    if not word.strip("?"):
        word = _LOST_CHARACTERS.get(tag, word)
    if tag != "$":
        word = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], word)
    if word.startswith("&#"):
        word = "".join(html.unescape(word).split()) or word
    word = _LOST_APOSTROPHE.sub("'", word)
    if _SPELT_OUT.fullmatch(word):
        word = word.replace("_", "")
    return word, _journal_tag(word, _TAGS.get(tag, tag))


def _journal_tag(word: str, tag: str) -> str:
    if word in ("(", "[", "{"):
        return "-LRB-"
    if word in (")", "]", "}"):
        return "-RRB-"
    if word.lower() == "to":
        return "TO"
    if tag in (_UNDIRECTED_QUOTE, "``", "''"):
        return tag
    has_letters = any(character.isalnum() for character in word)
    if tag == "HYPH" and not has_letters:
        return tag
    if tag == "NFP" and word.strip("-.,:!?–—"):
        return "SYM"
    if tag in MARKS or tag == "NFP":
        return "NN" if has_letters else _mark_tag(word)
    return tag if tag in WORD_TAGS else "NN"


def _mark_tag(word: str) -> str:
    if word == "." or "?" in word or "!" in word:
        return "."
    return "," if word == "," else ":"


def _drop_marks_of_repairs(tree: Tree) -> None:
    """Drop each speech repair, with the comma or dash that ends it."""
    nodes = tree.nodes()
    ends = [node for node in nodes if node.label == "EDITED" or (node.word and node.label != NULL_TAG)]
    unwanted = {node for node in ends if node.label == "EDITED"}
    for previous, node in itertools.pairwise(ends):
        if previous in unwanted and node.label in (",", ":", "HYPH"):
            unwanted.add(node)
    if unwanted:
        for node in reversed(nodes):
            node.children = [c for c in node.children if c not in unwanted and (c.word or c.children)]


def _restore_dashes(words: list[Tree]) -> None:
    """Restore the dashes that are a hyphen which joined nothing, or a question mark in the middle of a clause."""
    for leaf in words:
        if leaf.label == "HYPH":
            leaf.label = ":" if not leaf.word.strip("-–—:") else "SYM"
    for leaf, following in itertools.pairwise(words):
        if leaf.word == "?" and following.word[0].islower():
            leaf.word, leaf.label = "--", ":"


def _direct_quotes(words: list[Tree]) -> None:
    if any(leaf.label == _UNDIRECTED_QUOTE for leaf in words):
        for leaf, form in zip(words, model_forms([leaf.word for leaf in words]), strict=True):
            if leaf.label == _UNDIRECTED_QUOTE:
                leaf.label = "``" if form in ("``", "`") or leaf is words[0] else "''"
