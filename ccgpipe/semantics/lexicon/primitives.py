"""The primitives of the templates' notation, which build one sentence's DRS. docs/templates.md describes each."""

from fractions import Fraction
from functools import partial
from typing import Any

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.semantics.drs.structure import (
    NAMED,
    NOW,
    Anchor,
    Box,
    Disjunction,
    Equality,
    Force,
    Implication,
    Modal,
    Negation,
    Predicate,
    Presupposition,
    Referent,
    Sort,
    State,
    Term,
    Trigger,
    map_boxes,
)
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon.drafts import Draft, Meaning, Property, anything, boxed, unboxed
from ccgpipe.semantics.lexicon.types import PROPERTY, E, T, Type

MAX_SIZE = 2000  # referents and coordinations in one sentence's DRS
PAST, PRESENT, FUTURE = "past", "present", "future"
CONTENT = "Content"
_PHRASE, _CLAUSE = (PROPERTY, (PROPERTY, T)), (PROPERTY, T)
# Each primitive's argument types, and its method.
PRIMITIVES: dict[str, tuple[tuple[Type, ...], str]] = {
    "An": ((PROPERTY, PROPERTY), "indefinite"),
    "The": ((PROPERTY, PROPERTY), "definite"),
    "Name": ((PROPERTY, PROPERTY), "name"),
    "Pronoun": ((PROPERTY, PROPERTY), "pronoun"),
    "Controller": ((E, PROPERTY), "controller"),
    "Given": ((T,), "given"),
    "Be": ((_PHRASE, E), "be"),
    "Described": ((_PHRASE, PROPERTY), "described"),
    "Among": ((_PHRASE, E), "among"),
    "Holds": ((E, T, PROPERTY), "holds"),
    "Link": ((_CLAUSE, PROPERTY), "link"),
    "Along": ((_CLAUSE, PROPERTY), "along"),
    "Background": ((_CLAUSE, PROPERTY), "background"),
    "At": ((E, T), "at"),
    "May": ((E, T), "may"),
    "Must": ((E, T), "must"),
    "Implies": ((E, T), "implies"),
    "Opaque": ((E, T), "opaque"),
    "Past": ((E,), "past"),
    "Perfect": ((E,), "past"),
    "Future": ((E,), "future"),
    "Ongoing": ((E,), "ongoing"),
    "SameTense": ((E, E), "same_tense"),
    "Of": ((E, E), "of"),
    "Complement": ((E, E), "complement"),
    "Compound": ((E,), "compound"),
    "ForItsKind": ((E,), "for_its_kind"),
    "Measure": ((E,), "measure"),
    "Compare": ((E, E), "compare"),
    "CompareBy": ((E, E, E), "compare"),
    "Count": ((E,), "count"),
    "Outnumbers": ((_CLAUSE, _CLAUSE), "outnumbers"),
}
TENSED = "Perfect("  # a term with this takes no tense from its word's tag
_EVENTUALITIES = (Sort.EVENT, Sort.STATE)
_LIGHT_NOUNS = ("thing", "person", "one")
_new = tuple.__new__
# A member of an enum is slow to look up.
_ENTITY, _TIME, _NAME, _DEFINITE = Sort.ENTITY, Sort.TIME, Trigger.NAME, Trigger.DEFINITE


