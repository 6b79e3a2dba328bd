"""Attachments that the words speak against: by agreement, by parallel form, or since a name needs no narrowing."""

from collections.abc import Iterator

from ccgpipe.ccg.category import BACKWARD, FORWARD, functor
from ccgpipe.semantics.compose.nodes import (
    ADVERB,
    NP,
    POSTMODIFIER,
    VERB_PHRASE,
    Node,
    Op,
    S,
    applied,
    frame_of,
    is_clause,
    partner,
)
from ccgpipe.semantics.compose.syntax import (
    clause_of,
    core_of,
    determiner_of,
    modifiers_of,
    phrase_of,
    prepositional_phrase,
    verb_chain,
    whole_phrase,
)
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.types import is_verb_phrase

_PLACING = frozenset(["of", "in", "at", "on", "near", "upon", "than", "as", "per", "EXEMPLIFIES", "EXCEPT", "MARK"])
_SEQUENCE = frozenset(["late", "then", "subsequently", "eventually", "afterwards", "originally", "initially", "now"])
_EITHER_NUMBER = frozenset(["GROUP", "QUANTITY", "PARTITIVE", "NUMERAL", "BODY", "ORGANISATION", "NNPS", "PEOPLE"])


def _hosts_below(phrase: Node) -> Iterator[Node]:
    """The noun phrases at the right edge of this one, from the outside in: "the mayor of the town", "the town"."""
    while phrase.op is Op.APPLY and phrase.children[0].category is POSTMODIFIER:
        parts = prepositional_phrase(phrase.children[0].head)
        if not parts or parts[0] is not phrase.children[0] or parts[1].category.name != "NP" or "MARK" in parts[0].keys:
            return
        yield (phrase := parts[1])


def host_above(phrase: Node) -> Node | None:
    """The noun phrase or verb phrase that this one ends, as an object of it or of one of its prepositions."""
    parent = phrase.parent
    if parent is None or parent.op is not Op.APPLY or parent.children[1] is not phrase:
        return None
    if parent.children[0].start > phrase.start or parent.children[0].category.is_modifier:
        return None
    if parent.category in (POSTMODIFIER, ADVERB) or parent.category.name == "PP":
        parent = parent.parent
    is_host = parent and parent.op is Op.APPLY and (parent.category.name == "NP" or is_verb_phrase(parent.category))
    return parent if is_host else None


def raise_from_name(tree: Tree, preposition: Node) -> None:
    """Give the "for ships" of "an expansion of the Lahn for ships" to the phrase above the name, date or pronoun."""
    parts = prepositional_phrase(preposition)
    host = parts and parts[0].category is POSTMODIFIER and parts[1].category.name == "NP" and partner(parts[0])
    if not parts or not host or host.op is not Op.WORD or not parts[0].parent or "," in tree.keys_at(host.end):
        return
    is_closed = host.keys & {"DATE", "PRP"} and not preposition.keys & {"of", "to", "MARK", "EXEMPLIFIES", "EXCEPT"}
    is_dated = "DATE" in parts[1].keys and not preposition.keys & {"of", "to", "MARK"}
    is_named = "NAME" in host.keys and "DATE" not in host.keys and (is_dated or not preposition.keys & _PLACING)
    is_scale = "MEASURE" in host.keys & parts[1].keys and preposition.keys & {"from", "to"}
    above = host_above(parts[0].parent) if is_closed or is_named or is_scale else None
    if above is None or "be" in above.keys:
        return
    tree.detach(parts[0])
    category = POSTMODIFIER if above.category.name == "NP" else ADVERB
    tree.move(host, above, applied(preposition.retype(functor(category, FORWARD, NP)), parts[1]))


