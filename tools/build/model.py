"""Build the default model's first stages from the open corpora in CCGPIPE_DATA. A stopped run resumes from WORK."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import ccgpipe
from ccgpipe.evaluation import score_tags
from ccgpipe.pipeline.model import EMBEDDED, Model
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import Stage, read_manifest, write_model
from ccgpipe.tagging.sentences import Batch, Example
from ccgpipe.tagging.span_tasks import CHUNKS, ENTITIES
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.task import Task
from ccgpipe.training.data import read_derivations
from ccgpipe.training.recipes import Recipe, whole_model, with_missing_pos
from ccgpipe.training.splitter import SplitterTraining
from ccgpipe.training.stages import StageTrainer, TaggerJob
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA, build_open_treebank
from tools.data import open_data, sentence_data
from tools.data.construction_bank import building as bank
from tools.figures.score_text import dev_scores

_CORPORA = (*TREE_CORPORA, bank.NAME)


def _trainer(arguments: argparse.Namespace, *corpora: str) -> StageTrainer:
    return StageTrainer(arguments.work, arguments.jobs, corpora, open_data.credits(corpora))


def _span_tagger(trainer: StageTrainer, task: Task, train: list[Example], dev: list[Example], model: Model) -> Stage:
    train, dev = (with_missing_pos(examples, model) for examples in (train, dev))
    stage, _ = trainer.tagger(TaggerJob(task, train, task.options))
    tagged = Tagger.load(stage.folder, task).tag(*Batch.of(dev)).sentences()
    return replace(stage, scores={"dev": score_tags([example.tags for example in dev], tagged, spans=True).summary()})


def _splitter(trainer: StageTrainer) -> Stage:
    settings = SplitterTraining()
    splitter, sentences = sentence_data.trained_splitter(sentence_data.ud_paragraphs(), settings)
    stage = trainer.store("splitter", splitter, settings, sentences=sentences)
    return replace(stage, scores={"UD EWT dev": {name: round(score, 2) for name, score in dev_scores(splitter)}})


def treebank_trainer(work: Path, jobs: int) -> tuple[StageTrainer, list[Parse]]:
    """A trainer that credits the treebank, and the training derivations. They are built in `work` if need be."""
    treebank = work / "treebank"
    if not treebank.is_dir():
        build_open_treebank(treebank)
    if not (treebank / f"{bank.NAME}.dev.auto").is_file():
        bank.write_bank(treebank)
    trainer = StageTrainer(work, jobs, _CORPORA, [*open_data.credits(TREE_CORPORA), bank.CREDIT])
    return trainer, read_derivations(treebank / f"{name}.train.auto" for name in _CORPORA)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=EMBEDDED)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", choices=["splitter"], help="rebuild this stage, and keep the output's others")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if arguments.only:
        splitter = _splitter(_trainer(arguments, *sentence_data.CORPORA))
        write_model(arguments.output, read_manifest(arguments.output) | {"splitter": splitter})
        logging.info("splitter: %s", splitter.scores)
        return
    treebank, (trainer, gold) = arguments.work / "treebank", treebank_trainer(arguments.work, arguments.jobs)
    stages = whole_model(trainer, gold, Recipe())
    stages["splitter"] = _splitter(_trainer(arguments, *sentence_data.CORPORA))
    write_model(arguments.output, stages)
    pipeline = ccgpipe.load(arguments.output)
    scores = {f"{name} dev": ccgpipe.evaluate(treebank / f"{name}.dev.auto", pipeline).summary() for name in _CORPORA}
    stages["parser"] = replace(stages["parser"], scores=scores)
    model = Model(arguments.output)
    chunks = (open_data.tree_examples(split, as_chunks=True) for split in ("train", "dev"))
    stages["chunk"] = _span_tagger(_trainer(arguments, "masc"), CHUNKS, next(chunks), next(chunks), model)
    stages["ner"] = _span_tagger(
        _trainer(arguments, *open_data.ENTITY_CORPORA), ENTITIES, *open_data.entity_splits(), model
    )
    write_model(arguments.output, stages)
    for name, stage in stages.items():
        logging.info("%s: %s", name, stage.scores)


if __name__ == "__main__":
    main()
