"""Lists of verb phrases whose later verbs the parser took for adjectives: "cut cables and blocked roads"."""

from ccgpipe.semantics.compose.nodes import Node, Op, applied, leaf, partner
from ccgpipe.semantics.compose.tree import Tree


def restore_verbs(tree: Tree) -> None:
    """Make a verb of the participle that begins a listed object, where the list cannot well be one of things."""
    for objects in list(tree.coordinations):
        verb = partner(objects) if objects.link and objects.category.name == "NP" and tree.holds(objects) else None
        if verb is None or verb.op is not Op.WORD or verb.anchor.tag != "VBD" or verb.category.arity != 2:
            continue
        participles = [_participle(tree, item) for item in objects.children]
        later = [word for word in participles[1:] if word]
        if verb.end != objects.start or participles[0] or len(later) < len(participles) - 1 or not objects.parent:
            continue
        # Nothing floods damaged roads, and "felled trees, blocked roads" needs the "and" that its object has taken.
        is_harm = all("HARMS" in tree.reader.retagged(word.anchor, "VBD").keys for word in (verb, *later))
        if is_harm or _ends_open_list(objects.parent):
            _rebuild(tree, verb, objects, later)


def _participle(tree: Tree, item: Node) -> Node | None:
    word = tree.at[item.start]
    is_past = word and (
        word.anchor.tag in ("VBN", "VBD") or (word.anchor.tag == "JJ" and word.anchor.form.endswith("ed"))
    )
    return word if word and is_past and tree.can_detach(word) else None


def _ends_open_list(phrase: Node) -> bool:
    """Whether it is the last of verb phrases that only commas join."""
    outer = phrase.parent
    return outer is not None and outer.op is Op.COORDINATE and outer.link is None and outer.children[-1] is phrase


def _rebuild(tree: Tree, verb: Node, objects: Node, participles: list[Node]) -> None:
    phrase, link = objects.parent, objects.link
    assert phrase and link
    parent, verbs = phrase.parent, [verb]
    for participle in participles:
        tree.detach(participle)
        verbs.append(leaf(verb.category, tree.reader.retagged(participle.anchor, "VBD")))
        verbs[-1].mark("LISTED_VERB")
        tree.at[participle.start] = verbs[-1]
    for word, item in zip(verbs[1:], objects.children[1:], strict=True):
        for node in item.descendants():
            node.start = max(node.start, word.end)
    phrases = Node(Op.COORDINATE, phrase.category, list(map(applied, verbs, objects.children)))
    phrases.link, link.parent = link, phrases
    tree.replace(phrase, phrases, parent)
    tree.coordinations[tree.coordinations.index(objects)] = phrases
