"""Fit the weights of grammar/pronouns.tsv to GUM's coreference, and score them on the documents that are held out.

python -m tools.build.pronouns ud-train/en_gum*.conllu.xz [--fit]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

import ccgpipe
from ccgpipe.errors import FormulaTooLarge
from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.entities import Entity
from ccgpipe.semantics.drs.mentions import Mention
from ccgpipe.semantics.drs.pronoun_features import Features, Pronoun
from ccgpipe.semantics.drs.pronouns import NOMINATIVE, nominative
from ccgpipe.semantics.drs.ranking import COLUMNS, WEIGHTS_FILE, Ranker, standard_ranker
from ccgpipe.semantics.drs.structure import Predicate, Referent, Term
from ccgpipe.support.files import packaged
from tools.data.gum import Annotated, Phrase, read_gum
from tools.data.pronoun_examples import read_examples
from tools.figures.reporting import print_table, run_tool

Parsed = tuple[Annotated, list[Parse]]
OUTCOMES = ("right", "rightly open", "open", "wrong")
_FORMS = [form for form, person in NOMINATIVE.items() if person in ("he", "she", "it", "they")]
_HELD_OUT = 4  # every so many documents
_ROUNDS = 3  # each reads the documents with the weights of the last
_PENALTIES = (2.0, 10.0)  # on the square of a weight for any pronoun, and of one for some
# The prior's means, where grammar gives an expectation that so few examples would not bear out.
_EXPECTED = {
    ("clause mate Agent", "owner"): 1.0,
    ("conjoined with owner", "any"): 0.7,
    ("governing subject", "any"): 0.5,
    ("head of the relative clause", "any"): 0.7,
    ("subject above owner", "any"): 0.7,
    ("understood subject before owner", "any"): 0.5,
    ("understood subject before object", "any"): -0.7,
    ("doubtful, and never a subject", "any"): -0.7,
    ("only one that agrees", "any"): 0.5,
    ("light noun", "any"): -0.7,
    ("bare after a preposition", "any"): -0.5,
    ("thing where a person is needed", "any"): -1.0,
    ("person where a thing is needed", "any"): -1.0,
    ("he for a doubtful kind that has acted", "any"): 0.7,
    ("it for a doubtful kind that has acted", "any"): -1.0,
    ("he for epithet", "any"): -0.7,
    ("he for doer", "any"): -0.5,
    ("they for person", "any"): -1.0,
    ("they for name", "any"): -0.7,
    ("they for long name", "any"): -0.7,
    ("takes part in the talk", "any"): -1.0,
    ("topic 0", "any"): 0.3,
    ("topic 1", "any"): 0.5,
}
_SPOKEN_WEIGHT = 0.3
_HEADER = """# The weights by which a pronoun's antecedent is chosen. docs/anaphora.md describes them.
# tools/build/pronouns.py fits them, mainly to the coreference annotation of the GUM corpus (Zeldes 2017).
"""


class Example(NamedTuple):
    """A pronoun's alternatives, of which the last is to have no antecedent, and which of them are right."""

    columns: tuple[str, ...]
    features: list[Features]
    is_right: list[bool]
    weight: float


