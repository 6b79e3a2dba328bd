"""States: a predicative adjective stands for its state, and "be" for any other."""

from collections import defaultdict
from collections.abc import Iterator

from ccgpipe.semantics.drs.structure import Equality, Predicate, Referent, State, Term, terms_of
from ccgpipe.semantics.sbn.flatten import Fact
from ccgpipe.semantics.sbn.graph import ENTITY, Node
from ccgpipe.semantics.sbn.lexicon import lexicon
from ccgpipe.semantics.sbn.modifiers import grade, modify_event, relate
from ccgpipe.semantics.sbn.nominals import Concepts, as_mention, is_person, is_role, role_of

# The senses of "be": to have a quality, to be identical, to be somewhere, to exist, to work as, to cost.
_QUALITY, _IDENTITY, _PLACE, _EXISTENCE, _TRADE, _PRICE = (f"be.v.{sense:02}" for sense in (1, 2, 3, 4, 8, 13))
_COMPARING = ("more.", "less.", "as.")


class States:
    """Reads each state with the conditions that last for it."""

    def __init__(self, concepts: Concepts) -> None:
        self.concepts, self.graph, self.node = concepts, concepts.graph, concepts.node
        self._existentials: list[Node] = []

    def read(self, facts: list[Fact]) -> Iterator[Fact]:
        """Give each state its concept and its holder. Gives the facts that this does not use up."""
        holders: dict[Term, list[Term]] = defaultdict(list)
        contents: dict[Term | None, list[Fact]] = defaultdict(list)
        identities: dict[tuple[int, ...], list[Fact]] = defaultdict(list)
        for fact in facts:
            if isinstance(fact.condition, State):
                holders[fact.condition.referent].append(fact.condition.holder)
            elif isinstance(fact.condition, Equality):
                identities[fact.condition.anchor.tokens].append(fact)
            else:
                contents[fact.state].append(fact)
        used: set[int] = set()
        for referent, subjects in holders.items():
            state, said = self.node(referent), contents[referent]
            tokens = state.anchor.tokens
            if taken := [fact for fact in identities[tokens] if fact.condition[0] in subjects]:
                self._identity(state, [terms_of(fact.condition) for fact in taken])
            elif taken := [fact for fact in said if fact.condition[0] == "Value"]:
                self._value(state, subjects, terms_of(taken[0].condition)[1])
            elif taken := [
                fact for fact in said if fact.condition.anchor.tokens == tokens and state.anchor.lemma != "be"
            ]:
                self._adjective(
                    state, subjects, [fact.condition for fact in taken if type(fact.condition) is Predicate]
                )
            else:
                taken = list(self._location(state, subjects, said))
            used.update(map(id, taken))
        return (fact for fact in facts if id(fact) not in used)

    def finish(self) -> None:
        """What exists with a place or the like is somewhere."""
        for state in self._existentials:
            if any(role not in ("Theme", "Time", "EQU") for role, _ in state.edges):
                state.concept = _PLACE

    def _fill(self, node: Node, role: str, terms: list[Term]) -> None:
        if fillers := [self.node(term) for term in terms if not self.concepts.is_implicit(term)]:
            node.link(role, self.concepts.group(fillers))

    def _identity(self, state: Node, pairs: list[tuple[Term, ...]]) -> None:
        described, subject = (self.concepts.group([self.node(pair[side]) for pair in pairs]) for side in (0, 1))
        if described.anchor.tag == "WP":
            described, subject = subject, described
        if subject.concept == "name.n.01":
            as_mention(described)
        state.link("Theme", subject).link("Co-Theme", described)
        keys, determiner = lexicon().keys(described.anchor), self.concepts.determiner(described)
        if is_person(subject) and "NOUN" in keys and keys.isdisjoint(("HUMAN_KIND", "ANIMAL")):
            self.concepts.as_role(described)
        if keys & {"NAME", "PRP"} or subject.anchor.tag == "WP" or determiner in ("the", "POS", "PRP$"):
            state.concept = _IDENTITY
        else:
            state.concept = _TRADE if role_of(described) is not described and is_role(described.anchor) else _QUALITY

    def _value(self, state: Node, holders: list[Term], term: Term) -> None:
        """A price or another measure. A bare number that is said of a person is an age."""
        value = self.node(term)
        is_age = is_person(self.node(holders[0])) and isinstance(number := value.target("EQU"), str)
        if is_age and number:
            value.concept, value.edges = "measure.n.02", [("Quantity", number)]
            value.link("Unit", self.graph.beside(value, "year.n.01"))
            state.token += 0.5
        state.concept = "old.a.01" if is_age else _PRICE
        self._fill(state.link("Value", value), "AttributeOf" if is_age else "Theme", holders)

    def _adjective(self, state: Node, holders: list[Term], predicates: list[Predicate]) -> None:
        word = state.anchor
        relations = [item.arguments for item in predicates if item.name[0].islower() and len(item.arguments) == 2]
        objects = [self.node(term) for _, term in relations if isinstance(term, Referent)]
        adjective, _, preposition = word.lemma.rpartition(" ")
        if adjective and (objects or lexicon().find("preposition", preposition)):  # "proud of"
            state.anchor = word = word._replace(lemma=adjective, form=word.form.rpartition(" ")[0])
        if country := lexicon().find("country", word):
            self.concepts.add_origin(state, country, word)
        elif lexicon().find("adverb", word) in ("place", "home"):
            modify_event(self.graph, state, word)
        else:
            lemma, degree = grade(self.graph, state, word, "a")
            self._fill(state, lexicon().find("bearer", lemma), holders)
            if objects:
                relate(self.graph, state, preposition, self.concepts.group(objects))
            self._measure(state, degree, holders, predicates)
            return
        state.concept = _PLACE
        self._fill(state, "Theme", holders)

    def _measure(self, state: Node, degree: Node | None, holders: list[Term], predicates: list[Predicate]) -> None:
        """The measure of "six feet tall", or the terms of a comparison."""
        scales = [item.arguments for item in predicates if item.name == "Degree"]
        if "MEASURED" in state.anchor.keys:
            state.unlink("Value")
            self._fill(state, "Value", [scale[-1] for scale in scales])
        elif degree and degree.concept.startswith(_COMPARING):
            self._fill(degree, "Theme", holders)
            self._fill(degree, "Co-Theme", [scale[0] for scale in scales if scale[0] not in holders])
            self._fill(degree, "Value", [item.arguments[-1] for item in predicates if item.name == "Difference"])

    def _location(self, state: Node, holders: list[Term], contents: list[Fact]) -> Iterator[Fact]:
        """The copula with a preposition, or "there is". Gives the facts that it uses up."""
        state.concept = _EXISTENCE
        self._existentials.append(state)
        self._fill(state, "Theme", holders)
        places: dict[tuple[int, ...], list[Fact]] = defaultdict(list)
        for fact in contents:
            terms, word = terms_of(fact.condition), fact.condition.anchor
            if len(terms) == 2 and terms[0] in holders and word.tag in ("IN", "TO", "WRB") and word.lemma != "of":
                places[word.tokens].append(fact)
                yield fact
        for facts in places.values():
            objects = [self.node(terms_of(fact.condition)[1]) for fact in facts]
            relate(self.graph, state, facts[0].condition.anchor, self.concepts.group(objects))
        if not contents or any("NOUN" in fact.condition.anchor.keys for fact in contents):
            there = self.graph.beside(state, ENTITY)
            there.token -= 0.5
            state.link("EQU", there)
