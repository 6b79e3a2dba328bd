"""Where a list begins and ends, and what its first item shares with the others."""

from ccgpipe.semantics.compose.nodes import CONJ, DETERMINER, PREDETERMINER, Node, Op, applied, leaf, silent
from ccgpipe.semantics.compose.syntax import core_of, determiner_of, is_definite, prepositional_phrase
from ccgpipe.semantics.compose.tree import Tree

_DISTRIBUTING = frozenset(["all", "any", "every", "each", "no"])


def close_list(tree: Tree, items: Node) -> None:
    """Give a list that has only commas the conjunction that its last item took: "sold, [lent or hired] to anyone"."""
    last = items.children[-1]
    inner = _opening_list(last)
    if inner and inner.link and inner.link.keys & {"and", "or"} and "," in tree.keys_at(last.start - 1):
        if inner.category.without_features is not items.category.without_features:
            items.link = leaf(CONJ, inner.link.anchor)
            items.link.parent = items
            return
        inner.children[:0] = items.children[:-1]
        for item in inner.children:
            item.parent = inner
        tree.replace(items, last)
        tree.fit_spans(inner.children[0])
    elif (inner := _closing_pair(last)) and inner.link and _are_alike([*items.children, inner.children[1]]):
        items.link, item = inner.link, tree.detach(inner.children[1])
        items.children.append(item)
        item.parent = items.link.parent = items
        tree.fit_spans(inner.children[0])


def _are_alike(phrases: list[Node]) -> bool:
    """Whether all are definite common nouns, or all are bare ones."""
    are_nouns = all(phrase.category.name == "NP" and "NOUN" in phrase.keys for phrase in phrases)
    return are_nouns and (all(map(is_definite, phrases)) or all("BARE" in determiner_of(one).keys for one in phrases))


def _opening_list(phrase: Node) -> Node | None:
    """The coordination that the phrase begins with."""
    while phrase.op is Op.APPLY:
        phrase = min(phrase.children, key=lambda child: child.start)
    return phrase if phrase.op is Op.COORDINATE else None


def _closing_pair(phrase: Node) -> Node | None:
    """The pair that ends a noun phrase, as the object of one of its prepositions."""
    while phrase.op is Op.APPLY and (parts := prepositional_phrase(phrase.children[0].head)):
        if parts[0] is not phrase.children[0] or not parts[0].category.is_modifier or parts[1].category.name != "NP":
            return None
        phrase = parts[1]
        if phrase.op is Op.COORDINATE and len(phrase.children) == 2:
            return phrase
    return None


def share_label(tree: Tree, items: Node) -> None:
    """Make a name of each number in "sections 4 and 5"."""
    first = items.children[0]
    if first.op is not Op.WORD or "NAME" not in first.keys or not first.anchor.base:
        return
    for item in items.children:
        if item.op is Op.WORD and (item is first or item.keys & {"NUMERAL", "NAME"}) and "MEASURE" not in item.keys:
            label = tree.words[item.end - 1]
            if item is first or (item.end - item.start == 1 and ("CD" in label.keys or len(label.form) == 1)):
                noun = first.anchor.base
                item.anchor = tree.reader.name([item.anchor], f"{noun} {label.form.lower()}", ["THING"], noun)
                item.retype(item.category)


def share_quantifier(tree: Tree, items: Node) -> None:
    """Let the "all" of "all keys or other property" range over the bare nouns after it too."""
    quantifier, *others = map(determiner_of, items.children)
    link = items.link
    if link is None or quantifier.category.without_features is not DETERMINER or quantifier.term:
        return
    if quantifier.keys.isdisjoint(_DISTRIBUTING) or not all("BARE" in other.keys for other in others):
        return
    are_alike = len({"PLURAL" in item.keys for item in items.children}) == 1 and "PLURAL" in items.keys
    if core_of(items.children[0]).op is Op.APPLY and ("or" in link.keys or ("and" in link.keys and are_alike)):
        link.anchor = link.anchor._replace(keys=link.keys - {"and"} | {"or"})
        tree.replace(quantifier, silent(DETERMINER, items.head.anchor, "BARE"))
        whole = items
        while whole.parent and whole.parent.op is Op.APPLY and whole.parent.head is whole.head:
            whole = whole.parent
        parent = whole.parent
        quantifier.retype(PREDETERMINER).mark("OF_A_LIST")
        tree.replace(whole, applied(quantifier, whole), parent)


def drop_share(tree: Tree, items: Node) -> None:
    """Leave out the "most of them mothers" of "women, most of them mothers", which is a clause with no verb."""
    for place, item in enumerate(items.children[1:-1], 1):
        is_share = "PARTITIVE" in tree.keys_at(item.start) and "PRP" in tree.keys_at(item.end - 1)
        if is_share and item.end == items.children[place + 1].start:
            for rest in items.children[place:]:
                tree.detach(rest)
            return
