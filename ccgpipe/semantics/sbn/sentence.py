"""A sentence's graph: each of its DRS's facts becomes a concept or a role."""

from collections import defaultdict
from collections.abc import Callable

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import HEARER, NAMED, NOW, SPEAKER, Anchor, Equality, Predicate, Referent, Term
from ccgpipe.semantics.sbn.events import PARTICIPANTS, Events
from ccgpipe.semantics.sbn.figures import add_quantity
from ccgpipe.semantics.sbn.flatten import COMPLEMENT, DISTINCT, SUPERLATIVE, TENSES, WOULD, Flattened
from ccgpipe.semantics.sbn.graph import (
    ANAPHOR,
    ENTITY,
    PERSON,
    PROPOSITION,
    TIME,
    Graph,
    Node,
    first_token,
    is_noun,
    synset,
)
from ccgpipe.semantics.sbn.layout import lay_out
from ccgpipe.semantics.sbn.lexicon import lexicon
from ccgpipe.semantics.sbn.modifiers import add_adjective, grade, modify_event, modify_noun, possess, relate
from ccgpipe.semantics.sbn.nominals import Concepts, is_person
from ccgpipe.semantics.sbn.states import States

_AMOUNTS = ("AtLeast", "MoreThan", "Amount", "About")
_UNSPOKEN = ("When", "Extent", "Purpose", "Related")  # relations that no preposition names
_INDEXICALS: dict[Term, tuple[str, str]] = {SPEAKER: ("EQU", SPEAKER), HEARER: ("EQU", HEARER), "we": ("Sub", SPEAKER)}


def sentence_graph(meaning: SentenceMeaning) -> Graph:
    flat = Flattened(meaning.drs)
    graph = _Builder(flat, meaning.parse).build()
    lay_out(graph, flat.universals, meaning.parse)
    return graph


