"""The tables of Curran (2004) on our treebank, and the parsing models and their settings side by side.

It uses the taggers that `tools.build_model` left in WORK, and trains parsers on a sample of the sentences.
"""

import argparse
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.evaluation.systems import read_all, score_system
from ccgpipe.parsing.settings import MODELS, ParserTraining
from ccgpipe.parsing.training.trainer import Charts, train_parser
from ccgpipe.pipeline.model import EMBEDDED, Model
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.storage.manifest import Stage, read_manifest, write_model
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.tagging.training import adapt_tagger
from ccgpipe.text.forms import model_forms
from ccgpipe.training.data import examples_of, read_derivations
from ccgpipe.training.recipes import Recipe, mixed, trained_taggers
from ccgpipe.training.stages import StageTrainer
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA
from tools.construction_bank import building as bank
from tools.open_data import raw_text
from tools.reporting import print_table

_CURRAN_2004 = {"betas": (0.075, 0.03, 0.01, 0.005, 0.001), "beam": 0.0, "relax": False}
_UNCONSTRAINED = {"normal_form": False, "seen_rules": False}
_STRATEGIES: dict[str, dict[str, Any]] = {
    "`narrow` schedule, no constraints": {
        **_CURRAN_2004,
        **_UNCONSTRAINED,
        "schedule": "narrow",
        "betas": (0.01, 0.03, 0.075),
    },
    "`narrow` schedule, constraints": {**_CURRAN_2004, "schedule": "narrow", "betas": (0.01, 0.03, 0.075)},
    "`widen` schedule, no constraints": _CURRAN_2004 | _UNCONSTRAINED,
    "`widen` schedule, constraints": _CURRAN_2004,
    "… and the beam": _CURRAN_2004 | {"beam": 0.05},
    "… and from beta 0.1": _CURRAN_2004 | {"beam": 0.05, "betas": (0.1, 0.075, 0.03, 0.01, 0.005, 0.001)},
    "… and the dictionary cutoffs 20, 20, 20, 20, 150": _CURRAN_2004 | {"beam": 0.05, "cutoffs": (20, 20, 20, 20, 150)},
    "the default, with no last attempt": {"relax": False},
    "the default": {},
    "`--decoder recall`": {"decoder": "recall"},
    "`--preset fast`": {"preset": "fast"},
    "`--preset exact`": {"preset": "exact"},
}
Rows = Iterator[Sequence[object]]


