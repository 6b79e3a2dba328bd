"""Names that their tags hide: titles such as "Behind the Sofa", and an unknown word that begins a sentence."""

import re

from ccgpipe.semantics.compose.nodes import N
from ccgpipe.semantics.compose.tree import Tree

# A letter for each token: a Capitalised noun or adjective, another capitalised Word, a small word, or a quotation mark.
_TITLE = re.compile(r"(?<=<)[CW][CWs]*[CW](?=,?>)|(?<![CW^])C+W[CW]*|(?<![CW^<])W+C[CW]*")
_SMALL = frozenset(["DT", "IN", "TO", "CC", "POS"])
_NOMINAL = ("NN", "JJ", "CD", "VBN", "VBG", "FW")
_COMMON = re.compile(r".{3,}(?:ion|ment|ness|ism|ing|[ae]nc[ey]|ure|age|ogy|ics|ship|hood|ware|acy|ity|ium|gen|sis)")
_MARKS = {"``": "<", "''": ">", ",": ",", ":": "^", ".": "^", "-LRB-": "^"}


def read_first_word(tree: Tree) -> None:
    """Take a bare, singular first word for a name, as in "Kofi is rich", unless it is known to be a common noun."""
    word, node = tree.words[0], tree.at[0]
    if word.tag != "NN" or not node or node.anchor is not word or node.category is not N or not word.form.istitle():
        return
    is_common = word.lemma in tree.reader.classes or _COMMON.fullmatch(word.lemma)
    if word.form.isalpha() and not is_common and tree.keys_at(1) & {"VERB", "MD", "RB", "POS"}:
        node.anchor = tree.words[0] = tree.reader.retagged(word, "NNP")


def join_titles(tree: Tree) -> None:
    words = tree.words
    tags = [word.tag for word in words[1:] if word.form.istitle()]
    if len(tags) < 2 or (all(tag.startswith("NN") for tag in tags) and "``" not in tree.parse.pos):
        return
    if not any(word.form.islower() and word.tag[:2] in ("NN", "VB") for word in words):
        return  # a heading
    letters = "^" + "".join(_letter(tree, place) for place in range(1, len(words)))
    for match in _TITLE.finditer(letters):
        start, end = match.span()
        pieces = tree.pieces(start, end) or []
        fixed = [piece for piece in pieces if not tree.can_detach(piece)] or pieces[-1:]
        if "C" in match[0] and set(match[0]) != {"C"} and fixed and fixed[0].category.target.name in ("N", "NP"):
            lemma = " ".join(word.form for word in words[start:end]).lower()
            is_person = end - start == 2 and words[start].keys & {"MALE_NAME", "FEMALE_NAME", "FIRST_NAME"}
            tree.collapse(start, end, tree.reader.name(words[start:end], lemma, ["PERSON" if is_person else "THING"]))


def _letter(tree: Tree, place: int) -> str:
    word = tree.words[place]
    if word.form.istitle() and word.form != "I" and "MONTH" not in word.keys:
        return "C" if word.tag.startswith(_NOMINAL) else "-" if word.lemma in ("the", "you", "your") else "W"
    return "s" if word.tag in _SMALL or word.form == "I" else _MARKS.get(word.tag, "-")