class Reading(Ranker):
    """One document as the resolver reads it, with each choice kept as an example."""

    def __init__(self, parsed: Parsed, ranker: Ranker) -> None:
        super().__init__(ranker.weights)
        self.gold, self.parses = parsed
        self.examples: list[Example] = []
        self.mentions: dict[Referent, Mention] = {}
        self._choices: list[tuple[Pronoun, list[tuple[Referent, ...]], list[Features]]] = []
        self._members: dict[Term, list[Referent]] = {}  # of each sum
        discourse = Discourse()
        discourse.ranker = self
        for parse in self.parses:
            with suppress(FormulaTooLarge):
                meaning = discourse.add(parse)
                self.mentions |= {mention.referent: mention for mention in meaning.mentions}
                for item in meaning.drs.conditions:
                    if type(item) is Predicate and item.name == "Member" and nominative(item.anchor) == "they":
                        self._members.setdefault(item.arguments[1], []).append(cast(Referent, item.arguments[0]))
        self._chains: dict[Referent, list[Referent]] = {}
        for referent in self.mentions:
            self._chains.setdefault(self._first(referent), []).append(referent)
        for pronoun, candidates, features in self._choices:
            is_right = [self._corefers(pronoun.referent, candidate) for candidate in candidates]
            is_nominal = [
                ok and not nominative(self._first(parts[0]).anchor)
                for ok, parts in zip(is_right, candidates, strict=True)
            ]
            is_right = is_nominal if any(is_nominal) else is_right
            weight = 1.0 if self.gold.is_written else _SPOKEN_WEIGHT
            self.examples.append(Example(pronoun.columns, features, [*is_right, not any(is_right)], weight))

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: list[Features]) -> list[float]:
        referents = [tuple(part.referent for part in entity.members or [entity]) for entity in candidates]
        self._choices.append((pronoun, referents, features))
        return super().probabilities(pronoun, candidates, features)

    def entities(self, referent: Referent) -> set[int]:
        """The annotators' entities for a referent's words."""
        parse, tokens = self.parses[referent.anchor.sentence], referent.anchor.tokens
        offset = parse.offset or 0
        return self.gold.entities_at(offset + parse.word_spans[tokens[0]][0], offset + parse.word_spans[tokens[-1]][1])

    def _first(self, referent: Referent) -> Referent:
        """The first mention of a referent's chain."""
        while (mention := self.mentions.get(referent)) and isinstance(mention.antecedent, Referent):
            referent = mention.antecedent
        return referent

    def _named_as(self, referent: Referent, pronoun: Referent) -> set[int]:
        """The annotators' entities for the nouns and names of a chain, or for its first pronoun if it has none."""
        first = self._first(referent)
        chain = [other for other in self._chains.get(first, ()) if other.anchor.sentence <= pronoun.anchor.sentence]
        phrases = [other for other in chain if not nominative(other.anchor)]
        return {entity for phrase in {first, *phrases[-2:]} for entity in self.entities(phrase)}

    def _corefers(self, pronoun: Referent, parts: Sequence[Referent]) -> bool:
        entities, chain = self.entities(pronoun), self._chains.get(self._first(parts[0]), [])
        if len(parts) == 1 and chain and chain[0] in self._members:
            parts = self._members[chain[0]]
        if len(parts) == 1:
            return bool(entities & self._named_as(parts[0], pronoun))
        members = {part for entity in entities for part in self.gold.parts.get(entity, ())}
        wholes = [phrase for phrase in self.gold.phrases if phrase.entity in entities]
        members |= {phrase.entity for phrase in self.gold.phrases if any(_is_inside(phrase, whole) for whole in wholes)}
        return all(members & self._named_as(part, pronoun) for part in parts)

    def outcomes(self) -> Iterator[tuple[int, int, str]]:
        """The sentence and token of each third-person pronoun, and which of the OUTCOMES it had."""
        found = {mention.referent.anchor[:2]: mention for mention in reversed(self.mentions.values())}
        for sentence, parse in enumerate(self.parses):
            for token, word in enumerate(parse.tokens):
                if word.pos in ("PRP", "PRP$") and word.word.lower() in _FORMS:
                    start = (parse.offset or 0) + word.start
                    yield sentence, token, self._outcome(found.get((sentence, (token,))), start, len(word.word))

    def _outcome(self, mention: Mention | None, start: int, length: int) -> str:
        entities = self.gold.entities_at(start, start + length)
        earlier = [phrase for phrase in self.gold.phrases if phrase.entity in entities and phrase.start < start]
        has_antecedent = any(entity in self.gold.parts for entity in entities) or any(
            self.gold.text[phrase.start : phrase.end].lower() not in (*_FORMS, "this", "that") for phrase in earlier
        )
        unlinked = "open" if has_antecedent else "rightly open"
        if mention is None or (mention.is_open and mention.antecedent is None):
            return unlinked
        first = self._first(mention.referent)
        if nominative(first.anchor) and self.mentions[first].is_open:
            return unlinked if entities & self.entities(first) else "wrong"
        return "right" if self._corefers(mention.referent, [first]) else "wrong"


def _is_inside(phrase: Phrase, whole: Phrase) -> bool:
    return whole.start <= phrase.start and phrase.end <= whole.end and phrase.entity != whole.entity


