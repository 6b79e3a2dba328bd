"""Training each stage into a work folder. A stage that an earlier run finished there is not trained again."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ccgpipe.parsing.settings import JointWeights, ParserTraining
from ccgpipe.parsing.training.trainer import train_parser
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.storage.arrays import is_intact
from ccgpipe.storage.manifest import STAGE_NAMES, Stage
from ccgpipe.support import cluster
from ccgpipe.support.files import output_folder
from ccgpipe.support.progress import log
from ccgpipe.support.workers import ordered_map
from ccgpipe.tagging.features.lexicon import Lists
from ccgpipe.tagging.sentences import Example, Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.task import Options, Task
from ccgpipe.tagging.tasks import TASKS
from ccgpipe.tagging.training import tag_folds, train_tagger
from ccgpipe.text.splitter import Splitter
from ccgpipe.training.grammar import learn_grammar


@dataclass(frozen=True)
class TaggerJob:
    """A tagger to train."""

    task: Task
    examples: Sequence[Example]
    options: Options
    lists: Lists = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        # Predicates hold lambdas, so a worker that is spawned and not forked is sent a task's name.
        task = self.task.name if self.task == TASKS.get(self.task.name) else self.task
        return _job, (task, self.examples, self.options, self.lists)


def _job(task: Task | str, *details: Any) -> TaggerJob:
    return TaggerJob(TASKS[task] if isinstance(task, str) else task, *details)


class StageTrainer:
    """A trainer of stages into `folder`. Under MPI every rank makes the same calls, and they share the folder."""

    def __init__(self, folder: Path, jobs: int = 1, data: Iterable[str] = (), credits: Iterable[str] = ()) -> None:
        self.folder = folder
        self._jobs = jobs if cluster.size() == 1 else 1
        self._provenance: dict[str, Any] = {"data": list(data), "credits": list(credits)}

    def store(self, name: str, stage: Any, settings: Any = None, **training: Any) -> Stage:
        """Store a stage that is in memory."""
        folder = self.folder / name
        self._save(stage, folder)
        return self._describe(folder, settings, training)

    def splitter(self, texts: Iterable[str]) -> Stage:
        return self.store("splitter", Splitter.train(texts))

    def tagger(self, job: TaggerJob, folds: int = 0, beta: float | None = None) -> tuple[Stage, Tagging | None]:
        """The tagger and, with `folds`, tags for its own examples from taggers that have not seen them."""
        started = time.monotonic()
        digest = hashlib.sha256(
            repr((job.options, list(map(str, job.task.predicates)), job.examples, job.lists)).encode()
        )
        stem = f"{job.task.name}-{digest.hexdigest()[:16]}"
        plans = [
            (self.folder / stem, None),
            *((self.folder / f"{stem}-{n}of{folds}", (n, folds)) for n in range(folds)),
        ]
        waiting = [plan for plan in plans if not is_intact(plan[0] / f"{job.task.name}.npz")]
        self.folder.mkdir(parents=True, exist_ok=True)
        list(ordered_map(partial(self._train_tagger, job), cluster.gather(waiting)[0], self._jobs))
        words = sum(len(example.words) for example in job.examples)
        log.info(
            "%s: trained on %s words in %.0f s",
            STAGE_NAMES[job.task.name],
            f"{words:,}",
            time.monotonic() - started,
        )
        stage = self._describe(plans[0][0], job.options, {"sentences": len(job.examples), "words": words})
        taggers = [Tagger.load(folder, job.task) for folder, _ in plans[1:]]
        return stage, tag_folds(taggers, job.examples, beta) if folds else None

    def _train_tagger(self, job: TaggerJob, plan: tuple[Path, tuple[int, int] | None]) -> None:
        folder, fold = plan
        self._save(train_tagger(job.task, job.examples, job.options, job.lists, f"{folder}.npz", fold), folder)

    def parser(
        self,
        charted: Sequence[Parse],
        scored: ScoredBatch,
        settings: ParserTraining,
        gold: Sequence[Parse] = (),
        joint: JointWeights | None = None,
    ) -> Stage:
        """A parser, with weights from the charts of `charted`, and grammar and seen rules from `gold` if it is given.

        The grammar starts from the one that the derivations were read with.
        """
        grammar, has_chart = learn_grammar(charted[0].grammar, gold or charted), set(charted)
        steps, others = [parse.steps for parse in charted], [parse.steps for parse in gold if parse not in has_chart]
        model, report = train_parser(steps, scored, grammar, settings, self.folder, others)
        log.info(
            "parser: %s features, %d iterations, %.0f s",
            f"{report.features:,}",
            report.iterations,
            report.seconds,
        )
        figures = {name: value for name, value in asdict(report).items() if name != "seconds"}
        return self.store("parser", replace(model, joint=joint), settings, **figures)

    def _save(self, stage: Any, folder: Path) -> None:
        if cluster.is_leader():
            with output_folder(folder) as draft:
                stage.save(draft)
        cluster.gather(None)  # the others wait for the files

    def _describe(self, folder: Path, settings: Any, training: dict[str, Any]) -> Stage:
        stored = json.loads(json.dumps(asdict(settings), default=list)) if settings else {}
        return replace(Stage.from_folder(folder, **self._provenance), settings=stored, training=training)
