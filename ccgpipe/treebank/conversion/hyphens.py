"""Rejoin the words that newer treebanks split at hyphens and slashes."""

from ccgpipe.treebank.labels import ADJECTIVES, ADVERBS, CLAUSES, MARKS, NOUNS, VERBS
from ccgpipe.treebank.trees import Tree

_DASHES = frozenset("-–−")
_SIGNS = _DASHES | frozenset("+/′'")
_NOMINALS = ("NP", "NML", "WHNP")

Parents = dict[Tree, Tree]


def join_hyphenated_words(tree: Tree) -> None:
    words = tree.words()
    if not any(leaf.label in ("HYPH", "SYM") or leaf.word == "/" for leaf in words):
        return
    parents = {child: node for node in tree.nodes() for child in node.children}
    runs = [[words[0]]]
    for place in range(1, len(words)):
        if _continues(runs[-1], words, place, parents):
            runs[-1].append(words[place])
        else:
            runs.append([words[place]])
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        if len(run) > 1:
            _join(run, following[0] if following else None, parents)


def _is_part(leaf: Tree) -> bool:
    return leaf.label not in MARKS and any(character.isalnum() for character in leaf.word)


def _links(words: list[Tree], place: int, parents: Parents) -> bool:
    """Whether the token at `place` makes one word of its neighbours."""
    if not 0 < place < len(words) - 1:
        return False
    left, link, right = words[place - 1 : place + 2]
    is_range = link.label == "SYM" and link.word in _DASHES and left.word[-1].isdigit() and right.word[0].isdigit()
    if not (link.label == "HYPH" or link.word == "/" or is_range) or not (_is_part(left) and _is_part(right)):
        return False
    # Between clauses, a hyphen is a dash.
    phrase = _lowest_above([left, right], parents)
    return phrase.label not in CLAUSES | {"FRAG", "UCP"} or len(phrase.words()) <= 5


def _continues(run: list[Tree], words: list[Tree], place: int, parents: Parents) -> bool:
    previous, leaf = words[place - 1 : place + 1]
    if _links(words, place, parents) or _links(words, place - 1, parents):
        return True
    # Signs that end a name, as in the genotype Sox2+/-.
    if leaf.word not in _SIGNS or leaf.label not in ("SYM", "HYPH") or previous.label in MARKS:
        return False
    sisters = parents[leaf].children
    later = sisters[sisters.index(leaf) + 1 :]
    return parents[previous] is parents[leaf] and not (later and later[0].label in ("CD", "NP", "NML"))


def _lowest_above(leaves: list[Tree], parents: Parents) -> Tree:
    ancestors = set(_ancestors(leaves[0], parents))
    return next(node for node in _ancestors(leaves[-1], parents) if node in ancestors)


def _ancestors(node: Tree, parents: Parents) -> list[Tree]:
    ancestors = []
    while node in parents:
        node = parents[node]
        ancestors.append(node)
    return ancestors


def _join(run: list[Tree], following: Tree | None, parents: Parents) -> None:
    phrase = _lowest_above(run, parents)
    parts = [leaf for leaf in run if _is_part(leaf)] or run
    is_whole = len(phrase.words()) == len(run)
    modifies = _modifies_noun(run, following, parents)
    kept = parts[-1]
    if phrase.label == "VP":
        kept = next((leaf for leaf in reversed(parts) if leaf.label in VERBS), kept)
    kept.label = _tag(parts, kept, phrase.label, modifies)
    kept.word = "".join(leaf.word for leaf in run)
    if is_whole:
        phrase.children = [kept]
        parents[kept] = phrase
    else:
        for leaf in run:
            if leaf is not kept:
                _remove(leaf, parents)
    if modifies and phrase.label not in ("NP", "ADJP", "QP", "WHNP"):
        phrase.label, phrase.children = "NML", phrase.words()
        parents.update(dict.fromkeys(phrase.children, phrase))
    elif is_whole and phrase.label == "PP":
        phrase.label = "ADJP" if "PRD" in phrase.functions else "ADVP"


def _remove(node: Tree, parents: Parents) -> None:
    parent = parents[node]
    parent.children.remove(node)
    if not parent.children:
        _remove(parent, parents)


def _modifies_noun(run: list[Tree], following: Tree | None, parents: Parents) -> bool:
    if following is None or following.label not in NOUNS | ADJECTIVES:
        return False
    phrase = _lowest_above([run[0], following], parents)
    return phrase.label in _NOMINALS and any(child.label in NOUNS | {"NML"} for child in phrase.children)


def _tag(parts: list[Tree], kept: Tree, label: str, modifies: bool) -> str:
    tags = {leaf.label for leaf in parts}
    if tags == {"CD"} or tags == {"CC"} or tags == {"UH"} or tags == {"SYM"} or tags <= {"NNP", "NNPS"}:
        return kept.label
    if tags == {"CD", "NNP"}:
        return "NNP"
    if label == "VP" and kept.label in VERBS and not modifies:
        return kept.label
    if label == "ADJP" or (modifies and kept.label != "CD"):
        return "JJ"
    if label in ("ADVP", "PP"):
        return "RB"
    if kept.label in NOUNS | ADJECTIVES or label not in _NOMINALS:
        return kept.label
    return "JJ" if kept.label in ADVERBS | VERBS else "NN"
