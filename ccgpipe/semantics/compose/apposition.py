"""Noun phrases side by side: the second may describe the first, place it, deny it, or only be related to it."""

from ccgpipe.semantics.compose.attachment import host_above, raise_list
from ccgpipe.semantics.compose.lists import close_list
from ccgpipe.semantics.compose.nodes import POSTMODIFIER, RELATION, Node, Op, applied, partner, silent
from ccgpipe.semantics.compose.syntax import core_of, determiner_of, is_definite, prepositional_phrase
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.naming import abbreviates

APPOSITION, LOCATION, BESIDE, EMPHASIS, INSTEAD = "APPOSITION", "LOCATION", "BESIDE", "EMPHASIS", "AND_NOT"
_EXAMPLES = frozenset(["example", "instance", "e.g.", "especially", "mainly", "mostly", "notably", "particularly"])


def join_neighbours(tree: Tree, node: Node) -> None:
    """Attach each item that describes or places the one before it."""
    _raise_name(tree, node)
    if node.link is None and _is_open_list(tree, node):
        close_list(tree, node)
    if not tree.holds(node) or _name_members(tree, node):
        return
    place, items = 1, node.children
    has_regions = len(items) < 4 or all("PLACE" in item.keys and "CITY" not in item.keys for item in items[1::2])
    while place < len(node.children) - bool(node.link):
        first, second = node.children[place - 1 : place + 1]
        is_aside = not node.link and place == 1 and "NAME" in first.keys - second.keys  # Ann Lee, 42, a nurse
        relation = _relation(tree, first, second, is_alone=len(node.children) == 2 or is_aside)
        is_listed = place == len(node.children) - 2 and "CITY" not in first.keys and _are_regions(node.children[place:])
        if relation and (relation != LOCATION or (not is_listed and (has_regions or "COUNTRY" in second.keys))):
            _gather(first, second)
            if relation == APPOSITION and (opener := tree.at[second.start]) and "then" in opener.keys:
                opener.mark("FORMERLY")
            rest = node.children[place + 1 :]
            goes_on = relation == APPOSITION and len(rest) == 1 and _describes_too(tree, node, second, rest[0])
            _attach(tree, _described(tree, first, second) if relation == APPOSITION else first, second, relation)
            if goes_on:
                _attach(tree, node.children[place - 1], rest[0], APPOSITION)
        else:
            place += 1


def _attach(tree: Tree, host: Node, item: Node, relation: str) -> None:
    tree.modify(host, applied(silent(RELATION, item.head.anchor, relation), tree.detach(item)))


def _describes_too(tree: Tree, items: Node, description: Node, last: Node) -> bool:
    """Whether the last item is the "designer" of "Ann Lee, architect and designer"."""
    if items.link is None or "and" not in items.link.keys or "," in tree.keys_at(items.link.start - 1):
        return False
    if "NAME" in description.keys or last.keys & {"NAME", "PLURAL", "PRP"}:
        return False
    is_closed = "," in tree.keys_at(last.end) and "PERSON" in description.keys & last.keys
    return "BARE" in determiner_of(last).keys or is_closed


def _is_open_list(tree: Tree, items: Node) -> bool:
    """Whether items with only commas between are no apposition, so that their conjunction may be inside the last."""
    first, second = items.children[-2:]
    names_members = "PLURAL" in first.keys and "NAME" in second.keys
    return not names_members and _relation(tree, first, second, is_alone=True) == BESIDE


def _raise_name(tree: Tree, items: Node) -> None:
    """Give the name in "the mayor of [Leeds, Ann Lee]" to the person, and not to the place."""
    first, second = items.children[:2]
    is_body = first.keys & {"PLACE", "ORGANISATION", "THING"} and "NAME" in first.keys and "PERSON" not in first.keys
    is_person = second.keys >= {"NAME", "PERSON"} and "PLACE" not in second.keys and len(items.children) > 1
    above = host_above(items) if is_body and is_person and not (items.link and len(items.children) == 2) else None
    if above and above.category.name == "NP" and "PERSON" in above.keys and not above.keys & {"NAME", "PLURAL"}:
        raise_list(tree, items, above)


