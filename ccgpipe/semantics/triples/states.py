"""The clause of a state: what a copula says of its subject."""

from ccgpipe.semantics.drs.structure import Modal, Predicate, Referent, State
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import Clause, Part, kind_of
from ccgpipe.semantics.triples.index import Place
from ccgpipe.semantics.triples.obliques import oblique, obliques_of
from ccgpipe.semantics.triples.rows import Argument
from ccgpipe.semantics.triples.voice import as_predicate


def state_clause(state: State, place: Place | None, arguments: Arguments) -> Clause | None:
    """None for a state with no verb, or one that is the content of a verb such as "become"."""
    referent, holder, anchor = state.referent, state.holder, state.anchor
    index, extents, verb = arguments.index, arguments.extents, anchor.tokens[0]
    governor = index.governors.get(referent)
    if type(referent) is not Referent or (governor and governor.name == "Content"):
        return None
    group, _ = extents.verb_group(anchor)
    is_copula, is_existential = "be" in anchor.keys, "EXISTS" in anchor.keys
    if not any("VERB" in word.keys for word in group if is_copula or word is not anchor):
        return None
    equal = (equality for equality, _ in index.equalities if equality.left is holder)
    described = next((equality.right for equality in equal if equality.anchor.tokens == anchor.tokens), None)
    relation, part = "be", _complement(state, place, arguments)
    if described is not None:
        attribute = arguments.phrase(holder, "attribute")
        holder, part = described, attribute and Part(attribute, place)
    elif part and not is_copula:  # "safe for children"
        relation = f"be {anchor.lemma}"
    elif not is_copula and (span := extents.adjective_phrase(verb)):
        part = Part(Argument(span, anchor.tokens[-1], "attribute"), place)
        group = [word for word in group if not span.holds(word.tokens[0])]
    # Each of two schools is not "the only schools".
    is_joint = part is not None and part.argument.role == "attribute" and extents.tags[part.argument.head] == "NNS"
    avoided = part.link if is_existential and part and part.link else verb
    subject = arguments.participant(holder, "theme", avoided, is_joint)
    if subject is None or not group or arguments.is_restricted(holder, verb):
        return None
    words, kind = as_predicate(group, subject, extents), kind_of(group, verb, extents)
    parts = obliques_of(referent, arguments)
    if part and part.argument.referent is None and _is_completed(part, parts, arguments):
        part = part._replace(has_row=False)
    if part:
        return Clause(referent, subject, relation, words, [part._replace(is_kept=True), *parts], kind)
    parts = [part for part in parts if part.link is not None and "LOCATIVE" in extents.words[part.link].keys]
    parts = [part for part in parts if not (part.argument.referent and "DATE" in part.argument.referent.anchor.keys)]
    return Clause(referent, subject, "exist", words, parts, kind) if is_existential and parts else None


def _is_completed(adjective: Part, obliques: list[Part], arguments: Arguments) -> bool:
    """Whether the phrase just after an adjective belongs to it, as in "more faithful to the book"."""
    after = adjective.argument.span.last + 1
    words = arguments.extents.words
    nouns = (part.argument.referent.anchor for part in obliques if part.link == after and part.argument.referent)
    return any((noun.keys | words[after].keys).isdisjoint(("TEMPORAL", "TIME", "DATE")) for noun in nouns)


def _complement(state: State, place: Place | None, arguments: Arguments) -> Part | None:
    """What a copula or an adjective relates its subject to: a preposition's object, a value or a clause."""
    anchor, verb = state.anchor, state.anchor.tokens[0]
    for condition in state.box.conditions:
        if type(condition) is Modal and condition.holder is state.holder:
            clause = arguments.clause(arguments.first_verb(state.holder), verb, "content")
            return clause and Part(clause, place)
        if type(condition) is not Predicate or len(condition.arguments) != 2:
            continue
        if condition.name == "Value":
            value = arguments.phrase(condition.arguments[1], "attribute")
            return value and Part(value, place)
        if condition.arguments[0] is not state.holder or condition.anchor.tokens[0] < verb:  # "a U.S. firm that is"
            continue
        if "EXISTS" in anchor.keys and "LOCATIVE" not in condition.anchor.keys:
            continue
        if part := oblique(condition, place, verb, arguments):
            if condition.anchor.tokens != anchor.tokens:
                return part
            # The preposition is one word with its adjective.
            return Part(part.argument._replace(role=anchor.lemma.split()[-1]), place, link=part.link)
    return None
