"""Time: tenses that a problem does not contrast, dates, and the order of events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ccgpipe.result import Parse
from ccgpipe.semantics.drs.structure import (
    NOW,
    Box,
    Condition,
    Disjunction,
    Equality,
    Force,
    Modal,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    map_boxes,
    substituted,
)
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import (
    Source,
    Statement,
    holding,
    plain,
    predicates,
    rewritten,
    rule,
    variables,
)

PARTS = ("Year", "Month", "Day", "Week", "Weekday", "Clock", "Moment")  # the most significant first
PRECEDES = "Precedes"  # two times, and the parts by which they are compared
TENSES = ("Time", "During")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAWN, _DUSK = 6 * 60, 18 * 60  # in minutes
_WITHIN = ("in", "on", "at", "during", "When")
_ORDERS = ("before", "prior_to", "after")
_PERIODS = {"day": "Weekday", "month": "Month"}
_CYCLES = {"Month": "Year", "Day": "Month", "Weekday": "Week"}  # a January may come after a December


def part_number(part: str, value: Term) -> int | None:
    """The value of a date's part, as a number that grows with time."""
    if isinstance(value, Fraction):
        return int(value)
    if part == "Weekday" and value in _WEEKDAYS:
        return _WEEKDAYS.index(value)
    hours, _, minutes = str(value).partition(":")
    return 60 * int(hours) + int(minutes) if hours.isdecimal() and minutes.isdecimal() else None


def is_one_time(parses: Sequence[Parse], boxes: Sequence[Box]) -> bool:
    """Whether the texts are wholly in one tense, with no word that moves on from one time to another."""
    facts = (fact for box in boxes for fact in predicates(box) if fact.name in (*TENSES, "Before"))
    tenses = {(fact.name == "Before", fact.arguments.index(NOW)) for fact in facts if NOW in fact.arguments}
    words = {word.lower() for parse in parses for word in parse.words}
    has_change = any(map(_moves_on, parses)) or not words.isdisjoint(standard_facts().classes["CHANGES"])
    return len(tenses) < 2 and not (has_change and any(is_distant for is_distant, _ in tenses))


def _moves_on(parse: Parse) -> bool:
    return parse.words[0].lower() in standard_facts().classes["SEQUENCE"]


def in_sequence(parses: Sequence[Parse], boxes: Sequence[Box]) -> Iterator[Box]:
    """The sentences, with the event of each that begins with "then" coming after that of the one before."""
    previous: Term | None = None
    for parse, box in zip(parses, boxes, strict=True):
        tensed = (one for one in box.conditions if type(one) is Predicate and one.name == "Time" and NOW not in one[1])
        events = [one.arguments[0] for one in tensed if _is_event(one.arguments[0])]
        if _moves_on(parse) and previous is not None and len(events) == 1:
            box = box._replace(conditions=(*box.conditions, Predicate("after", (events[0], previous))))
        previous = events[0] if len(events) == 1 else None
        yield box


def _is_event(term: Term) -> bool:
    return isinstance(term, Referent) and term.sort is Sort.EVENT


def without_tense(box: Box, keeps_events: bool) -> Box:
    """The box as if its states held now, and with no tense for its events either unless they are kept.

    A state that is dated, or is ordered with an event, keeps its time.
    """
    facts = list(predicates(box))
    dated = {term for fact in facts if _is_dating(fact) for term in fact.arguments}
    dropped = [
        fact
        for fact in facts
        if fact.name in TENSES and isinstance(holder := fact.arguments[0], Referent)
        if (holder not in dated if holder.sort is Sort.STATE else not keeps_events)
    ]
    times = {fact.arguments[1] for fact in dropped} - {NOW}
    return rewritten(
        box, lambda fact: [fact] * (fact not in dropped and (fact.name != "Before" or times.isdisjoint(fact.arguments)))
    )


def _is_dating(fact: Predicate) -> bool:
    if fact.name in (*TENSES, "Before") or len(fact.arguments) != 2:
        return False
    other = fact.arguments[1]
    is_time = isinstance(other, Referent) and (other.sort is Sort.TIME or bool(other.anchor.keys & {"TIME", "PERIOD"}))
    return is_time or fact.name in (*_ORDERS, "until", "when", "while", "during", "since", "Content")


def with_before_clauses(box: Box) -> Box:
    """Spell out "before S", which does not assert S: either S happened later, or it was only in prospect."""
    clauses = {one.holder: one for one in box.conditions if type(one) is Modal and one.force is Force.EXACTLY}
    conditions = [map_boxes(condition, with_before_clauses) for condition in box.conditions]
    for place, condition in enumerate(box.conditions):
        if type(condition) is not Predicate or condition.name != "before" or len(condition.arguments) != 2:
            continue
        if condition.arguments[-1] in clauses:
            modal, (event, _), anchor = clauses[condition.arguments[-1]], condition.arguments, condition.anchor
            clause = modal.box
            tensed = (one.arguments[0] for one in clause.conditions if type(one) is Predicate and one.name in TENSES)
            if (later := next(tensed, None)) is not None and _is_event(later) and modal in conditions:
                happened = Box(clause.referents, (*clause.conditions, Predicate("before", (event, later), anchor)))
                averted = holding(Negation(clause, anchor), Modal(Force.SOME, "in_prospect", None, clause, anchor))
                conditions[place] = Disjunction((happened, averted), anchor)
                conditions[conditions.index(modal)] = Equality(event, event, anchor)
    return Box(box.referents, tuple(conditions))


