"""The tables of Curran (2004) on our treebank, and the parsing models and their settings side by side.

The strategies are the classic model's. The other tables train the same system on MASC alone. A stopped run resumes
from the taggers and parsers that it left in WORK.
"""

import argparse
import multiprocessing
import resource
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.evaluation.systems import read_all, score_system
from ccgpipe.parsing.settings import MODELS, ParserTraining
from ccgpipe.parsing.training.trainer import Charts
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.storage.manifest import read_manifest, write_model
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.tagging.training import adapt_tagger
from ccgpipe.text.forms import model_forms
from ccgpipe.text.reading import sentences_in
from ccgpipe.training.data import examples_of, read_derivations
from ccgpipe.training.recipes import Recipe, mixed, trained_taggers
from ccgpipe.training.stages import StageTrainer
from tools.data.open_data import raw_text
from tools.figures.reporting import print_table

_MAXENT = replace(SUPERTAGS.options, model="maxent")
_CURRAN_2004 = {"betas": (0.075, 0.03, 0.01, 0.005, 0.001), "beam": 0.0, "relax": False}
_UNCONSTRAINED: dict[str, Any] = {"normal_form": False, "seen_rules": False}
_NARROW = _CURRAN_2004 | {"schedule": "narrow", "betas": (0.01, 0.03, 0.075)}
_STRATEGIES: dict[str, dict[str, Any]] = {
    "`narrow` schedule, no constraints": _NARROW | _UNCONSTRAINED,
    "`narrow` schedule, constraints": _NARROW,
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
_WARM_UP = 100  # sentences, so that no time includes compiling or loading
Rows = Iterator[Sequence[object]]


class TrainingSet:
    """MASC's training derivations, the taggers that they train, and their jack-knifed tags."""

    def __init__(self, treebank: Path, work: Path) -> None:
        self.work = work
        self.gold = mixed(read_derivations([treebank / "masc.train.auto"]))
        recipe = Recipe(supertagger=_MAXENT)
        self.taggers, self._pos, self._supertags = trained_taggers(StageTrainer(work), self.gold, recipe)

    def whole(self) -> tuple[list[Parse], ScoredBatch]:
        assert self._supertags.distribution
        words, tagset = [parse.words for parse in self.gold], tuple(map(Category.parse, self._supertags.names))
        return self.gold, ScoredBatch(words, self._pos, tagset, self._supertags.distribution)

    def sample(self, sentences: int, is_jack_knifed: bool = True) -> tuple[list[Parse], ScoredBatch]:
        """At least so many sentences, evenly spaced, with their supertags."""
        step = max(len(self.gold) // sentences, 1)
        gold, pos = self.gold[::step], self._pos[::step]
        words = [parse.words for parse in gold]
        if is_jack_knifed:
            likely = self._supertags.probabilities()[::step]
        else:
            tagger = Tagger.load(self.taggers["super"].folder, SUPERTAGS)
            likely = tagger.tag(words, Tagging.from_strings(pos), beta=min(ParserTraining().betas)).probabilities()
        scores = [[{Category.parse(tag): p for tag, p in word.items()} for word in sentence] for sentence in likely]
        return gold, batch_from_probabilities(words, pos, scores)

    def train(self, folder: Path, settings: ParserTraining, gold: Sequence[Parse], scored: ScoredBatch) -> None:
        """Write a model with a new parser, whose stage also records the CPU time and this process's peak memory."""
        scratch = self.work / "charts"
        shutil.rmtree(scratch, ignore_errors=True)  # charts that a stopped run left would shorten the time
        started = time.process_time()
        parser = StageTrainer(scratch).parser(gold, scored, settings)
        cost = {
            "cpu_seconds": time.process_time() - started,
            "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }
        write_model(folder, self.taggers | {"parser": replace(parser, training=parser.training | cost)})
        shutil.rmtree(scratch)


def _train_whole(treebank: Path, work: Path, model: str) -> None:
    data, settings = TrainingSet(treebank, work), ParserTraining(model)
    data.train(work / model, settings, *data.whole())


def _warm_up(treebank: Path, work: Path) -> None:
    data = TrainingSet(treebank, work)
    data.train(work / "warm-up", ParserTraining("hybrid"), *data.sample(_WARM_UP))


class Experiments:
    """The tables, with a method for each that gives its rows."""

    def __init__(self, treebank: Path, work: Path, sentences: int) -> None:
        self.treebank, self.work, self.sentences = treebank, work, sentences
        self.dev = read_all(treebank / "masc.dev.auto")

    @cached_property
    def data(self) -> TrainingSet:
        return TrainingSet(self.treebank, self.work)

    def strategies(self) -> Rows:
        for name, settings in _STRATEGIES.items():
            yield name, *self._measure("classic", **settings)
        yield "oracle supertags", *self._measure("classic", "supertags")

    def models(self) -> Rows:
        for model in MODELS:
            folder = self._whole_model(model)
            run = read_manifest(folder)["parser"].training
            sizes = run["usable"], run["features"], run["chart_bytes"] / 1e6, run["iterations"]
            scores = (figure for name in ("viterbi", "recall") for figure in self._measure(folder, decoder=name))
            yield model, *sizes, run["cpu_seconds"], run["megabytes"], *scores

    def settings(self) -> Rows:
        default = ParserTraining()
        sigma = default.estimation.sigma or 1
        variants = {
            "the default": default,
            "narrow betas (0.1)": replace(default, betas=(0.1, 0.5)),
            "no supertag feature": replace(default, supertag_feature=False),
            "its weight not doubled": replace(default, supertag_scale=1.0),
            "half the prior's width": replace(default, estimation=replace(default.estimation, sigma=sigma / 2)),
            "twice the prior's width": replace(default, estimation=replace(default.estimation, sigma=2 * sigma)),
            "no jack-knifing": default,
        }
        for name, settings in variants.items():
            folder = self.work / f"{name}, {self.sentences}"
            if not folder.is_dir():
                self.data.train(folder, settings, *self.data.sample(self.sentences, name != "no jack-knifing"))
            yield name, *self._measure(folder)

    def self_training(self) -> Rows:
        """The result of Kummerfeld and others' method (2010): the supertagger learns from the parser's own output."""
        base, adapted = self._whole_model("normal-form"), self.work / "self-trained"
        if not adapted.is_dir():
            pipeline, splitter = ccgpipe.load(base), Model().splitter
            sentences = (sentence for text in raw_text() for sentence in sentences_in(text, splitter=splitter))
            parses = (parse for parse in pipeline.pipe(sentences) if parse.status == "ok")
            examples = examples_of((replace(parse, words=model_forms(parse.words)) for parse in parses), "super")
            tagger = adapt_tagger(Model(base).tagger("super"), examples, _MAXENT)
            stage = StageTrainer(self.work).store("super", tagger, _MAXENT)
            write_model(adapted, read_manifest(base) | {"super": stage})
        for name, model in (("from the treebank", base), ("self-trained", adapted)):
            for preset in ("default", "fast"):
                yield name, preset, *self._measure(model, preset=preset)

    def space(self) -> Rows:
        gold, scored = self.data.sample(self.sentences)
        steps, scratch = [parse.steps for parse in gold], self.work / "charts"
        for name, changes in (("none", _UNCONSTRAINED), ("Eisner's", {"seen_rules": False}), ("both", {})):
            for betas in ((0.01, 0.05, 0.1), (0.05, 0.1)):
                settings = replace(ParserTraining(betas=betas), **changes)
                report = Charts(steps, scored, default_grammar(), settings, scratch).report()
                shutil.rmtree(scratch)
                sizes = report.edges // report.usable, report.chart_bytes / 1e6
                yield name, " → ".join(map(str, betas)), len(steps), 100 * report.usable / len(steps), *sizes

    def _whole_model(self, model: str) -> Path:
        """The folder of a model trained on every sentence, in a process of its own so that the peak memory is its."""
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            if not (self.work / "warm-up").is_dir():
                pool.submit(_warm_up, self.treebank, self.work).result()
            if not (self.work / model).is_dir():
                pool.submit(_train_whole, self.treebank, self.work, model).result()
        return self.work / model

    def _measure(self, model: Path | str, given: str = "tokens", **settings: Any) -> tuple[float, float, float]:
        """Labelled F1, the share of spanning analyses and CPU seconds, on MASC dev."""
        pipeline = ccgpipe.load(model, **settings)
        score_system(self.dev[:_WARM_UP], pipeline, given, "utf-8")
        started = time.process_time()
        counts = score_system(self.dev, pipeline, given, "utf-8").all
        return counts.labelled.f1, counts.coverage, time.process_time() - started


def main() -> None:
    measured = ("labelled F1", "spanning", "CPU seconds")
    training = ("usable sentences", "features", "charts, MB", "iterations", "CPU seconds to train", "peak MB")
    by_decoder = (f"{heading}, `{name}`" for name in ("viterbi", "recall") for heading in measured)
    headings = {
        "models": ("model", *training, *by_decoder),
        "strategies": ("strategy", *measured),
        "settings": ("training", *measured),
        "self_training": ("supertagger", "preset", *measured),
        "space": ("constraints", "betas", "sentences", "usable (%)", "edges a chart", "MB"),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=headings)
    parser.add_argument("--treebank", type=Path, required=True, help="what `ccgpipe corpora build` wrote")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=2000, help="to train on, for `settings` and `space`")
    arguments = parser.parse_args()
    experiments = Experiments(arguments.treebank, arguments.work, arguments.sentences)
    for name in headings:  # in this order: a new process inherits its parent's peak memory
        if name in arguments.tables:
            print_table(headings[name], getattr(experiments, name)())


if __name__ == "__main__":
    main()
