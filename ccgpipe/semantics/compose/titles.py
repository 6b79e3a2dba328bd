"""Titles and other names with words that are not nouns, such as "Behind the Sofa": each becomes one name."""

import re

from ccgpipe.semantics.compose.tree import Tree

# A letter for each token: a Capitalised noun or adjective, another capitalised Word, a small word, or a quotation mark.
_TITLE = re.compile(r"(?<=<)[CW][CWs]*[CW](?=,?>)|(?<![CW^])C+W[CW]*|(?<![CW^<])W+C[CW]*")
_SMALL = frozenset(["DT", "IN", "TO", "CC", "POS"])
_NOMINAL = ("NN", "JJ", "CD", "VBN", "VBG", "FW")
_MARKS = {"``": "<", "''": ">", ",": ",", ":": "^", ".": "^", "-LRB-": "^"}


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
            anchor = tree.reader.phrase(words[start:end], "NNP", [], " ".join(w.form for w in words[start:end]).lower())
            is_person = end - start == 2 and words[start].keys & {"MALE_NAME", "FEMALE_NAME", "FIRST_NAME"}
            keys = frozenset(["*", "WORD", "NNP", "PROPER", "NAME", anchor.lemma, "PERSON" if is_person else "THING"])
            tree.collapse(start, end, anchor._replace(keys=keys))


def _letter(tree: Tree, place: int) -> str:
    word = tree.words[place]
    if word.form.istitle() and word.form != "I" and "MONTH" not in word.keys:
        return "C" if word.tag.startswith(_NOMINAL) else "-" if word.lemma in ("the", "you", "your") else "W"
    return "s" if word.tag in _SMALL or word.form == "I" else _MARKS.get(word.tag, "-")