class _Builder:
    def __init__(self, flat: Flattened, parse: Parse) -> None:
        self.flat, self.concepts = flat, Concepts(flat, parse)
        self.graph, self.node = self.concepts.graph, self.concepts.node
        self.events, self.states = Events(self.concepts), States(self.concepts)
        self.orders: dict[Term, str] = {}  # how each time stands to now
        self.asked: set[Term] = set()
        self.comparisons: dict[tuple[int, ...], Node | None] = {}  # each one's "more" or "as", by its tokens
        self.objects: dict[tuple[Node, str, Anchor], list[Node]] = defaultdict(list)  # of each preposition
        self.readers: dict[str, Callable[[Predicate], object]] = {
            **dict.fromkeys(TENSES, self.tense),
            **dict.fromkeys(_AMOUNTS, self.amount),
            **dict.fromkeys(_UNSPOKEN, self.relation),
            **dict.fromkeys(PARTICIPANTS, self.events.note_participant),
            COMPLEMENT: self.events.note_complement,
            "Asked": self.ask,
            "Degree": self.compare,
            "Interjection": self.interject,
            "Member": self.member,
            "Most": lambda item: self.node(item.arguments[0]).link("Quantity", "+"),
            NAMED: lambda item: self.node(item.arguments[0]),
            DISTINCT: lambda item: self.node(item.arguments[1]).link("NEQ", self.node(item.arguments[0])),
            SUPERLATIVE: lambda item: modify_noun(self.concepts, self.node(item.arguments[0]), item.anchor),
            WOULD: lambda item: self.events.note_tense(self.node(item.arguments[0]), "TSU", item.anchor),
        }

    def build(self) -> Graph:
        for condition, _, _ in self.flat.facts:
            if type(condition) is Predicate and condition.name == "Before":
                first, second = condition.arguments
                self.orders |= {first: "TPR"} if second == NOW else {second: "TSU"}
            elif type(condition) is Predicate and condition.name == "Asked":
                self.asked.add(condition.arguments[0])
        for condition, context, _ in self.states.read(self.flat.facts):
            self.concepts.context = context
            if type(condition) is Equality:
                self.equate(*condition)
            elif type(condition) is Predicate and condition.arguments:
                self.read(condition)
        for (host, name, word), objects in self.objects.items():
            self.attach(host, name, word, self.concepts.group(objects))
        for holder, context in self.flat.propositions:
            self.node(holder).link(PROPOSITION, context)
        self.events.finish()
        self.states.finish()
        self.concepts.finish()
        return self.graph

    def read(self, predicate: Predicate) -> None:
        name, (first, *others), word = predicate
        if self.concepts.is_participle(first):
            if name in PARTICIPANTS:
                modify_noun(self.concepts, self.node(others[0]), word._replace(lemma=word.form.lower(), tag="JJ"))
        elif reader := self.readers.get(name):
            reader(predicate)
        elif name[0].isupper():
            if others and lexicon().find("role", name):  # from a user's template
                self.node(first).link(name, self.node(others[0]))
        elif others and isinstance(others[0], Referent):
            self.relation(predicate)
        else:
            self.describe(first, name, word)

    def equate(self, left: Term, right: Term, word: Anchor) -> None:
        if left is right:
            return
        node = self.node(left)
        if right in _INDEXICALS:
            node.concept = PERSON
            node.link(*_INDEXICALS[right])
        elif not isinstance(right, Referent):
            return
        elif word.lemma == "of" or word.keys & {"UNIVERSAL", "both"}:
            self.partitive(self.concepts.in_context(right), node, word)
        elif not word.form or word.tokens != node.anchor.tokens:  # an apposition
            self.concepts.in_context(right).link("EQU", node)
        elif "NAME" not in word.keys or word.form != right.anchor.form:  # a name that is repeated needs no link
            node.link(ANAPHOR, self.node(right) if right in self.flat.homes else right)
            if node.concept == PERSON and "NOUN" in right.anchor.keys and not right.anchor.keys & {"PERSON", "GROUP"}:
                node.concept = ENTITY  # "they", of things

    def partitive(self, part: Node, whole: Node, word: Anchor) -> None:
        if "NOUN" in part.anchor.keys and "INDEFINITE" not in part.anchor.keys:
            possess(part, whole, word)
        else:
            part.link("SubOf", whole).concept = PERSON if is_person(whole) else part.concept

    def describe(self, term: Term, name: str, word: Anchor) -> None:
        node = self.node(term)
        if word.tokens == node.anchor.tokens or ("NUMERAL" in word.keys and name == word.base):
            if amount := lexicon().find("amount", word):
                node.link("Quantity", amount)
        elif not is_noun(node):
            modify_event(self.graph, self.concepts.in_context(term), word)
        elif name in ("person", "male", "female") and not word.keys & {"NOUN", "JJ"}:
            node.concept = PERSON if node.concept == ENTITY else node.concept
        elif node.concept == ENTITY and "NOUN" in word.keys and not node.anchor.keys & {"NAME", "INDEFINITE"}:
            self.concepts.name_noun(node, word)
        else:
            modify_noun(self.concepts, self.concepts.in_context(term), word)

    def relation(self, predicate: Predicate) -> None:
        name, (first, second, *_), word = predicate
        other = self.node(second)
        if not is_noun(other) or other.concept.startswith("proposition."):
            is_fronted = word.tokens < self.node(first).anchor.tokens
            if lexicon().find("fronted" if is_fronted else "relation", word):
                return  # the clauses' boxes are related instead
        self.objects[self.concepts.in_context(first), name, word].append(other)

    def attach(self, host: Node, name: str, word: Anchor, other: Node) -> None:
        if name == "how" and ".a." in host.concept:
            host.unlink("Value").link("Value", "?")
            self.graph.replace(other, host)
        elif name in _UNSPOKEN:
            relate(self.graph, host, name.lower(), other)
        elif is_noun(host) and name.split("_")[-1] == "of" and (word.lemma == "of" or word.tag != "IN"):
            possess(host, other, word)
        else:
            relate(self.graph, host, word if word.form else name, other)

    def interject(self, predicate: Predicate) -> None:
        word = predicate.anchor
        self.graph.add(synset(word.form, "n"), self.concepts.context, first_token(word), word)

    def ask(self, predicate: Predicate) -> None:
        if predicate.anchor.lemma not in ("many", "much"):
            node = self.node(predicate.arguments[0])
            node.link(lexicon().find("asked", node.anchor), "?")
            node.concept = TIME if node.concept in ("time.n.01", "year.n.01") else node.concept

    def tense(self, predicate: Predicate) -> None:
        _, (event, time), word = predicate
        box = self.concepts.context
        is_modal = word.tag == "MD" or (time == NOW and box.relation == "NECESSITY" and box.start in word.tokens)
        if not is_modal or word.lemma == "will":
            self.events.note_tense(self.node(event), self.orders.get(time, "EQU"), word)

    def amount(self, predicate: Predicate) -> None:
        _, (counted, value), word = predicate
        if value in self.asked:
            self.node(counted).link("Quantity", "?")
        elif "NUMERAL" in word.keys:
            add_quantity(self.graph, self.node(counted), word, word.form if word.number is None else word.number)
        elif not isinstance(value, Referent):
            add_quantity(self.graph, self.node(counted), word, value)

    def member(self, predicate: Predicate) -> None:
        _, (member, group), word = predicate
        if isinstance(member, Referent) and member not in self.flat.homes:
            self.node(group).link("Sub", member)
        elif word.tag in ("CC", "PRP", "PRP$", ","):
            self.node(group).link("Sub", self.node(member))
        else:
            self.partitive(self.node(member), self.node(group), word)

    def compare(self, predicate: Predicate) -> None:
        """A comparison in a modifier. Its first degree is its subject's, and the next is its standard's."""
        word, node = predicate.anchor, self.node(predicate.arguments[0])
        if word.tokens in self.comparisons:
            degree, role = self.comparisons[word.tokens], "Co-Theme"
        elif is_noun(node):
            degree, role = add_adjective(self.graph, node, word), "Theme"
        else:
            node.link("Manner", adverb := self.graph.beside(node, ENTITY, word))
            degree, role = grade(self.graph, adverb, word, "r")[1], "Theme"
        self.comparisons[word.tokens] = degree and degree.link(role, node)
