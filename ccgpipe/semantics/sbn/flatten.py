"""From a sentence's nested DRS to the notation's boxes, with each word's contribution said once.

Composition copies conditions for each conjunct and for what is presupposed. The notation follows the words, so copies
in one box are merged and the others are left out.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import (
    Anchor,
    Box,
    Condition,
    Disjunction,
    Equality,
    Equivalence,
    Force,
    Implication,
    Modal,
    Negation,
    Predicate,
    Referent,
    Sort,
    State,
    Term,
    all_conditions,
    boxes_of,
    terms_of,
)
from ccgpipe.semantics.sbn.graph import NEGATION, PROPOSITION, Context, first_token
from ccgpipe.semantics.sbn.lexicon import lexicon

TENSES = ("Time", "During")
EVENTUALITIES = (Sort.EVENT, Sort.STATE)
# The view's own predicates, for what the DRS says with a box and the notation with a role.
COMPLEMENT, SUPERLATIVE, WOULD, DISTINCT = "Content", "Superlative", "Would", "Distinct"


class Fact(NamedTuple):
    """A condition, its box, and the state that it lasts for, if any."""

    condition: Predicate | Equality | State
    context: Context
    state: Term | None = None


class Flattened:
    """A sentence's facts, and the box of each of its referents."""

    def __init__(self, drs: Box) -> None:
        self.top = Context()
        self.homes: dict[Referent, Context] = {}
        self.propositions: list[tuple[Term, Context]] = []  # with their holders
        self.universals: list[tuple[Context, Context]] = []  # each restriction and its scope
        self._facts: list[Fact] = []
        self._contexts: dict[Hashable, Context] = {}
        self._same: dict[Term, Term] = {}
        self._holders: set[Term] = set()  # of complements
        self._box(drs, self.top, None)
        unsaid = self._merge_copies()
        self.facts = list(self._merged_facts(unsaid))
        self.propositions = [
            (self.same(holder), context) for holder, context in self.propositions if holder not in unsaid
        ]

    def same(self, term: Term) -> Term:
        """The one term that stands for all its copies."""
        while term in self._same:
            term = self._same[term]
        return term

    def _inner(self, relation: str, parent: Context, word: Anchor, branch: int = 0) -> Context:
        key = relation, parent, word.tokens, branch
        if key not in self._contexts:
            self._contexts[key] = Context(relation, parent, first_token(word))
        return self._contexts[key]

    def _say(self, name: str, arguments: tuple[Term, ...], word: Anchor, context: Context) -> None:
        self._facts.append(Fact(Predicate(name, arguments, word), context))

    def _box(self, box: Box, context: Context, state: Term | None) -> None:
        self.homes.update(dict.fromkeys(box.referents, context))
        for condition in box.conditions:
            if isinstance(condition, (Predicate, Equality, State)):
                self._facts.append(Fact(condition, context, state))
            if isinstance(condition, State):
                self._box(condition.box, context, condition.referent)
            elif isinstance(condition, Negation):
                self._negation(condition, context, state)
            elif isinstance(condition, (Implication, Equivalence)):
                self._implication(condition[0], condition[1], condition.anchor, context, state)
            elif isinstance(condition, Disjunction):
                for branch, inner in enumerate(condition.boxes):
                    self._box(inner, self._inner("ALTERNATION", context, condition.anchor, branch), state)
            elif isinstance(condition, Modal) and condition.holder is None:
                self._modal(condition, context, state)
            elif isinstance(condition, Modal) and condition.holder is not None:
                self._content(condition, condition.holder, context)

    def _negation(self, negation: Negation, context: Context, state: Term | None) -> None:
        box, word = negation
        if "OUTNUMBERS" in word.keys:
            return
        if len(box.conditions) == 1 and type(box.conditions[0]) is Equality:
            self._say(DISTINCT, terms_of(box.conditions[0]), word, context)
            return
        is_quantity = ("NUMERAL" in word.keys and "ZERO" not in word.keys) or word.lemma == "few"
        self._box(box, context if is_quantity else self._inner(NEGATION, context, word), state)

    def _implication(self, first: Box, second: Box, word: Anchor, context: Context, state: Term | None) -> None:
        if "SUPERLATIVE" in word.keys:
            degree = next((item for item in all_conditions(second) if item[0] == "Degree"), None)
            if degree is not None:
                self._say(SUPERLATIVE, terms_of(degree)[:1], word, context)
        elif word.lemma in ("only", "most"):  # the rest of their meaning is said without them
            return
        elif word.keys & {"CONDITION", "HABITUAL", "SUPPOSES"}:
            is_fronted = _first_eventuality(first) < _first_eventuality(second)
            inner = self._inner("CONSEQUENCE" if is_fronted else "PRECONDITION", context, word)
            self._box(first, context if is_fronted else inner, state)
            self._box(second, inner if is_fronted else context, state)
        elif not word.form or (word.keys & {"KIND", "GENERIC"} and not word.keys & {"a", "INDEFINITE"}):
            self._box(first, context, state)  # a bare plural names its kind
            self._box(second, context, state)
        else:
            restriction = self._inner(NEGATION, context, word)
            scope = self._inner(NEGATION, restriction, word)
            scope.start = _first_eventuality(second) if any(_eventualities(second)) else scope.start + 1
            self.universals.append((restriction, scope))
            self._box(first, restriction, state)
            self._box(second, scope, state)

    def _modal(self, modal: Modal, context: Context, state: Term | None) -> None:
        word, heads = modal.anchor, list(_eventualities(modal.box))
        if modal.base == "future_world":
            self._box(modal.box, context, state)
            for head in heads:
                self._say(WOULD, (head,), word, context)
        elif modal.base.endswith("_world") or lexicon().find("modal", word):
            relation = "POSSIBILITY" if modal.force is Force.SOME else "NECESSITY"
            self._box(modal.box, self._inner(relation, context, word), state)
        else:  # a question, a command, or a word such as "almost" or "former", which modifies what it hedges
            self._box(modal.box, context, state)
            hedged: list[Term] = [*heads] or [term for item in modal.box.conditions for term in terms_of(item)]
            if modal.base.islower() and hedged:
                self._say(modal.base, (hedged[0],), word, context)

    def _content(self, modal: Modal, holder: Term, context: Context) -> None:
        """A finite clause is a proposition. Any other's event fills a role, and is not placed in time."""
        box, word = modal.box, modal.anchor
        is_clause = isinstance(holder, Referent) and holder.sort is Sort.PROPOSITION
        if is_clause and word.keys & {"BACKGROUND", "CC"}:
            return  # the clause is also asserted
        if len(box.conditions) == 1 and type(box.conditions[0]) is Negation and box.conditions[0].anchor is word:
            box = box.conditions[0].box  # "refuse" says it itself
        if word.lemma == "so" and holder in self._holders:  # "so tired that he slept"
            self._box(box, self._inner("RESULT", context, word), None)
            context.children[-1].start += 2
            return
        if any(map(_is_finite, _own_conditions(box))):
            inner = self._inner(PROPOSITION, context, word)
            inner.start *= inner.start < _first_eventuality(box)
            self.propositions.append((holder, inner))
            self._box(box, inner, None)
            return
        if word.lemma == "too" and holder in self._holders:  # "too tired to study": after the adjective
            context = self._inner("POSSIBILITY", self._inner(NEGATION, context, word), word)
            context.path()[-2].start = context.start = _first_eventuality(box)
        self._box(box, context, None)
        head = min(_eventualities(box), key=lambda referent: first_token(referent.anchor), default=None)
        if head is not None and is_clause:
            self._same[holder] = head
        elif head is not None:
            self._say(COMPLEMENT, (holder, head), word, context)
            self._holders.add(holder)

    def _tag_questions(self) -> set[Term]:
        """The events of tags such as "isn't he?": an auxiliary with only a pronoun after it."""
        events: set[Term] = set()
        for condition, _, _ in self._facts:
            terms, verb = terms_of(condition), condition.anchor
            if condition[0] == "Agent" and isinstance(terms[1], Referent) and verb.keys & {"be", "do", "have", "MD"}:
                events.update(terms[:1] * (terms[1].anchor.tag == "PRP" and terms[1].anchor.tokens > verb.tokens))
        others = (fact.condition for fact in self._facts if fact.condition[0] not in ("Agent", *TENSES))
        return events - {terms[0] for terms in map(terms_of, others) if len(terms) > 1}

    def _merge_copies(self) -> set[Term]:
        """Merge the copies that share a box. Gives those that only repeat what a word presupposes."""
        unsaid = self._tag_questions()
        tenses: dict[Term, tuple[int, ...]] = {}
        for condition, _, _ in self._facts:
            if type(condition) is Predicate and condition.name in TENSES:
                event, word = condition.arguments[0], condition.anchor
                tenses[event] = word.tokens
                if isinstance(event, Referent) and event.anchor.tokens != word.tokens:
                    unsaid.update([event] * bool(lexicon().find("presupposes", word)))
        copies: dict[Hashable, list[Referent]] = {}
        for referent in self.homes:
            word = referent.anchor
            if referent not in unsaid and referent not in self._same and not is_owned(word):
                copies.setdefault((referent.sort, word[:3], tenses.get(referent)), []).append(referent)
        for group in copies.values():
            if len(group) == 1:
                continue
            depths = [sum(box.relation == PROPOSITION for box in self.homes[copy].path()) for copy in group]
            deepest, firsts = max(depths), dict[Context, Referent]()
            for copy, depth in zip(group, depths, strict=True):
                if depth < deepest:
                    unsaid.add(copy)
                elif (first := firsts.setdefault(self.homes[copy], copy)) is not copy:
                    self._same[copy] = first
        return unsaid

    def _merged_facts(self, unsaid: set[Term]) -> Iterator[Fact]:
        seen = set()
        for condition, context, state in self._facts:
            terms = tuple(map(self.same, terms_of(condition)))
            name = condition.name if type(condition) is Predicate else type(condition)
            key = name, terms, context, condition.anchor.tokens
            if key in seen or state in unsaid or not unsaid.isdisjoint((*terms, *terms_of(condition))):
                continue
            seen.add(key)
            if isinstance(condition, Predicate):
                condition = Predicate(condition.name, terms, condition.anchor)
            elif isinstance(condition, State):
                condition = State(terms[0], terms[1], condition.box, condition.anchor)
            else:
                condition = Equality(terms[0], terms[1], condition.anchor)
            yield Fact(condition, context, state and self.same(state))


def is_owned(word: Anchor) -> bool:
    """Whether it is a pronoun such as "mine", which introduces both an owner and what is owned."""
    return word.form.lower() in ("mine", "yours", "hers", "ours", "theirs") or (
        word.lemma == "his" and word.tag != "PRP$"
    )


def _own_conditions(box: Box) -> Iterator[Condition]:
    """The conditions of a clause, without those of the clauses that it takes."""
    for condition in box.conditions:
        yield condition
        if not isinstance(condition, Modal) or condition.holder is None:
            for inner in boxes_of(condition):
                yield from _own_conditions(inner)


def _eventualities(box: Box) -> Iterator[Referent]:
    boxes = [
        box,
        *(
            inner
            for item in _own_conditions(box)
            if type(item) is not Modal or item.holder is None
            for inner in boxes_of(item)
        ),
    ]
    return (referent for inner in boxes for referent in inner.referents if referent.sort in EVENTUALITIES)


def _first_eventuality(box: Box) -> int:
    return min((first_token(referent.anchor) for referent in _eventualities(box)), default=0)


def _is_finite(condition: Condition) -> bool:
    return condition[0] in (*TENSES, "Asked") or (type(condition) is Modal and condition.anchor.tag == "MD")