def fit(examples: Sequence[Example]) -> Ranker:
    """The weights that make the right alternatives likeliest, under a Gaussian prior."""
    names = sorted({feature for example in examples for features in example.features for feature in features})
    objective = Objective(examples, names)
    weights = minimize(objective, np.zeros(len(names) * len(COLUMNS)), jac=True, method="L-BFGS-B").x
    return Ranker(dict(zip(names, weights.reshape(len(names), -1).round(2).tolist(), strict=True)))


class Objective:
    """The negative log-likelihood of the examples with the prior's penalty, and its gradient."""

    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        places = {name: place * len(COLUMNS) for place, name in enumerate(names)}
        rows = [
            [places[feature] + COLUMNS.index(column) for feature in features for column in example.columns]
            for example in examples
            for features in example.features
        ]
        bounds = np.cumsum([0, *map(len, rows)])
        self.matrix = csr_array(
            (np.ones(bounds[-1]), np.concatenate(rows), bounds), (len(rows), len(names) * len(COLUMNS))
        )
        self.owner = np.repeat(np.arange(len(examples)), [len(example.features) for example in examples])
        self.is_right = np.concatenate([example.is_right for example in examples])
        self.weights = np.array([example.weight for example in examples])
        self.means = np.array([_EXPECTED.get((name, column), 0.0) for name in names for column in COLUMNS])
        self.penalties = np.tile([_PENALTIES[column != "any"] for column in COLUMNS], len(names))

    def __call__(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(self.matrix @ weights)
        every, right = np.bincount(self.owner, odds), np.bincount(self.owner, odds * self.is_right)
        slopes = self.weights[self.owner] * odds * (1 / every[self.owner] - self.is_right / right[self.owner])
        loss = self.weights @ np.log(every / right) + self.penalties @ (weights - self.means) ** 2
        return loss, self.matrix.T @ slopes + 2 * self.penalties * (weights - self.means)


def train(documents: Sequence[Parsed], ranker: Ranker, rounds: int = _ROUNDS) -> Ranker:
    for _ in range(rounds):
        ranker = fit([example for document in documents for example in Reading(document, ranker).examples])
    return ranker


def write(ranker: Ranker) -> None:
    rows = ("\t".join([name, *(f"{weight + 0.0:g}" for weight in weights)]) for name, weights in ranker.weights.items())
    (packaged("grammar") / WEIGHTS_FILE).write_text(
        _HEADER + "\n".join(["\t".join(["# feature", *COLUMNS]), *rows, ""]), "utf-8"
    )


def report(documents: Sequence[Parsed], ranker: Ranker) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for reading in (Reading(document, ranker) for document in documents if document[0].is_written):
        for sentence, token, outcome in reading.outcomes():
            person = NOMINATIVE[reading.parses[sentence].words[token].lower()]
            counts.update([("he, she" if person in ("he", "she") else person, outcome), ("all", outcome)])
    totals = {kind: sum(counts[kind, outcome] for outcome in OUTCOMES) for kind in ("he, she", "it", "they", "all")}
    rows = [
        [kind, total, *(f"{counts[kind, each] / total:.1%}" for each in OUTCOMES)] for kind, total in totals.items()
    ]
    print_table(["pronouns", "count", *OUTCOMES], rows)


def split(documents: Sequence[Parsed]) -> tuple[list[Parsed], list[Parsed]]:
    """The documents to fit to, and those to hold out."""
    return [document for place, document in enumerate(documents) if place % _HELD_OUT], list(documents[::_HELD_OUT])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="GUM in CoNLL-U, with its Entity annotation")
    parser.add_argument("--fit", action="store_true", help="fit the weights anew, and write them")
    options, pipeline = parser.parse_args(), ccgpipe.load()
    fitted, held_out = split([(gold, list(pipeline.parse_text(gold.text))) for gold in read_gum(options.files)])
    fitted += [(gold, list(pipeline.parse_text(gold.text))) for gold in read_examples()]
    ranker = train(fitted, Ranker({})) if options.fit else standard_ranker()
    if options.fit:
        write(ranker)
    report(held_out, ranker)


if __name__ == "__main__":
    run_tool(main)