def read_relative(tree: Tree, pronoun: Node) -> None:
    """Give a relative clause to the nearest noun phrase that agrees with its verb and its pronoun."""
    parts = prepositional_phrase(pronoun)
    host = parts and is_verb_phrase(parts[1].category) and partner(parts[0])
    if not parts or not host or not parts[0].parent or not tree.can_detach(parts[0]):
        return
    modifier, clause = parts
    if modifier.category is ADVERB:
        nouns = (word for word in reversed(tree.at[: pronoun.start]) if word and word.keys & {"NOUN", "NAME"})
        is_of_noun = "which" not in pronoun.keys or _describes_thing(verb_chain(clause)[-1])
        phrases = [whole_phrase(word) for word in nouns if is_of_noun and host in word.ancestors()]
        rivals = [phrase for phrase in phrases if phrase.category.name == "NP"]
        pronoun.mark("OF_THE_CLAUSE")  # "they lost, which was costly"
    elif modifier.category is POSTMODIFIER and _is_consequence(tree, pronoun, clause, host):
        above = modifier.parent
        while above and above.category.name == "NP":
            above = host_above(above)
        if above:
            tree.detach(modifier)
            tree.move(host, above, phrase_of(pronoun, ADVERB, clause))
            pronoun.mark("OF_THE_CLAUSE")
        return
    elif modifier.category is POSTMODIFIER and not _agrees(host, pronoun, clause, surely=False):
        above = host_above(modifier.parent or host)
        rivals = [*reversed([*_hosts_below(host)]), *([above] if above and above.category.name == "NP" else [])]
    else:
        return
    if rival := next((phrase for phrase in rivals if _agrees(phrase, pronoun, clause, surely=True)), None):
        tree.detach(modifier)
        pronoun.anchor = pronoun.anchor._replace(keys=pronoun.anchor.keys - {"OF_THE_CLAUSE"})
        tree.move(host, rival, applied(pronoun.retype(functor(POSTMODIFIER, FORWARD, clause.category)), clause))


def _describes_thing(verb: Node) -> bool:
    """Whether the subject of the verb is hardly an event, as in "which contains" and "which was built"."""
    return bool(
        verb.keys & {"include", "contain", "consist", "feature", "own", "lie", "stand", "SITUATES", "CREATES"}
    ) and not verb.keys & {"RESULTS", "make"}


def _is_consequence(tree: Tree, pronoun: Node, clause: Node, noun: Node) -> bool:
    """Whether it is the ", which meant that …" or ", which led to …" of a whole clause."""
    verb = verb_chain(clause)[-1]
    if "which" not in pronoun.keys or "," not in tree.keys_at(pronoun.start - 1):
        return False
    if "mean" in verb.keys:
        return any(node.category.name == "S" for node in frame_of(verb).arguments)
    return bool(verb.keys & {"lead", "result", "prompt"}) and not noun.keys & {"LANDMARK", "PLACE", "NAME", "path"}


def lower_relative(tree: Tree, determiner: Node) -> None:
    """Give the clause of "a fee for each copy that you sell" to the quantifier, which needs it as its restriction."""
    phrase = whole_phrase(determiner)
    above = host_above(phrase) if phrase.category.name == "NP" and phrase.end > determiner.end else None
    clause = partner(above) if above and above.category.name == "NP" else None
    if not above or not clause or clause.category is not POSTMODIFIER or clause.start != phrase.end:
        return
    is_plain = "that" not in determiner.keys or determiner.anchor.form.lower() == "those"
    if is_plain and (clause.keys & {"WP", "WDT", "that"} or clause.op is Op.CHANGE) and tree.can_detach(clause):
        tree.move(above, phrase, tree.detach(clause))


def _agrees(phrase: Node, pronoun: Node, clause: Node, surely: bool) -> bool:
    """Whether the phrase may be the clause's subject or, if `surely`, shows that it can be."""
    keys, verb = phrase.keys, clause.head.anchor
    is_plural = "PLURAL" in keys or core_of(phrase).op in (Op.COORDINATE, Op.GROUP)
    if "who" in pronoun.keys and (keys & {"PLACE", "DATE", "TIME"} or (surely and not keys & {"PERSON", "PEOPLE"})):
        return "PERSON" in keys
    if "which" in pronoun.keys and "PERSON" in keys and "PERSON_OR_THING" not in keys:
        return False
    if keys & _EITHER_NUMBER or core_of(phrase).op is Op.COORDINATE:
        return not surely or "who" in pronoun.keys
    if verb.tag == "VBZ" or verb.form == "was":
        return not is_plural
    return (
        is_plural if verb.tag == "VBP" or verb.form == "were" else not surely or bool(pronoun.keys & {"who", "which"})
    )


