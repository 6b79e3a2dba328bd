"""The steps that learn from gold data alone: the treebank, the splitter, a first model, chunks and entities."""

from dataclasses import replace
from itertools import chain

from ccgpipe.evaluation import score_tags
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import Stage
from ccgpipe.tagging.sentences import Batch, Example
from ccgpipe.tagging.span_tasks import CHUNKS, ENTITIES
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.task import Task
from ccgpipe.training.recipes import Recipe, whole_model, with_missing_pos
from ccgpipe.training.splitter import SplitterTraining
from ccgpipe.training.stages import StageTrainer, TaggerJob
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA, build_open_treebank
from tools.build.run import Run, Step
from tools.data import open_data, sentence_data
from tools.data.construction_bank import building as bank
from tools.figures.score_text import dev_scores

TREEBANKS = (*TREE_CORPORA, bank.NAME)


def build_treebank(run: Run) -> None:
    """Convert the open treebanks, and generate the construction bank."""
    with run.writing_files() as folder:
        build_open_treebank(folder)
        bank.write_bank(folder)


def treebank_trainer(run: Run) -> tuple[StageTrainer, list[Parse]]:
    """A trainer that credits the treebanks, and their training derivations."""
    trainer = run.trainer(TREEBANKS, [*open_data.credits(TREE_CORPORA), bank.CREDIT])
    return trainer, list(chain.from_iterable(run.gold(TREEBANKS).values()))


def _trainer(run: Run, *corpora: str) -> StageTrainer:
    return run.trainer(corpora, open_data.credits(corpora))


def build_splitter(run: Run) -> None:
    settings = SplitterTraining()
    splitter, sentences = sentence_data.trained_splitter(sentence_data.ud_paragraphs(), settings)
    stage = _trainer(run, *sentence_data.CORPORA).store("splitter", splitter, settings, sentences=sentences)
    scores = {"UD EWT dev": {name: round(score, 2) for name, score in dev_scores(splitter)}}
    run.write({"splitter": replace(stage, scores=scores)})


def build_base(run: Run) -> None:
    """Train a POS tagger, a supertagger and a parser on the treebanks alone."""
    stages = whole_model(*treebank_trainer(run), Recipe())
    run.write({name: stage for name, stage in stages.items() if name != "splitter"})


def _span_tagger(trainer: StageTrainer, task: Task, train: list[Example], dev: list[Example], model: Model) -> Stage:
    train, dev = (with_missing_pos(examples, model) for examples in (train, dev))
    stage, _ = trainer.tagger(TaggerJob(task, train, task.options))
    tagged = Tagger.load(stage.folder, task).tag(*Batch.of(dev)).sentences()
    return replace(stage, scores={"dev": score_tags([example.tags for example in dev], tagged, spans=True).summary()})


def build_span_taggers(run: Run) -> None:
    """Train the chunker and the entity tagger on the POS tags that the default model will give them."""
    model, (train, dev) = run.model("refined"), (open_data.tree_examples(part, True) for part in ("train", "dev"))
    chunk = _span_tagger(_trainer(run, "masc"), CHUNKS, train, dev, model)
    ner = _span_tagger(_trainer(run, *open_data.ENTITY_CORPORA), ENTITIES, *open_data.entity_splits(), model)
    run.write({"chunk": chunk, "ner": ner})


TREEBANK = Step("treebank", build_treebank, (), TREE_CORPORA)
SPLITTER = Step("splitter", build_splitter, (), sentence_data.CORPORA)
BASE = Step("base", build_base, ("treebank",))
SPANS = Step("spans", build_span_taggers, ("refined",), ("masc", *open_data.ENTITY_CORPORA))