class Experiments:
    def __init__(self, work: Path, sentences: int) -> None:
        self.work, self.scratch = work, work / "tables"
        gold = mixed(read_derivations(work / "treebank" / f"{name}.train.auto" for name in (*TREE_CORPORA, bank.NAME)))
        _, pos, supertags = trained_taggers(StageTrainer(work), gold, Recipe())
        self.gold = gold[:: len(gold) // sentences]
        self.pos = pos[:: len(gold) // sentences]
        self.scored = _scored(self.gold, self.pos, supertags.probabilities()[:: len(gold) // sentences])
        self.dev = read_all(work / "treebank" / "masc.dev.auto")

    def space(self) -> Rows:
        steps = [parse.steps for parse in self.gold]
        for name, changes in (("none", _UNCONSTRAINED), ("Eisner's", {"seen_rules": False}), ("both", {})):
            for betas in ((0.01, 0.05, 0.1), (0.05, 0.1)):
                settings = replace(ParserTraining(betas=betas), **changes)  # type: ignore[arg-type]
                report = Charts(steps, self.scored, default_grammar(), settings, self.scratch).report()
                shutil.rmtree(self.scratch)
                usable = 100 * report.usable / len(steps)
                yield (
                    name,
                    " → ".join(map(str, betas)),
                    usable,
                    report.edges // report.usable,
                    report.chart_bytes / 1e6,
                )

    def strategies(self) -> Rows:
        for name, settings in _STRATEGIES.items():
            yield name, *self._measure(None, "tokens", **settings)
        yield "oracle supertags", *self._measure(None, "supertags")

    def models(self) -> Rows:
        for model in MODELS:
            folder, seconds = self._train(ParserTraining(model), self.scored)
            for decoder in ("viterbi", "recall"):
                yield model, decoder, seconds, *self._measure(folder, "tokens", decoder=decoder)

    def settings(self) -> Rows:
        default = ParserTraining()
        tagger, words = Model().tagger("super"), [parse.words for parse in self.gold]
        seen = tagger.tag(words, Tagging.from_strings(self.pos), beta=min(default.betas)).probabilities()
        variants = {
            "the default": default,
            "narrow betas (0.1)": replace(default, betas=(0.1, 0.5)),
            "no supertag feature": replace(default, supertag_feature=False),
            "its weight not doubled": replace(default, supertag_scale=1.0),
            "half the prior's width": replace(
                default, estimation=replace(default.estimation, sigma=0.5 * _sigma(default))
            ),
            "twice the prior's width": replace(
                default, estimation=replace(default.estimation, sigma=2 * _sigma(default))
            ),
        }
        for name, settings in variants.items():
            yield name, *self._measure(self._train(settings, self.scored)[0], "tokens")
        yield (
            "no jack-knifing",
            *self._measure(self._train(default, _scored(self.gold, self.pos, seen))[0], "tokens"),
        )

    def self_training(self) -> Rows:
        """Kummerfeld and others (2010): the supertagger carries on learning from the parser's own output."""
        pipeline = ccgpipe.load()
        parses = [parse for text in raw_text() for parse in pipeline.parse_text(text) if parse.status == "ok"]
        examples = examples_of((replace(p, words=model_forms(p.words)) for p in parses), "super")
        options = replace(SUPERTAGS.options, network=replace(SUPERTAGS.options.network, epochs=2))
        part = StageTrainer(self.scratch).store("super", adapt_tagger(Model().tagger("super"), examples, options))
        write_model(self.work / "trial", read_manifest(EMBEDDED) | {"super": part})
        shutil.rmtree(self.scratch)
        for name, model in (("as shipped", None), ("self-trained", self.work / "trial")):
            for preset in ("default", "fast"):
                yield name, preset, *self._measure(model, "tokens", preset=preset)

    def _train(self, settings: ParserTraining, scored: ScoredBatch) -> tuple[Path, float]:
        started = time.process_time()
        model, _ = train_parser([parse.steps for parse in self.gold], scored, default_grammar(), settings, self.scratch)
        seconds = time.process_time() - started
        shutil.rmtree(self.scratch)
        self.scratch.mkdir()
        model.save(self.scratch)
        write_model(self.work / "trial", read_manifest(EMBEDDED) | {"parser": Stage.from_folder(self.scratch)})
        shutil.rmtree(self.scratch)
        return self.work / "trial", seconds

    def _measure(self, model: Path | None, given: str, **settings: Any) -> tuple[float, float, float]:
        pipeline = ccgpipe.load(model, **settings)
        score_system(self.dev[:100], pipeline, given, "utf-8")
        started = time.process_time()
        counts = score_system(self.dev, pipeline, given, "utf-8").all
        return counts.labelled.f1, counts.coverage, time.process_time() - started


def _sigma(settings: ParserTraining) -> float:
    return float(settings.estimation.sigma or 1)


def _scored(gold: Sequence[Parse], pos: Sequence[Sequence[str]], likely: list[list[dict[str, float]]]) -> ScoredBatch:
    scores = [[{Category.parse(tag): p for tag, p in word.items()} for word in sentence] for sentence in likely]
    return batch_from_probabilities([parse.words for parse in gold], pos, scores)


def main() -> None:
    measured = ("labelled F1", "spanning", "seconds for dev")
    headings = {
        "space": ("constraints", "betas", "usable (%)", "edges a chart", "MB"),
        "strategies": ("strategy", *measured),
        "models": ("model", "decoder", "seconds to train", *measured),
        "self_training": ("supertagger", "preset", *measured),
        "settings": ("training", *measured),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=headings)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=4000, help="to train on")
    arguments = parser.parse_args()
    experiments = Experiments(arguments.work, arguments.sentences)
    print(f"{len(experiments.gold):,} training sentences")
    for name in arguments.tables:
        print_table(headings[name], getattr(experiments, name)())


if __name__ == "__main__":
    main()