class Builder:
    """Builds one sentence's DRS, and stops when it grows too large."""

    def __init__(self) -> None:
        self.size = 0
        self.subjects: set[Term] = set()
        self._nouns: dict[Term, str] = {}  # the noun that describes each entity
        self._tenses: dict[Term, str] = {}
        self._expected: dict[Term, str] = {}  # the tenses that are about to be given
        self._ongoing: set[Term] = set()
        self._standard: Referent | None = None  # the number that "more" is being compared with

    def grow(self) -> None:
        self.size += 1
        if self.size > MAX_SIZE:
            raise FormulaTooLarge(f"its meaning has more than {MAX_SIZE} referents and coordinations")

    def referent(self, sort: Sort, word: Anchor) -> Referent:
        self.grow()
        return Referent(sort, word)

    def exists(self, sort: Sort, word: Anchor, body: Property) -> Draft:
        referent = self.referent(sort, word)
        return (referent, *body(referent))

    def all(self, sort: Sort, word: Anchor, body: Property) -> Draft:
        referent = self.referent(sort, word)
        draft = body(referent)
        if len(draft) == 1 and type(draft[0]) is Implication and draft[0].anchor is word:
            antecedent, consequent, _ = draft[0]
            return (Implication(Box((referent, *antecedent.referents), antecedent.conditions), consequent, word),)
        return (Implication(Box((referent,)), boxed(draft), word),)

    # Noun phrases

    def noun(self, word: Anchor, meaning: Property) -> Property:
        """A noun's meaning. What it first describes is anchored to it, and no longer to a determiner."""

        def described(entity: Any) -> Draft:
            if entity.__class__ is Referent and entity not in self._nouns and "NAME" not in entity.anchor.keys:
                entity.anchor = word
                entity.sort = Sort.DEGREE if "MEASURE" in word.keys else entity.sort
            self._nouns[entity] = word.symbol
            return meaning(entity)

        return described

    def either_noun(self, words: list[Anchor], meaning: Property) -> Property:
        """Alternative nouns. What modifies them is named after them all: "her job or car" need be no car of hers."""

        def described(entity: Any) -> Draft:
            draft = meaning(entity)
            self._nouns[entity] = "_or_".join([word.symbol for word in words])
            return draft

        return described

    def indefinite(self, word: Anchor, restriction: Property, scope: Property) -> Draft:
        referent = self.referent(_ENTITY, word)
        return (referent, *restriction(referent), *scope(referent))

    def presupposed(self, trigger: Trigger, referent: Referent, word: Anchor, content: Draft) -> Presupposition:
        return _new(Presupposition, (trigger, referent, boxed((referent, *content)), word, None))

    def definite(self, word: Anchor, restriction: Property, scope: Property) -> Draft:
        referent = self.referent(_ENTITY, word)
        return (self.presupposed(_DEFINITE, referent, word, restriction(referent)), *scope(referent))

    def name(self, word: Anchor, restriction: Property, scope: Property) -> Draft:
        referent = self.referent(_TIME if "DATE" in word.keys else _ENTITY, word)
        content = [_new(Predicate, (NAMED, (referent, word.symbol), word))]
        for part, value in word.parts:
            content.append(Predicate(part, (referent, value), word))
        if word.base and referent.sort is _ENTITY:  # Room 12 is a room
            content.append(Predicate(word.base, (referent,), word))
        return (self.presupposed(_NAME, referent, word, (*content, *restriction(referent))), *scope(referent))

    def pronoun(self, word: Anchor, restriction: Property, scope: Property) -> Draft:
        referent = self.referent(_ENTITY, word)
        return (self.presupposed(Trigger.PRONOUN, referent, word, ()), *restriction(referent), *scope(referent))

    def reflexive(self, word: Anchor, scope: Property) -> Draft:
        referent = self.referent(_ENTITY, word)
        return (self.presupposed(Trigger.REFLEXIVE, referent, word, ()), *scope(referent))

    def controller(self, word: Anchor, noun: Term, scope: Property) -> Draft:
        referent = self.referent(_ENTITY, word)
        return (Presupposition(Trigger.CONTROLLED, referent, Box((referent,)), word, noun), *scope(referent))

    def group(
        self,
        word: Anchor,
        trigger: Trigger,
        group: Referent,
        members: list[Term],
        draft: Draft,
        restriction: Property,
        scope: Property,
    ) -> Draft:
        """What conjoined noun phrases add to their draft. A member that a quantifier binds belongs to no group."""
        reachable = {referent for item in draft for referent in _introduced(item)}
        parts = tuple(Predicate("Member", (member, group), word) for member in members if member in reachable)
        if trigger is Trigger.SUM:
            return (self.presupposed(trigger, group, word, parts),) if len(parts) > 1 else ()
        size = Predicate("Parts", (group, Fraction(len(members))), word)
        return (self.presupposed(trigger, group, word, (*parts, size)), *restriction(group), *scope(group))

    def given(self, word: Anchor, draft: Draft) -> Draft:
        return (Presupposition(Trigger.FACT, None, boxed(draft), word),)

    def be(self, word: Anchor, phrase: Meaning, entity: Term) -> Draft:
        """Partee's BE: the entity fits the noun phrase."""
        return self.described(word, phrase, lambda other: (Equality(other, entity, word),))

    def described(self, word: Anchor, phrase: Meaning, scope: Property) -> Draft:
        """A noun phrase as a predicate: a definite does not project, and the description lasts with its state."""
        entities = []

        def noted(entity: Term) -> Draft:
            entities.append(entity)
            return scope(entity)

        return _as_description(phrase(anything)(noted), entities)

    def among(self, word: Anchor, phrase: Meaning, entity: Term) -> Draft:
        """A partitive: the entity fits the description, or is one of those that a pronoun or a numeral gathers."""

        def within(whole: Any) -> Draft:
            if isinstance(whole, Referent) and whole in self._nouns and "COUNTED" not in word.keys:
                self._nouns.setdefault(entity, self._nouns[whole])
                return (Equality(whole, entity, word),)
            return (Predicate("Member", (entity, whole), word),)

        return phrase(anything)(within) if "COUNTED" in word.keys else self.described(word, phrase, within)

    # Modifiers of nouns. Each names its predicate after the noun, so that it cannot pass to another noun.

    def of(self, word: Anchor, entity: Term, other: Term) -> Draft:
        noun = self._nouns.get(entity)
        return (_new(Predicate, (f"{noun}_of" if noun else "of", (entity, other), word)),)

    def complement(self, word: Anchor, entity: Term, other: Term) -> Draft:
        noun = self._nouns.get(entity)
        return (_new(Predicate, (symbol(f"{noun}_{word.symbol}") if noun else word.symbol, (entity, other), word)),)

    def compound(self, word: Anchor, entity: Term) -> Draft:
        name = f"{word.symbol}_{word.base or self._nouns.get(entity, 'thing')}"
        return (_new(Predicate, (name, (entity,), word)),)

    def for_its_kind(self, word: Anchor, entity: Term) -> Draft:
        noun, name = self._nouns.get(entity, "thing"), symbol(word.form) if word.tag in ("JJR", "JJS") else word.symbol
        noun = word.base if "RANKS" in word.keys else noun
        if noun in _LIGHT_NOUNS:
            return (Predicate(name, (entity,), word),)
        return (Predicate(f"{name}_as", (entity, noun), word),)

    # Degrees

    def measure(self, word: Anchor, degree: Term) -> Draft:
        """The unit and the amount that a measure phrase gives."""
        unit = (Predicate(word.base, (degree,), word),) if word.base else ()
        number: Term = word.symbol if word.number is None else word.number
        if "ABOUT" in word.keys or word.number is None:
            return (*unit, Predicate("About", (degree, number), word))
        if word.keys.isdisjoint(_ORDERS):
            return (*unit, Predicate("Amount", (degree, number), word))
        amount = self.referent(Sort.DEGREE, word)
        return (*unit, amount, Predicate("Amount", (degree, amount), word), _ordered(word, amount, number))

    def compare(self, word: Anchor, entity: Term, standard: Any, difference: Term | None = None) -> Draft:
        """Order two things on the word's scale. The standard may itself be a degree."""
        degree = self.referent(Sort.DEGREE, word)
        # A better singer need be no better dancer, but a bigger mouse is bigger.
        noun = self._nouns.get(entity) if "FOR_ITS_KIND" in word.keys else None
        scale = word.base if noun in (None, *_LIGHT_NOUNS) else f"{word.base}_as_{noun}"
        draft: Draft = (degree, Predicate("Degree", (entity, scale, degree), word))
        other = standard
        if not isinstance(standard, Referent) or standard.sort is not Sort.DEGREE:
            other = self.referent(Sort.DEGREE, word)
            draft += (other, Predicate("Degree", (standard, scale, other), word))
        order = _ordered(word, degree, other)
        gap = () if difference is None else (Predicate("Difference", (*order.arguments, difference), word),)
        return (*draft, order, *gap)

    def outnumbers(self, word: Anchor, clause: Meaning, other: Meaning) -> Draft:
        """Some number is reached in the clause and not in the other. `Count` stands for it in both."""
        outer, self._standard = self._standard, self.referent(Sort.DEGREE, word)
        draft = (self._standard, *clause(anything), Negation(boxed(other(anything)), word))
        self._standard = outer
        return draft

    def count(self, word: Anchor, entity: Term) -> Draft:
        if self._standard is None:
            return (Predicate(symbol(word.form), (entity,), word),)
        return (Predicate("AtLeast", (entity, self._standard), word),)

    # States and times

    def holds(self, word: Anchor, holder: Term, content: Draft, about_state: Property) -> Draft:
        state = self.referent(Sort.STATE, word)
        outer = tuple([item for item in content if item.__class__ in (Referent, Presupposition)])
        inner = tuple([item for item in content if item.__class__ not in (Referent, Presupposition)])
        return (*outer, state, State(state, holder, Box((), inner), word), *about_state(state))

    def tense(self, word: Anchor, tense: str, event: Any) -> Draft:
        """Place an event or a state in time, unless an auxiliary further out has done so."""
        if event in self._tenses or event.__class__ is not Referent or event.sort not in _EVENTUALITIES:
            return ()
        self._tenses[event] = tense
        relation = "During" if event in self._ongoing else "Time"
        if tense == PRESENT:
            return (_new(Predicate, (relation, (event, NOW), word)),)
        time = Referent(_TIME, word)
        order = (time, NOW) if tense == PAST else (NOW, time)
        return time, _new(Predicate, (relation, (event, time), word)), _new(Predicate, ("Before", order, word))

    def finite(self, word: Anchor, tense: str, clause: Meaning) -> Meaning:
        """A finite verb's clause. Its tense comes last, so that one from further out wins."""

        def about_event(about: Property, event: Term) -> Draft:
            self._expected[event] = tense
            return about(event) + self.tense(word, tense, event)

        return lambda about: clause(partial(about_event, about))

    def past(self, word: Anchor, event: Term) -> Draft:
        return self.tense(word, PAST, event)

    def future(self, word: Anchor, event: Term) -> Draft:
        return self.tense(word, FUTURE, event)

    def ongoing(self, _: Anchor, event: Term) -> Draft:
        self._ongoing.add(event)
        return ()

    def same_tense(self, word: Anchor, event: Term, other: Term) -> Draft:
        tense = self._tenses.get(other) or self._expected.get(other)
        return self.tense(word, tense, event) if tense else ()

    # Clauses

    def link(self, word: Anchor, clause: Meaning, relation: Property, is_given: bool = False) -> Draft:
        """Assert a clause, and relate its events. A denied one has none, and is related as a whole."""
        events: list[Any] = []
        draft = clause(partial(_noted, events))
        if all(event in draft for event in events):
            events = events[-1:] if word.keys & {"OF_THE_EVENT", "OF_THE_CLAUSE"} else events  # one cause, one effect
            related = tuple(item for event in events for item in relation(event))
        else:
            fact = self.referent(Sort.PROPOSITION, word)
            related = (fact, *self.opaque(word, fact, clause(anything)), *relation(fact))
        return (self.given(word, draft) if is_given else draft) + related

    def along(self, _: Anchor, clause: Meaning, sequel: Property) -> Draft:
        """A clause, and then what is said beside it. That is given its event only to take the same tense."""
        events: list[Term] = []
        draft = clause(partial(_noted, events))
        return draft + sequel(events[0] if events else "")

    def background(self, word: Anchor, clause: Meaning, relation: Property) -> Draft:
        return self.link(word, clause, relation, is_given=True)

    def at(self, word: Anchor, world: Term, draft: Draft) -> Draft:
        return (Modal(Force.AT, "", world, boxed(draft), word),)

    def may(self, word: Anchor, base: Term, draft: Draft) -> Draft:
        return (Modal(Force.SOME, str(base), None, boxed(draft), word),)

    def must(self, word: Anchor, base: Term, draft: Draft) -> Draft:
        return (Modal(Force.ALL, str(base), None, boxed(draft), word),)

    def implies(self, word: Anchor, holder: Term, draft: Draft) -> Draft:
        return (Modal(Force.ALL, CONTENT, holder, boxed(draft), word),)

    def opaque(self, word: Anchor, holder: Term, draft: Draft) -> Draft:
        return (Modal(Force.EXACTLY, CONTENT, holder, boxed(draft), word),)