class Calendar:
    """The dates of one problem. An event has a year, a month and so on, and two are ordered by those."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        facts = [predicate for box in boxes for predicate in predicates(box)]
        # States and what is in progress may overlap, so "before" and "after" do not order them.
        self._lasting = {fact.arguments[0] for fact in facts if fact.name == "During"}
        self._dates: dict[Term, dict[str, Predicate]] = {}
        for fact in facts:
            if fact.name in (*PARTS, "Decade") and len(fact.arguments) == 2:
                self._dates.setdefault(fact.arguments[0], {})[fact.name] = fact
        parts = {"Year" if name == "Decade" else name for date in self._dates.values() for name in date}
        parts |= {_CYCLES.get(name, name) for name in parts}
        clocks = [part_number("Clock", date["Clock"][1][1]) or 0 for date in self._dates.values() if "Clock" in date]
        spans_midnight = bool(clocks) and min(clocks) < _DAWN and max(clocks) >= _DUSK
        if spans_midnight or (clocks and any(fact.anchor.keys & {"WHEN", "TIME"} for fact in facts)):
            parts.add("Year")  # 11 pm and 1 am, "yesterday" or "the next day": the clocks may be of different days
        self._parts = [name for name in PARTS if name in parts or name == "Moment"]

    def dated(self, box: Box) -> Box:
        """A basic DRS, with arithmetic in the place of its prepositions of time."""
        spans = {(*fact.arguments,) for fact in predicates(box) if fact.name in _WITHIN and len(fact.arguments) == 2}
        parts = Counter((event, part) for event, time in spans for part in self._dates.get(time, ()))
        recurring = {event for (event, _), count in parts.items() if count > 1}  # on Monday and on Friday
        return rewritten(box, lambda fact: self._reading(fact) if recurring.isdisjoint(fact[1][:1]) else [fact])

    def _reading(self, predicate: Predicate) -> list[Condition]:
        name, arguments, anchor = plain(predicate)
        if len(arguments) != 2 or (name not in (*_WITHIN, *_ORDERS, "by")) or name != predicate.name:
            return [predicate]
        event, time = arguments
        date = self._dates.get(time, {})
        if any(fact.anchor.form.split()[0].lower() in ("last", "next", "this") for fact in date.values()):
            return [predicate, *self._parts_of(event, date)] if name in _WITHIN else [predicate]
        if name in _WITHIN:
            return self._parts_of(event, date) or [predicate]
        is_event = all(map(self._is_moment, arguments))
        parts = [part for part in PARTS if part in date] if date else self._parts * is_event
        if not parts or (name == "by" and not date):
            return [predicate]
        pair = (time, event) if name in ("after", "by") else (event, time)
        order = Predicate(PRECEDES, (*pair, *parts), anchor)
        return [Negation(holding(order), anchor) if name == "by" else order]

    def _is_moment(self, term: Term) -> bool:
        is_noun = isinstance(term, Referent) and term.sort is Sort.ENTITY and "NOUN" in term.anchor.keys
        return (_is_event(term) or is_noun) and term not in self._lasting

    def _parts_of(self, event: Term, date: dict[str, Predicate]) -> list[Condition]:
        return [fact._replace(arguments=(event, fact.arguments[1])) for fact in date.values()]

    def axioms(self, facts: Sequence[Predicate]) -> Iterator[Statement]:
        """That Monday is one of "every day", and the order of the tenses where events are ordered."""
        nouns = {fact.name: fact for fact in facts if fact.name in _PERIODS and "EVERY_TIME" in fact.anchor.keys}
        for noun, fact in nouns.items():
            dates = {
                date[_PERIODS[noun]][1][1]: date[_PERIODS[noun]]
                for date in self._dates.values()
                if _PERIODS[noun] in date
            }
            for part in dates.values():
                (event,), period = variables(1, Sort.EVENT), f"{noun}_{part.arguments[1]}"
                dating = rule(
                    [Predicate("When", (event, period))], [part._replace(arguments=(event, part.arguments[1]))]
                )
                law = holding(fact._replace(arguments=(period,)), *dating.conditions)
                yield Statement(Source.POSTULATE, f"{part.anchor.form} is in some {noun}.", law, True)
        if any(fact.name == PRECEDES and "Moment" in fact.arguments for fact in facts):
            (event,), (time,) = variables(1, Sort.EVENT), variables(1, Sort.TIME)
            for text, step in (("The past comes before now.", 1), ("The future comes after now.", -1)):
                given = [Predicate("Time", (event, time)), Predicate("Before", (time, NOW)[::step])]
                order = Predicate(PRECEDES, (*(event, NOW)[::step], *self._parts))
                yield Statement(Source.POSTULATE, text, rule(given, [order]), True)


def compared_events(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """An event that is ordered or compared with another is the one event of its description."""
    places = {PRECEDES: 2, "Degree": 1}
    compared = (fact.arguments[: places[fact.name]] for fact in facts if fact.name in places)
    events = (terms for terms in compared if all(isinstance(term, Referent) for term in terms))
    for event in dict.fromkeys(term for terms in events for term in terms):
        if isinstance(event, Referent) and event.sort is Sort.EVENT:
            own = [fact for fact in facts if fact.arguments[:1] == (event,) and not fact.name.endswith("_at")]
            verbs = [fact for fact in own if len(fact.arguments) == 1 and "VERB" in fact.anchor.keys]
            roles = [f for f in own if len(f.arguments) == 2 and f.name not in (*TENSES, *PARTS, "Decade")]
            others = {role.arguments[1]: Referent(Sort.ENTITY) for role in roles}
            first, second = variables(2, Sort.EVENT)
            described = holding(*{fact[:2]: fact for fact in verbs + roles}.values())
            given = [substituted(described, {**others, event: one}).conditions for one in (first, second)]
            if verbs and roles:
                text = f"Each {verbs[0].anchor.form!r} that is compared is one event."
                yield Statement(Source.PRESUPPOSITION, text, rule(given[0] + given[1], [Equality(first, second)]), True)
