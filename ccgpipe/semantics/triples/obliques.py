"""The participants that a preposition or a conjunction introduces, and bare times and measures."""

from itertools import pairwise

from ccgpipe.semantics.drs.structure import Predicate, Referent, Sort
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import Part
from ccgpipe.semantics.triples.extents import Span
from ccgpipe.semantics.triples.index import CLAUSAL, Place
from ccgpipe.semantics.triples.rows import Argument

_BARE_ROLES = {"When": "time", "Extent": "extent"}
_OWN_ROLES = frozenset([*_BARE_ROLES, "Purpose"])
_RANGES = frozenset([("from", "to"), ("from", "until"), ("from", "through")])


def obliques_of(event: Referent, arguments: Arguments) -> list[Part]:
    """Those of an event or a state, in the order of the text."""
    parts, home = [], arguments.index.home[event]
    for predicate, place in arguments.index.about.get(event, ()):
        if len(predicate.arguments) == 2 and (not predicate.name[0].isupper() or predicate.name in _OWN_ROLES):
            # The negation in "without" is in the relation's name already.
            own = home if place and place.condition.anchor is predicate.anchor else place
            if part := oblique(predicate, own, event.anchor.tokens[0], arguments):
                parts.append(part)
    return _with_ranges(sorted(parts, key=lambda part: part.argument.head)) if len(parts) > 1 else parts


def _with_ranges(parts: list[Part]) -> list[Part]:
    """The parts, with "from 2009 to 2017" as one, and with "from 3%" kept in the predicate of its "to 5%"."""
    for place, (start, end) in enumerate(pairwise(parts)):
        if (start.marker, end.marker) in _RANGES and end.link == start.argument.span.last + 1:
            keys = start.argument.referent.anchor.keys if start.argument.referent else frozenset()
            if "DATE" in keys or "TIME" in keys:
                period = Argument(Span(start.argument.span.first, end.argument.span.last), start.argument.head, "from")
                return [*parts[:place], start._replace(argument=period), *parts[place + 2 :]]
            if not keys.isdisjoint(("NUMERAL", "MEASURE")):
                return [*parts[:place], start._replace(is_kept=True), *parts[place + 1 :]]
    return parts


def oblique(predicate: Predicate, place: Place | None, verb: int, arguments: Arguments) -> Part | None:
    """The second argument of a relation, unless the relation is a core role or a tense."""
    name, (_, other), anchor = predicate
    if type(other) is not Referent or other.anchor.sentence != anchor.sentence:
        return None
    if name in _BARE_ROLES:
        argument = arguments.phrase(other, _BARE_ROLES[name])
        return argument and Part(argument, place)
    if name == "Purpose":
        argument = arguments.clause(arguments.first_verb(other), -1, "purpose")
        return argument and Part(argument, place)
    if name[0].isupper() or not anchor.form or "MARK" in anchor.keys:
        return None
    link, marker = anchor.tokens[-1], arguments.extents.joined(anchor.tokens)
    if (
        marker == "away"
        or "ASIDE" in anchor.keys
        or ("CIRCUMSTANCE" in anchor.keys and _is_set_off(anchor.tokens[0], verb, arguments))
    ):
        return None
    if not {"JJS", "RBS"}.isdisjoint(arguments.extents.tags[link + 1 : link + 2]) and other.sort in CLAUSAL:
        return None  # "at best"
    if other.sort in CLAUSAL:
        inner = arguments.first_verb(other) if other.sort is Sort.PROPOSITION else other.anchor.tokens[0]
        is_participle = inner == link + 1 and arguments.extents.tags[link + 1] in ("VBG", "VBN")
        if "CONTRASTS" in anchor.keys and (not is_participle or "as" in anchor.keys):
            return None
        argument = arguments.clause(inner, link, marker)
        if argument is None or any(
            tag.startswith("NN") for tag in arguments.extents.tags[link + 1 : argument.span.first]
        ):
            return None  # in "with the crew asleep", the clause lacks its subject
        return Part(argument, place, marker, link)
    marker = name if anchor.tag == "WRB" else marker  # "the town where she lives"
    argument = arguments.participant(other, marker, verb, is_joint=marker == "between")
    if argument is None or (marker == "of" and link < verb):  # "Of these, ten are…" is about the subject
        return None
    first, last = argument.span
    if "LIGHT" in other.anchor.keys and last - first == 1 and arguments.extents.tags[first] in ("DT", "PRP$"):
        return None  # "in this way", "for its part"
    is_time = not other.anchor.keys.isdisjoint(("TIME", "MEASURE", "PERIOD"))
    if anchor.tag == "DT" or (link == last + 1 and (is_time or marker == "ago")):  # "the next day", "two days later"
        return Part(argument._replace(span=Span(min(first, link), max(last, link)), role="time"), place)
    if "FORMULAIC" not in other.anchor.keys or "PLURAL" in other.anchor.keys or argument.head != link + 1:
        return Part(argument, place, marker, link)
    for said, _ in arguments.index.about.get(other, ()):  # "in place of" is one preposition
        if said.anchor.tokens == (link + 2,) and len(said.arguments) == 2:
            marker = arguments.extents.joined(range(link, link + 3))
            argument = arguments.participant(said.arguments[1], marker, verb)
            return argument and Part(argument, place, marker, link + 2)
    return Part(argument, place, marker, link, has_row=first < last)


def _is_set_off(preposition: int, verb: int, arguments: Arguments) -> bool:
    """Whether its phrase opens the clause or follows a comma, as in ", with ten still missing"."""
    tags = arguments.extents.tags
    return (preposition < verb or tags[preposition - 1] == ",") and "WP" not in tags[preposition + 1 : preposition + 2]
