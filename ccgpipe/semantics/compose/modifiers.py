"""Modifiers of nouns that are not simply true of what the noun describes."""

from ccgpipe.semantics.compose.nodes import ADJECTIVE, NOUN_MODIFIER, POSTMODIFIER, Node, Op, partner
from ccgpipe.semantics.compose.syntax import determiner_of, prepositional_phrase, whole_phrase
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.symbols import symbol

RELATIONAL = ("al", "ic", "ary", "ar")  # endings of adjectives that name a field, as in "social media"


def read_rank(tree: Tree, word: Node) -> None:
    """Make "first" or "only" relative to all that follows it: the first law firm in Peru is not the first firm."""
    phrase = whole_phrase(word)
    if word.category is not NOUN_MODIFIER or phrase.category.name != "NP":
        return
    rest = [other.lemma for other in tree.words[word.end : phrase.end]]
    rest = rest[: rest.index(",")] if "," in rest else rest
    word.mark("RELATIVE")
    if len(rest) > 1:
        word.anchor = word.anchor._replace(base=symbol(" ".join(rest)))
        word.mark("RANKS")


def read_share(tree: Tree, preposition: Node) -> None:
    """Name the "of" of "a third of adult women" after all its object, since nothing follows for a third of women."""
    parts = prepositional_phrase(preposition)
    share = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    if parts and share and ("SHARE" in share.keys or share.head.anchor.base == "percent"):
        words = [word.anchor.lemma for word in parts[1].leaves() if word.anchor.form]
        if len(words) > 1 and "BARE" in determiner_of(parts[1]).keys:
            preposition.anchor = preposition.anchor._replace(symbol=symbol(" ".join(["of", *words])))


def read_relational(tree: Tree, adjective: Node) -> None:
    """Mark the "social" of "social media strategist", which is not said of the strategist."""
    if adjective.category is not NOUN_MODIFIER or not adjective.anchor.lemma.endswith(RELATIONAL):
        return
    following = tree.at[adjective.end] if adjective.end < len(tree.at) else None
    if following and following.category is NOUN_MODIFIER and "NOUN" in following.keys:
        adjective.mark("RELATIVE")


def read_gerundive(_: Tree, word: Node) -> None:
    """Mark the "winning" of "winning streak" as a compound: only a person or an animal is taken to do the deed."""
    noun = partner(word)
    if word.category is NOUN_MODIFIER and noun and not noun.keys & {"PERSON", "ANIMAL", "GROUP"}:
        word.anchor = word.anchor._replace(symbol=symbol(word.anchor.form))
        word.mark("COMPOUNDS")


def join_kinds(tree: Tree, conjunction: Node) -> None:
    """Make one word of "electronic and paper" or "is red and white", since no one thing need be of both kinds."""
    node = conjunction.parent
    if node is None or node.op is not Op.COORDINATE or node.category not in (NOUN_MODIFIER, ADJECTIVE):
        return
    words = tree.words[node.start : node.end]
    are_kinds = node.category is NOUN_MODIFIER and any(
        word.keys & {"NOUN", "PROPER"} or word.form[0].isupper() or word.lemma.endswith(RELATIONAL) for word in words
    )
    are_colours = node.category is ADJECTIVE and all(word.keys & {"COLOUR", "MARK", "CC"} for word in words)
    if are_kinds or (are_colours and not _is_supposed(tree, node)):
        tree.collapse(node.start, node.end, tree.reader.phrase(words, "JJ", ["GRADED"]))


def _is_supposed(tree: Tree, node: Node) -> bool:
    """Whether it is in a condition, which a thing meets if it has each of the colours."""
    bounds = [word.lemma for word in tree.words[: node.start] if word.lemma in ("if", "then", ",")]
    return bounds[-1:] == ["if"]


def extend_choice(tree: Tree, conjunction: Node) -> None:
    """Add the "direct" of "direct, indirect or special damages" to the alternatives after it."""
    node = conjunction.parent
    if node is None or node.op is not Op.COORDINATE or node.category is not NOUN_MODIFIER:
        return
    while "," in tree.keys_at(node.start - 1) and node.start > 1 and (word := tree.at[node.start - 2]):
        if word.category is not NOUN_MODIFIER or not tree.can_detach(word) or word.parent not in [*node.ancestors()]:
            return
        node.children.insert(0, tree.detach(word))
        word.parent = node
        tree.fit_spans(word)
