"""The concept of each referent: a noun's synset, a name's kind, or what a pronoun says of its bearer."""

from ccgpipe.result import Parse
from ccgpipe.semantics.compose.nodes import NOUN_MODIFIER
from ccgpipe.semantics.drs.structure import Anchor, Referent, Sort, Term
from ccgpipe.semantics.sbn.figures import constant, describe_time
from ccgpipe.semantics.sbn.flatten import Flattened
from ccgpipe.semantics.sbn.graph import (
    ANAPHOR,
    ENTITY,
    LOCATION,
    PERSON,
    Context,
    Graph,
    Node,
    Quoted,
    first_token,
    is_noun,
    synset,
)
from ccgpipe.semantics.sbn.lexicon import lexicon

_PEOPLE = (PERSON, "male.n.02", "female.n.02")


class Concepts:
    """Makes each referent's concept when it is first needed."""

    def __init__(self, flat: Flattened, parse: Parse) -> None:
        self.flat, self.parse, self.graph = flat, parse, Graph(flat.top)
        self.context = flat.top  # that of the fact that is being read
        self._groups: dict[tuple[Node, ...], Node] = {}
        self._proxies: dict[tuple[Node, Context], Node] = {}

    def determiner(self, noun: Node) -> str:
        """The word, or a possessive's tag, before a noun and its modifiers.

        The DRS cannot tell, since a predicate's article leaves no trace in it.
        """
        place = min(int(noun.token), len(self.parse.words)) - 1
        while place > 0 and self.parse.categories[place].target.name == "N":
            place -= 1
        place = max(place, 0)
        return tag if (tag := self.parse.pos[place]) in ("POS", "PRP$") else self.parse.words[place].lower()

    def in_context(self, term: Term) -> Node:
        """The concept that carries a fact about the term.

        A role has no box of its own. So where the term belongs further out, a concept that equals it stands in.
        """
        node = self.node(term)
        if node.context not in self.context.path()[:-1]:
            return node
        if (node, self.context) not in self._proxies:
            proxy = self.graph.add(
                ENTITY if is_noun(node) else "event.v.01", self.context, self.context.start, node.anchor
            )
            self._proxies[node, self.context] = proxy.link("EQU", node)
        return self._proxies[node, self.context]

    def group(self, members: list[Node]) -> Node:
        """The one filler of a role, or the sum of its conjuncts."""
        key = tuple(dict.fromkeys(members))
        if len(key) > 1 and key not in self._groups:
            group = self._groups[key] = self.graph.add(ENTITY, key[-2].context, key[-2].token + 0.4, key[0].anchor)
            group.edges += [("Sub", member) for member in key]
        return self._groups.get(key, key[0])

    def finish(self) -> None:
        """Give copies their original's concept, and names of no known kind the kind of what they equal."""
        referents = self.graph.referents
        for referent in self.flat.homes:
            if isinstance(same := self.flat.same(referent), Referent) and same in referents:
                referents[referent] = referents[same]
        for node in self.graph.nodes:
            for other in (target for role, target in node.edges if role in (ANAPHOR, "EQU") and type(target) is Node):
                _learn_kind(node, other)
                _learn_kind(other, node)

    def node(self, term: Term) -> Node:
        """The term's concept. That of a constant or an earlier sentence's referent points to it."""
        if not isinstance(term, Referent):
            return self.graph.add(ENTITY, self.graph.top, 0).link("EQU", constant(term))
        if term not in self.graph.referents:
            word, home = term.anchor, self.flat.homes.get(term)
            token = (word.tokens[-1] if word.tokens and term.sort is Sort.ENTITY else first_token(word)) if home else 0
            node = self.graph.referents[term] = self.graph.add(ENTITY, home or self.graph.top, token, word)
            self._describe(node, term)
            if home is None:
                node.link(ANAPHOR, term)
        return self.graph.referents[term]

    def is_participle(self, term: Term) -> bool:
        """Whether it is the event of a participle before a noun, which is written as an adjective."""
        if not isinstance(term, Referent) or term.sort is not Sort.EVENT or len(term.anchor.tokens) != 1:
            return False
        category = self.parse.categories[min(term.anchor.tokens[0], len(self.parse.words) - 1)]
        return category is NOUN_MODIFIER and term.anchor.tag in ("VBG", "VBN", "VBD")

    def is_implicit(self, term: Term) -> bool:
        """Whether no word stands for the participant, as for the subject of "Swimming is fun"."""
        if not isinstance(term, Referent) or term.sort is not Sort.ENTITY or term in self.graph.referents:
            return False
        return not term.anchor.form or (
            not term.anchor.keys.isdisjoint(("VERB", "TO", "CONTROLLED", "CONTROLS")) and "NOUN" not in term.anchor.keys
        )

    def _describe(self, node: Node, referent: Referent) -> None:
        word = referent.anchor
        if referent.sort in (Sort.EVENT, Sort.STATE):
            node.concept = synset(word.lemma, "a" if word.tag.startswith("JJ") else "v")
        elif referent.sort is Sort.PROPOSITION:
            node.concept = "proposition.n.01"
        elif "DATE" in word.keys or lexicon().find("day", word):
            describe_time(self.graph, node)
        elif "NAME" in word.keys:
            self._name(node, word)
        elif "NUMERAL" in word.keys:
            self._numeral(node, word)
        elif concept := lexicon().find("pronoun", word):
            node.concept = concept
        elif word.keys & {"NOUN", "PROPER"}:
            self.name_noun(node, word)
        elif word.tag in ("JJS", "JJR"):  # "the tallest"
            node.link("Attribute", adjective := self.graph.beside(node, synset(word.lemma, "a")))
            adjective.link("Degree", self.graph.beside(node, "most.r.01" if word.tag == "JJS" else "more.r.01"))
        elif word.tag.startswith(("JJ", "VB", "FW")):
            node.concept = synset(word.form, "n")

    def _name(self, node: Node, word: Anchor) -> None:
        words = word.lemma.split() or [""]
        if "NATIONALITY" in word.keys or lexicon().find("country", word):
            node.concept = synset(word.lemma, "n")  # a language
            return
        head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
        kind = lexicon().find("name", word, words[0], head) or ENTITY
        node.concept = synset(head, "n") if kind == "head" else kind
        node.link("Name", Quoted(word.form))

    def _numeral(self, node: Node, word: Anchor) -> None:
        if word.base:
            node.concept = synset(word.base.strip("_"), "n")
        elif word.number is not None and word.lemma != "1":
            node.concept = "number.n.02"
            node.link("EQU", constant(word.number))

    def name_noun(self, node: Node, word: Anchor) -> None:
        """A noun for a person's trade or relation names a role that a person has."""
        node.anchor, node.concept = word, synset(word.lemma, "n")
        if country := lexicon().find("country", word):
            node.concept = PERSON
            self.add_origin(node, country)
        elif is_role(word):
            self.as_role(node)

    def as_role(self, node: Node) -> None:
        if not node.target("Role") and node.concept not in (*_PEOPLE, ENTITY):
            node.link("Role", self.graph.beside(node, node.concept))
            node.concept = PERSON

    def add_origin(self, node: Node, country: str, word: Anchor | None = None) -> None:
        concept = lexicon().find("name", country.lower(), "", "") or "country.n.02"
        origin = self.graph.beside(node, concept, word or node.anchor)
        node.link("Source", origin.link("Name", Quoted(country)))


