"""The answer to a problem: its label, its formulas, and what its proof used."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ccgpipe.result import Parse
from ccgpipe.semantics.drs.formulas import Notation
from ccgpipe.semantics.drs.structure import Box, all_conditions, merge
from ccgpipe.semantics.inference.statements import Source, Statement

ENTAILMENT, CONTRADICTION, NEUTRAL = LABELS = ("entailment", "contradiction", "neutral")
NOT_PROVABLE = "not provable"
OUT_OF_TIME, INCONSISTENT, NO_ANALYSIS = OBSTACLES = ("out of time", "inconsistent premises", "no analysis")


class Word(NamedTuple):
    """A word of the problem. Sentences are counted from 0, through the premises and on into the hypothesis."""

    sentence: int
    token: int
    word: str


class Formula(NamedTuple):
    """A sentence or an axiom, with its formula and the problem's words that the formula comes from."""

    source: str
    text: str
    formula: str
    words: tuple[Word, ...] = ()


class Verdict(str):
    """A label, which as a string equals `entailment`, `contradiction` or `neutral`.

    `reason` says why it is neutral. `formulas` has each premise and the hypothesis. `proof` has the parts of the
    premises and the axioms that the proof used, or that are inconsistent.
    """

    reason: str | None
    formulas: tuple[Formula, ...]
    proof: tuple[Formula, ...]

    def __new__(
        cls, label: str, reason: str | None = None, formulas: Iterable[Formula] = (), proof: Iterable[Formula] = ()
    ) -> "Verdict":
        verdict = super().__new__(cls, label)
        verdict.reason, verdict.formulas, verdict.proof = reason, tuple(formulas), tuple(proof)
        return verdict

    @property
    def label(self) -> str:
        return str(self)

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        formulas = [{"source": one.source, "text": one.text, "formula": one.formula} for one in self.formulas]
        proof = [one._asdict() | {"words": [word._asdict() for word in one.words]} for one in self.proof]
        return {"label": self.label, "reason": self.reason, "formulas": formulas, "proof": proof}

    def explain(self) -> str:
        """The answer, and what it rests on, for reading."""
        claim = next((one.text for one in self.formulas if one.source == Source.HYPOTHESIS), "")
        heading = f"{self.label}{f' ({self.reason})' if self.reason else ''}: {claim}"
        steps = dict.fromkeys(f"  {one.source}: {one.text}" for one in self.proof)
        return "\n".join(" ".join(line.splitlines()) for line in [heading, *steps])


class Printer:
    """Writes one problem's formulas. A referent that is free in one has the same name in all."""

    def __init__(self, parses: Sequence[Parse]) -> None:
        self._parses, self._notation = parses, Notation()

    def formula(self, source: Source, text: str, box: Box) -> Formula:
        anchors = () if source is Source.KNOWLEDGE else [condition.anchor for condition in all_conditions(box)]
        places = sorted({(anchor.sentence, token) for anchor in anchors for token in anchor.tokens})
        words = tuple(Word(sentence, token, self._parses[sentence].words[token]) for sentence, token in places)
        return Formula(source.value, text, self._notation.formula(box), words)

    def proof(self, used: Iterable[Statement]) -> list[Formula]:
        """An entry for each axiom, and one for the parts of each premise."""
        parts: dict[tuple[Source, str, int], list[Box]] = {}
        for place, (source, text, box, _) in enumerate(used):
            if source is not Source.HYPOTHESIS:
                parts.setdefault((source, text, 0 if source is Source.PREMISE else place), []).append(box)
        return [self.formula(source, text, merge(boxes)) for (source, text, _), boxes in parts.items()]