def _name_members(tree: Tree, items: Node) -> bool:
    """Read "three sisters, Ann, Eva and Ida" or "his parents, Bob and Ida," as a plural and its members' names."""
    first, *names = items.children
    if items.link is None or "and" not in items.link.keys or len(names) < 2 or first.keys & {"NAME", "NNPS"}:
        return False
    if "PLURAL" not in first.keys or not all("NAME" in name.keys for name in names):
        return False
    counts = [word.anchor.number for word in core_of(first).leaves() if "WHOLE" in word.keys]
    is_closed = tree.keys_at(items.end) & {",", "."} and "," not in tree.keys_at(items.link.start - 1)
    if not (counts == [len(names)] or (not counts and is_closed and is_definite(first))):
        return False
    parent = items.parent
    tree.detach(first)
    tree.fit_spans(names[0])
    items.op = Op.GROUP
    tree.replace(items, applied(applied(silent(RELATION, items.head.anchor, APPOSITION), items), first), parent)
    return True


def _are_regions(items: list[Node]) -> bool:
    return all(item.op is Op.WORD and "PLACE" in item.keys and "CITY" not in item.keys for item in items)


def _gather(first: Node, second: Node) -> None:
    """Make a group of the list in "two cities, Rome and Oslo", or each would be the other."""
    items = core_of(second)
    if items.op is Op.COORDINATE and (items.link is None or "and" in items.link.keys):
        is_named = sum("NAME" in item.keys for item in items.children) > 1
        items.op = Op.GROUP if is_named or first.keys & {"PLURAL", "NUMERAL"} else items.op


def _described(tree: Tree, first: Node, second: Node) -> Node:
    """What an appositive describes: in "the head of Acme, a small firm", the last name and not the person."""
    last = tree.at[first.end - 1]
    is_clash = "PERSON" in first.keys and not second.keys & {"PERSON", "NAME"}
    is_clash |= (
        last is not None
        and "PLACE" not in last.keys
        and not (first.keys | second.keys) & {"PERSON", "DATE"}
        and "NAME" not in second.keys
    )
    is_inner = last and last is not first.head and "NAME" in last.keys and not last.keys & {"PERSON", "DATE"}
    return last if last and is_clash and is_inner and last.category.name == "NP" and tree.holds(last) else first


def read_brackets(tree: Tree, mark: Node) -> None:
    """Say how a noun phrase after a bracket, a colon or a dash relates to the one before."""
    parts = prepositional_phrase(mark)
    host = parts and parts[0].category is POSTMODIFIER and partner(parts[0])
    is_speaker = host and host.end < 4 and host.keys & {"PERSON", "PEOPLE", "NAME", "BODY", "CONTENT"}
    if parts and is_speaker and parts[1].category.name == "S" and parts[0].parent is tree.root:
        mark.mark("CONTENT_OF")  # "Police: driver stole bus"
    elif parts and host and parts[1].category.name == "NP":
        _gather(host, parts[1])
        mark.mark(_relation(tree, host, parts[1], is_alone=True) or BESIDE)