def _learn_kind(named: Node, same: Node) -> None:
    """Give a name the gender of its pronoun, or the noun that is in apposition to it."""
    is_vague = named.concept in (ENTITY, LOCATION) or (named.concept == PERSON and same.concept in _PEOPLE)
    is_telling = same.concept in _PEOPLE[1:] or "NOUN" in same.anchor.keys
    if is_vague and is_telling and same.concept != ENTITY and isinstance(named.target("Name"), Quoted):
        named.concept = same.concept


def as_mention(node: Node) -> None:
    """Make a name stand for itself, and not for its bearer."""
    if isinstance(text := node.target("Name"), Quoted):
        node.concept, node.edges = "name.n.01", [("EQU", text)]


def is_role(word: Anchor) -> bool:
    keys = lexicon().keys(word)
    is_agent_noun = len(word.lemma) > 6 and word.lemma.endswith(("ist", "ician", "ologer", "keeper", "maker"))
    return (is_agent_noun or not keys.isdisjoint(("PERSON", "ROLE"))) and keys.isdisjoint(("HUMAN_KIND", "ALSO_THING"))


def is_person(node: Node) -> bool:
    return node.concept in _PEOPLE or "PERSON" in node.anchor.keys


def role_of(node: Node) -> Node:
    """The concept that has the noun: a person's role, or else the concept itself."""
    role = node.target("Role")
    return role if isinstance(role, Node) and "NAME" not in node.anchor.keys else node
