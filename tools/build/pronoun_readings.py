"""An annotated document as the resolver reads it: each choice as an example, and each pronoun's outcome."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import bounded, compose
from ccgpipe.semantics.drs.agreement import NOMINATIVE, Pronoun, nominative
from ccgpipe.semantics.drs.entities import Entity, Memory
from ccgpipe.semantics.drs.mentions import Mention
from ccgpipe.semantics.drs.pronoun_features import Features
from ccgpipe.semantics.drs.ranking import Ranker
from ccgpipe.semantics.drs.resolution import resolve
from ccgpipe.semantics.drs.structure import Anchor, Box, Predicate, Referent, Term
from ccgpipe.semantics.lexicon.templates import load_templates
from tools.data.gum import Annotated, Phrase

OUTCOMES = ("right", "rightly open", "open", "wrong")
_FORMS = [form for form, person in NOMINATIVE.items() if person in ("he", "she", "it", "they")]


class Unresolved(NamedTuple):
    """A composed sentence, which can be resolved again and again. `spans` are its words' in the document."""

    box: Box
    subjects: Collection[Term]
    words: Sequence[Anchor]
    line: int | None
    spans: list[tuple[int, int]]


class Composed(NamedTuple):
    """An annotated document, and its sentences by their places."""

    gold: Annotated
    sentences: dict[int, Unresolved]


class Example(NamedTuple):
    """A pronoun's alternatives, of which the last is to have no antecedent, and which of them are right."""

    features: Features
    is_right: list[bool]
    weight: float


def composed(gold: Annotated, parses: Sequence[Parse]) -> Composed:
    sentences, tree, templates = {}, None, load_templates()
    for index, parse in enumerate(parses):
        with suppress(FormulaTooLarge), bounded():
            tree, box, subjects = compose(parse, index, templates, tree)
            spans = [(start + (parse.offset or 0), end + (parse.offset or 0)) for start, end in parse.word_spans]
            sentences[index] = Unresolved(box, subjects, tree.words, parse.line, spans)
    return Composed(gold, sentences)


