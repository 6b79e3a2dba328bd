"""Events: their times, their participants' thematic roles, and their complements."""

from collections import defaultdict

from ccgpipe.semantics.drs.structure import Anchor, Predicate
from ccgpipe.semantics.sbn.graph import PROPOSITION, TIME, Node, first_token, lemma_of, synset
from ccgpipe.semantics.sbn.lexicon import lexicon
from ccgpipe.semantics.sbn.nominals import Concepts, as_mention

PARTICIPANTS = ("Agent", "Theme", "Recipient", "Attribute")  # the DRS's roles, which say little more than the syntax
_USUAL_ROLES = ["Agent", "Theme", "Recipient", "Result"]


class Events:
    """Gathers what is said of each event, and then chooses its roles."""

    def __init__(self, concepts: Concepts) -> None:
        self.concepts, self.graph, self.node = concepts, concepts.graph, concepts.node
        self._participants: dict[Node, dict[str, list[Node]]] = defaultdict(dict)
        self._complements: list[tuple[Node, Node]] = []
        self._tenses: dict[Node, tuple[str, Anchor]] = {}

    def note_tense(self, event: Node, order: str, word: Anchor) -> None:
        self._tenses[event] = order, word
        event.token = max(event.token, first_token(word))  # an elided verb stands at its auxiliary

    def note_participant(self, predicate: Predicate) -> None:
        event, participant = predicate.arguments
        if not self.concepts.is_implicit(participant):
            node = self.concepts.in_context(event)
            self._participants[node].setdefault(predicate.name, []).append(self.node(participant))

    def note_complement(self, predicate: Predicate) -> None:
        self._complements.append((self.node(predicate.arguments[0]), self.node(predicate.arguments[1])))

    def finish(self) -> None:
        """Choose the roles, now that every verb has its particle and its complements."""
        holders, complements = ({pair[side] for pair in self._complements} for side in (0, 1))
        for event, (order, word) in self._tenses.items():
            if event not in complements:  # that shares the time of its holder
                self._add_time(event, order, word)
        for event, participants in self._participants.items():
            self._assign(event, participants, event in holders or bool(event.target(PROPOSITION)))
        for holder, event in self._complements:
            self._complement(holder, event)

    def _add_time(self, event: Node, order: str, word: Anchor) -> None:
        time = self.graph.beside(event, TIME).link(order, "now")
        time.token = min(first_token(word), event.token) + 0.1
        event.link("Time", time)

    def _assign(self, event: Node, participants: dict[str, list[Node]], takes_clause: bool) -> None:
        clause, agents = "CLAUSE" if takes_clause else "NONE", participants.get("Agent")
        theme = participants["Theme"][0].anchor if "Theme" in participants else clause
        frame = lexicon().find("frame", event.anchor._replace(lemma=lemma_of(event)), theme, clause).split()
        roles = dict(zip(PARTICIPANTS, frame + _USUAL_ROLES[len(frame) :], strict=True))
        if agents and frame[:2] == ["Agent", "Patient"] and "FORCE" in lexicon().keys(agents[0].anchor):
            roles["Agent"] = "Causer"
        if event.concept == "have.v.01" and roles["Agent"] == "Pivot" and agents:
            event.concept = lexicon().find("have", agents[0].anchor, theme)
        if not agents and "FEELING" in lexicon().keys(event.anchor.form.lower()):  # "was surprised"
            event.concept, roles["Theme"] = synset(event.anchor.form, "a"), "Experiencer"
        for name in participants.get("Attribute", ()):  # "called him Rex" speaks of the name
            as_mention(name)
        for role, fillers in participants.items():
            if roles[role] != "-":
                event.link(roles[role], self.concepts.group(fillers))

    def _complement(self, holder: Node, event: Node) -> None:
        themes = self._participants.get(holder, {}).get("Theme")
        role = lexicon().find("complement", holder.anchor, themes[0].anchor if themes else "NONE", event.anchor)
        if role not in ("auxiliary", "future"):
            holder.link(role, event)
        elif holder in self.graph.nodes:  # a word of the grammar, which hands on its time and its modifiers
            if role == "future":
                holder.edges = [edge for edge in holder.edges if not _is_tense(edge[1])] + self._future(holder)
            event.edges += [
                edge for edge in holder.edges if edge[0] not in ("Agent", "Theme", "Patient", "AttributeOf")
            ]
            self.graph.replace(holder, event)

    def _future(self, holder: Node) -> list[tuple[str, Node]]:
        tenses = [target for _, target in holder.edges if isinstance(target, Node) and _is_tense(target)]
        time = tenses[0] if tenses else self.graph.beside(holder, TIME)
        time.edges = [("TSU", "now")]
        return [("Time", time)]


def _is_tense(target: object) -> bool:
    return isinstance(target, Node) and target.concept == TIME and not target.anchor.tokens
