"""What the accurate model's scores, search options and number formats are each worth."""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ccgpipe.evaluation.systems import read_all, score_system
from ccgpipe.parsing.parser import Parser
from ccgpipe.parsing.settings import PRESETS, Search
from ccgpipe.pipeline.checks import search_settings
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pipeline import Pipeline
from ccgpipe.tagging.transformer.ensemble import SentenceScores
from ccgpipe.tagging.transformer.pieces import Pieces
from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
from ccgpipe.tagging.transformer.weights import TransformerWeights
from tools.figures.reporting import print_table

_LEFT_OUT = {"no head scores": ("head",), "no span scores": ("span",), "neither": ("head", "span")}
_SEARCHES: dict[str, dict[str, Any]] = {
    "first beta 0.1": {"betas": (0.1, 0.01, 0.001, 0.00001)},
    "first beta 0.001": {"betas": (0.001, 0.0001, 0.00001), "beam": 0.003},
}


class _Remembering(TransformerSupertagger):
    """A supertagger that runs its networks once on each batch, however often it is parsed."""

    def __init__(self, weights: TransformerWeights) -> None:
        super().__init__(weights)
        self._known: dict[str, list[SentenceScores]] = {}

    def _run(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        if (key := repr(sentences)) not in self._known:
            self._known[key] = super()._run(sentences)
        return self._known[key]


def rows(name: str, gold: Path) -> Iterator[Sequence[object]]:
    model, sentences = Model(name), read_all(gold)
    weights, parser = TransformerWeights.load(model.stages["super"].folder), model.parser

    def measure(**changes: Any) -> tuple[float | None, ...]:
        pipeline = Pipeline(model, Search(**search_settings(model.search_defaults) | changes), False, False)
        started = time.process_time()
        counts = score_system(sentences, pipeline, "tokens", "utf-8").all
        return counts.labelled.f1, counts.long_range_f1, counts.sentence_accuracy, time.process_time() - started

    model.supertagger = model.small_supertagger = _Remembering(weights)
    yield "as shipped, in integers", *measure()
    yield "… the search alone", *measure()
    for title, changes in _SEARCHES.items():
        yield title, *measure(**changes)
    for title, names in _LEFT_OUT.items():
        costs = parser.model.cost_weights._replace(**dict.fromkeys(names, 0.0))
        model.parser = Parser(replace(parser.model, cost_weights=costs))
        yield title, *measure()
    model.parser = parser
    both = TransformerSupertagger(weights)
    both._ensemble.least_doubt = 0  # type: ignore[attr-defined]
    model.supertagger = both
    yield "both networks on every sentence", *measure()
    for member in weights.members() if weights.small else ():
        model.supertagger = model.small_supertagger = _Remembering(member)
        yield f"the network of {member.architecture.layers} layers alone", *measure()
    yield "… with the search of `--preset fast`", *measure(**PRESETS["fast"])
    model.supertagger = TransformerSupertagger(weights, quantised=False)
    yield "in float32", *measure()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="derivations to score on")
    parser.add_argument("--model", default="accurate")
    arguments = parser.parse_args()
    headings = ("change", "labelled F1", "long-range F1", "wholly right", "CPU seconds")
    print_table(headings, rows(arguments.model, arguments.gold))


if __name__ == "__main__":
    main()