class Reading:
    """One document, resolved with a ranker whose every question is kept. With none, the annotation answers."""

    def __init__(self, document: Composed, ranker: Ranker | None) -> None:
        self.gold, self.sentences = document
        self.ranker = ranker
        self.mentions: dict[Referent, Mention] = {}
        self.choices: list[tuple[Pronoun, list[tuple[Referent, ...]], Features]] = []
        self._members: dict[Term, list[Referent]] = {}  # of each sum
        memory = Memory()
        for box, subjects, words, line, _ in self.sentences.values():
            resolved = resolve(box, memory, subjects, words, line, cast(Ranker, self))
            self.mentions |= {mention.referent: mention for mention in resolved.mentions}
            for item in resolved.box.conditions:
                if type(item) is Predicate and item.name == "Member" and type(member := item.arguments[0]) is Referent:
                    self._members.setdefault(item.arguments[1], []).append(member)
        self._chains: dict[Referent, list[Referent]] = {}
        for referent in self.mentions:
            self._chains.setdefault(self.first(referent), []).append(referent)

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: Features) -> list[float]:
        referents = [tuple(part.referent for part in entity.members or [entity]) for entity in candidates]
        self.choices.append((pronoun, referents, features))
        if self.ranker:
            return self.ranker.probabilities(pronoun, candidates, features)
        is_right = [not self.entities(pronoun.referent).isdisjoint(self.entities(parts[0])) for parts in referents]
        first = is_right.index(True) if any(is_right) else len(is_right)
        return [float(place == first) for place in range(len(is_right) + 1)]

    def examples(self, weight: float = 1.0) -> Iterator[Example]:
        for pronoun, candidates, features in self.choices:
            if self.span(pronoun.referent)[0] not in self.gold.unclear:
                is_right = self.rightness(pronoun.referent, candidates)
                yield Example(features, [*is_right, not any(is_right)], weight)

    def rightness(self, pronoun: Referent, candidates: Sequence[Sequence[Referent]]) -> list[bool]:
        """Which candidates corefer with it. An open pronoun counts only if no noun or name does."""
        is_right = [self._corefers(pronoun, candidate) for candidate in candidates]
        pairs = zip(is_right, candidates, strict=True)
        is_nominal = [holds and not nominative(self.first(parts[0]).anchor) for holds, parts in pairs]
        return is_nominal if any(is_nominal) else is_right

    def span(self, referent: Referent) -> tuple[int, int]:
        if referent.anchor.sentence not in self.sentences:  # an ellipsis in an excerpt may copy words from before it
            return -1, -1
        spans, tokens = self.sentences[referent.anchor.sentence].spans, referent.anchor.tokens
        return spans[tokens[0]][0], spans[tokens[-1]][1]

    def entities(self, referent: Referent) -> set[int]:
        """The annotation's entities for a referent's words."""
        return self.gold.entities_at(*self.span(referent))

    def first(self, referent: Referent) -> Referent:
        """The first mention of a referent's chain."""
        while (mention := self.mentions.get(referent)) and isinstance(mention.antecedent, Referent):
            referent = mention.antecedent
        return referent

    def _named_as(self, referent: Referent, pronoun: Referent) -> set[int]:
        """The annotation's entities for the first mention of a chain, and for its last two nouns or names."""
        first = self.first(referent)
        chain = [other for other in self._chains.get(first, ()) if other.anchor.sentence <= pronoun.anchor.sentence]
        phrases = [other for other in chain if not nominative(other.anchor)]
        return {entity for phrase in {first, *phrases[-2:]} for entity in self.entities(phrase)}

    def _corefers(self, pronoun: Referent, parts: Sequence[Referent]) -> bool:
        entities, chain = self.entities(pronoun), self._chains.get(self.first(parts[0]), [])
        if len(parts) == 1:
            is_sum = bool(chain) and chain[0] in self._members and nominative(chain[0].anchor) == "they"
            if not is_sum and entities & self._named_as(parts[0], pronoun):
                return True
            parts = self._members.get(chain[0], []) if chain else []  # the labels may name a group by its members
        members = {part for entity in entities for part in self.gold.parts.get(entity, ())}
        wholes = [phrase for phrase in self.gold.phrases if phrase.entity in entities]
        members |= {phrase.entity for phrase in self.gold.phrases if any(_is_inside(phrase, whole) for whole in wholes)}
        return sum(bool(members & self._named_as(part, pronoun)) for part in parts) >= 2

    def outcomes(self) -> Iterator[tuple[Anchor, Mention | None, str]]:
        """Each third-person pronoun that is judged, and which of the OUTCOMES it had."""
        found = {mention.referent.anchor[:2]: mention for mention in reversed(self.mentions.values())}
        for sentence in self.sentences.values():
            for word, (start, end) in zip(sentence.words, sentence.spans, strict=True):
                if word.tag in ("PRP", "PRP$") and word.form.lower() in _FORMS and start not in self.gold.unclear:
                    mention = found.get(word[:2])
                    outcome = self._outcome(mention, start, end)
                    if outcome == "wrong" or start not in self.gold.outside:
                        yield word, mention, outcome

    def _outcome(self, mention: Mention | None, start: int, end: int) -> str:
        entities = self.gold.entities_at(start, end)
        # GUM ties an expletive to the clause after it.
        last = start if self.gold.text[start:end].lower() == "it" else len(self.gold.text)
        phrases = [phrase for phrase in self.gold.phrases if phrase.entity in entities and phrase.start < last]
        has_antecedent = any(entity in self.gold.parts for entity in entities) or any(
            self.gold.text[phrase.start : phrase.end].lower() not in (*_FORMS, "this", "that") for phrase in phrases
        )
        unlinked = "open" if has_antecedent else "rightly open"
        if mention is None or (mention.is_open and mention.antecedent is None):
            return unlinked
        first = self.first(mention.referent)
        if nominative(first.anchor) and self.mentions[first].is_open:
            is_unclear = self.span(first)[0] in self.gold.unclear
            return unlinked if is_unclear or entities & self.entities(first) else "wrong"
        return "right" if self._corefers(mention.referent, [first]) else "wrong"


def _is_inside(phrase: Phrase, whole: Phrase) -> bool:
    return whole.start <= phrase.start and phrase.end <= whole.end and phrase.entity != whole.entity