def _relation(tree: Tree, first: Node, second: Node, is_alone: bool) -> str:
    """How the second of two noun phrases with only a comma between relates to the first; empty if they are a list."""
    last = (tree.at[first.end - 1] or first).keys
    left, right, article = first.keys, second.keys, determiner_of(second).keys
    is_bare = "MARK" not in tree.keys_at(second.start - 1)  # no comma
    if tree.words[second.start - 1].tag == "``" and "-LRB-" in tree.keys_at(second.start - 2):
        return BESIDE  # a translation or a short name
    if second.op is Op.WORD and is_bare and right & {"REFLEXIVE", "all", "both"}:
        return EMPHASIS
    if (opener := tree.at[second.start]) and "only" in opener.keys and opener.category.is_modifier:
        opener.mark("SILENT")
        return BESIDE
    if article & {"both", "all", "each"} and is_alone and "of" not in tree.keys_at(second.start + 1):
        determiner_of(second).mark(
            *["SILENT"] * determiner_of(second).category.is_determiner
        )  # Ann and Bob, both cooks
        return BESIDE
    if is_alone and "not" in tree.keys_at(second.start) and "NEGATIVE" not in determiner_of(first).keys:
        return APPOSITION if "a" in article and "NAME" in left else INSTEAD
    is_placed = tree.keys_at(first.start - 1) & {"in", "near"} and first.op is Op.WORD and second.op is Op.WORD
    if is_alone and is_placed and "NAME" in left & right and not (left | right) & {"DATE", "PERSON", "ORGANISATION"}:
        return LOCATION if "CITY" not in right and "COUNTRY" not in left else BESIDE
    if (
        is_alone
        and "CITY" in right
        and second.op is Op.WORD
        and "NAME" in last
        and not last & {"CITY", "COUNTRY", "PERSON", "DATE"}
    ):
        return LOCATION
    if "NAME" in last and "PLACE" in right and "CITY" not in right and "COUNTRY" not in last and "DATE" not in last:
        return LOCATION if is_alone or "COUNTRY" in right or "PLACE" not in left or "CITY" in left else ""
    is_named = ["NAME" in keys and "DATE" not in keys for keys in (left, right)]
    describes = (
        ("PERSON" in right and "PLURAL" not in right) if is_named[0] else "PERSON" in left and "PLURAL" not in left
    )
    if not is_alone:
        describes |= is_named[0] and "a" in article and "MEASURE" not in right and "," in tree.keys_at(second.end)
        return APPOSITION if is_named[0] != is_named[1] and describes else ""
    if left & {"LANGUAGE", "NATIONALITY"} and ":" in tree.keys_at(second.start - 1):
        return BESIDE  # "German: Wien"
    if _gives_examples(tree, second) or (not is_bare and _differ_in_number(first, second)):
        return BESIDE
    if _is_plainly_the_same(first, second, is_bare):
        return APPOSITION
    if "DATE" in left | right or ("TIME" in left) != ("TIME" in right) or right & {"NUMERAL", "PRP"} or "PRP" in left:
        return BESIDE
    if is_named[1] and not is_named[0] and "PERSON" not in left and "BARE" in determiner_of(first).keys:
        return BESIDE  # "good morning, Bob"
    if all(is_named):
        return APPOSITION if abbreviates(second.head.anchor, first.head.anchor) else BESIDE
    agree = ("PLURAL" in left) == ("PLURAL" in right) or any(is_named) or core_of(second).op is Op.COORDINATE
    has_rival = "NOUN" in last and first.head.end < first.end and "PERSON" not in left & right
    if has_rival and not any(is_named):
        return BESIDE  # it may describe the noun at the end of the first phrase
    return APPOSITION if agree and (any(is_named) or article & {"a", "the", "PRP$", "POS"}) else BESIDE


def _gives_examples(tree: Tree, phrase: Node) -> bool:
    words = [word.lemma for word in tree.words[max(phrase.start - 3, 0) : phrase.start + 2]]
    return not _EXAMPLES.isdisjoint(words)


def _differ_in_number(first: Node, second: Node) -> bool:
    """Whether one is a plural noun, and the other the name of a single person or thing."""
    if any(core_of(phrase).op is not Op.WORD and "NAME" in phrase.keys for phrase in (first, second)):
        return False
    return any(
        "NNS" in plural.keys and "NAME" in name.keys and not name.head.anchor.form.endswith("s")
        for plural, name in ((first, second), (second, first))
        if not name.keys & {"ORGANISATION", "NATIONALITY"} and core_of(plural).op is not Op.COORDINATE
    )


def _is_plainly_the_same(first: Node, second: Node, is_bare: bool) -> bool:
    """Whether it is as in "goalie Ann Lee", "Lee, a Republican", "Lee, one of the best" or "Monday, the first day"."""
    left, right, article = first.keys, second.keys, determiner_of(second).keys
    if left & {"DATE", "TIME"} and right & {"DATE", "TIME"}:
        return ("DATE" in left) != ("DATE" in right) and "the" in article | determiner_of(first).keys
    if "NAME" in left and "DATE" not in left:
        is_one_of = bool(right & {"one", "ONE"}) and "MEASURE" not in right and len(second.leaves()) > 2
        return is_one_of or (bool(article & {"a", "POS", "PRP$"}) and "MEASURE" not in right)
    is_name = "NAME" in right and "DATE" not in right and not article & {"a", "POS", "PRP$"}
    return is_bare and is_name and "NN" in left