def raise_conjunct(tree: Tree, conjunction: Node) -> None:
    """Read "a graduate of Yale and a poet", where the last conjunct has the form of the whole and not of its object."""
    pair = conjunction.parent
    if pair is None or pair.op is not Op.COORDINATE or pair.category.name != "NP" or len(pair.children) != 2:
        return
    above, (first, last) = host_above(pair), pair.children
    if above is None or above.category.name != "NP" or not pair.parent or pair.parent.head.keys & {"GATHERS"}:
        return
    outer, inner, own = (_form(phrase) for phrase in (above, first, last))
    is_repeated = any(word.keys & {"of"} for word in last.leaves()) and "of" in pair.parent.keys
    is_parallel = own == outer != inner and (own[0] in ("a", "PRP$") or is_repeated)
    are_roles = "PERSON" in above.keys & last.keys and "PERSON" not in first.keys
    is_parallel |= are_roles and (own == outer or own == ("BARE", False))
    is_parallel |= "MEASURE" in first.keys and own == outer and not determiner_of(last).keys & {"NUMERAL"}
    if is_parallel and "NAME" not in last.keys and not above.keys & {"GROUP", "MIXTURE", "QUANTITY", "PARTITIVE"}:
        raise_list(tree, pair, above)


def raise_list(tree: Tree, items: Node, above: Node) -> None:
    """Turn "the mayor of [Leeds and a poet]" into "[the mayor of Leeds] and a poet"."""
    parent, first = above.parent, items.children[0]
    tree.replace(items, first)
    items.children[0], above.parent = above, items
    tree.replace(above, items, parent)
    tree.fit_spans(first)


def raise_to_verb(tree: Tree, preposition: Node) -> None:
    """Give the "with steel" of "replaced the wood with steel" to the verb, which needs it."""
    parts = prepositional_phrase(preposition)
    if not parts or parts[0].category is not POSTMODIFIER or parts[1].category.name != "NP":
        return
    host, above = partner(parts[0]), parts[0].parent
    while above and above.category.name == "NP" and above.end == parts[0].end:
        above = host_above(above)
    if not host or not above or above.category.name == "NP" or "VERB" not in above.keys:
        return
    is_needed = "NEEDED" in tree.reader.classes.get(f"{above.head.anchor.lemma} {preposition.anchor.lemma}", ())
    if "include" in preposition.keys:  # "ten died in the crash, including two children"
        is_needed = "PERSON" in parts[1].keys and not host.keys & {"PERSON", "PEOPLE", "GROUP", "CROWD", "BODY"}
    frame = frame_of(above.head)
    if is_needed and not any(preposition.anchor.lemma in node.keys for node in (*frame.arguments, *frame.modifiers)):
        tree.detach(parts[0])
        tree.move(host, above, phrase_of(preposition, ADVERB, parts[1]))


def lower_time(tree: Tree, conjunction: Node) -> None:
    """Keep the "In 1990" of "In 1990 she left and later married" from a conjunct that has a time of its own."""
    clauses = conjunction.parent
    if clauses is None or clauses.op is not Op.COORDINATE or not is_clause(clauses.category):
        return
    timed = [clause for clause in clauses.children if any(_times(clause, clause))]
    for time in _times(clause_of(clauses), None) if timed else ():
        is_before = time.end <= clauses.start
        nearest = clauses.children[0 if is_before else -1]
        if (is_before or time.start >= clauses.end) and timed != [nearest] and tree.can_detach(time):
            result = S if clauses.category.is_atom else VERB_PHRASE
            category, host = functor(result, FORWARD if is_before else BACKWARD, result), partner(time)
            parts = prepositional_phrase(time.head)
            if host and (time.op is Op.WORD or (parts and parts[0] is time)):
                tree.detach(time)
                tree.move(host, nearest, phrase_of(time.head, category, parts[1]) if parts else time.retype(category))


def _times(clause: Node, within: Node | None) -> list[Node]:
    """The modifiers that say when a clause's event was."""
    found = []
    for modifier in dict.fromkeys(modifiers_of(verb_chain(clause))):
        parts = prepositional_phrase(modifier.head)
        is_dated = parts is not None and "DATE" in parts[1].keys and bool(modifier.keys & {"in", "on", "by"})
        if (is_dated or modifier.keys & _SEQUENCE) and (within is None or within in modifier.ancestors()):
            found.append(modifier)
    return found


def _form(phrase: Node) -> tuple[str, bool]:
    """A noun phrase's kind of determiner, and whether it is plural."""
    kinds = determiner_of(phrase).keys & {"a", "the", "PRP$", "BARE", "NAME"}
    return min(kinds, default=""), "PLURAL" in phrase.keys