# Each mark's relation, and whether the word's own degree is its second argument.
_ORDERS = {
    "MORE_THAN": ("Greater", False),
    "LESS_THAN": ("Greater", True),
    "AT_LEAST": ("NotLess", False),
    "AT_MOST": ("NotLess", True),
}


def _ordered(word: Anchor, degree: Term, other: Referent | str | Fraction) -> Predicate:
    name, is_reversed = next((order for mark, order in _ORDERS.items() if mark in word.keys), _ORDERS["MORE_THAN"])
    return Predicate(name, (other, degree) if is_reversed else (degree, other), word)


def _noted(terms: list[Term], term: Term) -> Draft:
    terms.append(term)
    return ()


def _introduced(item: Any) -> tuple[Referent, ...]:
    """The referents that an item of a draft makes accessible to the items after it."""
    return item.box.referents if type(item) is Presupposition else (item,) if type(item) is Referent else ()


def _as_description(draft: Draft, entities: list[Term]) -> Draft:
    """Undo the entities' definiteness, and move what is said of each into its state, if it has one."""
    items: list[Any] = []
    for item in draft:
        if type(item) is Presupposition and item.trigger is _DEFINITE and item.referent in entities:
            items += unboxed(item.box)
        elif type(item) in (Negation, Disjunction):
            items.append(map_boxes(item, lambda box: boxed(_as_description(unboxed(box), entities))))
        else:
            items.append(item)
    for state in [item for item in items if type(item) is State and item.holder in entities and item.holder in items]:
        place = next(place for place, item in enumerate(items) if item is state)
        said = [item for item in items[:place] if _describes(item, state.holder)]
        items[place] = state._replace(box=Box((), (*said, *state.box.conditions)))
        items = [item for item in items if not any(item is moved for moved in said)]
    return tuple(items)


def _describes(item: Any, entity: Term) -> bool:
    if type(item) is Predicate:
        return item.arguments[:1] == (entity,) and not item.name[0].isupper()
    return type(item) is Implication and "SUPERLATIVE" in item.anchor.keys
