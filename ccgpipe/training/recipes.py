"""What is trained from what: a whole pipeline from derivations, or one stage beside an existing model."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import JointWeights, ParserTraining
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pipeline import load
from ccgpipe.pipeline.taggers import pos_tags
from ccgpipe.questions import QuestionClassifier, read_questions
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.storage.manifest import Stage
from ccgpipe.support.files import PathName
from ccgpipe.tagging.features.lexicon import Lists
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.kinds import JOINT, JOINT_AFTER_POS, kind_name
from ccgpipe.tagging.sentences import Batch, Example, Tagging, with_pos
from ccgpipe.tagging.tagger import POS_BETA, Tagger
from ccgpipe.tagging.task import Options
from ccgpipe.tagging.tasks import POS, SUPERTAGS, TASKS
from ccgpipe.tagging.training import adapt_tagger
from ccgpipe.training.data import examples_of
from ccgpipe.training.stages import StageTrainer, TaggerJob

_RUN = 100
_FEATURE_SHARE = 0.5  # of a parser's feature weights beside heads and spans, as tuned for the default model
# Gentle, because the layers for heads, spans and POS tags read the same vectors and do not learn along.
_JOINT_ADAPTING: dict[str, Any] = {"rate": 0.0005, "embedding_rate": 0.05, "dropout": 0.1, "predicate_dropout": 0.12}
_WORDS_PER_CUTOFF = 10_000


@dataclass(frozen=True)
class Recipe:
    """The settings of every stage."""

    pos: Options = POS.options
    supertagger: Options = SUPERTAGS.options
    parser: ParserTraining = field(default_factory=ParserTraining)
    folds: int = 2  # for jack-knifing; with 0, later stages see tags that are too good
    lists: Lists = field(default_factory=dict)
    fits_cutoff: bool = True  # lower a tag cutoff for a small treebank

    def __post_init__(self) -> None:
        if self.folds < 0 or self.folds == 1:
            raise InputError("jack-knifing needs 2 folds or more; 0 turns it off")

    def fitted(self, options: Options, examples: Sequence[Example]) -> Options:
        return replace(options, tag_cutoff=fitted_cutoff(options.tag_cutoff, examples)) if self.fits_cutoff else options


def fitted_cutoff(cutoff: int, examples: Sequence[Example]) -> int:
    """A tag cutoff, lowered for a small treebank."""
    return min(cutoff, max(1, sum(len(example.words) for example in examples) // _WORDS_PER_CUTOFF))


def whole_model(trainer: StageTrainer, gold: Sequence[Parse], recipe: Recipe) -> dict[str, Stage]:
    gold = mixed(gold)
    stages, pos, supertags = trained_taggers(trainer, gold, recipe)
    stages["splitter"] = trainer.splitter(parse.text for parse in gold)
    stages["parser"] = trainer.parser(gold, _scored(gold, pos, supertags), recipe.parser)
    return stages


def trained_taggers(
    trainer: StageTrainer, gold: Sequence[Parse], recipe: Recipe
) -> tuple[dict[str, Stage], list[Sequence[str]], Tagging]:
    """Both taggers, and the POS tags and supertags for the parser's training charts."""
    stages = {}
    beta = POS_BETA if recipe.supertagger.pos_distribution else None
    job = TaggerJob(POS, examples_of(gold, "pos"), recipe.pos, recipe.lists)
    stages["pos"], pos = trainer.tagger(job, recipe.folds, beta)
    examples = with_pos(examples_of(gold, "super"), pos) if pos else examples_of(gold, "super")
    job = TaggerJob(SUPERTAGS, examples, recipe.fitted(recipe.supertagger, examples), recipe.lists)
    stages["super"], supertags = trainer.tagger(job, recipe.folds, min(recipe.parser.betas))
    supertags = supertags or _supertag(Tagger.load(stages["super"].folder, SUPERTAGS), examples, recipe.parser)
    return stages, [example.pos or () for example in examples], supertags


def mixed(gold: Sequence[Parse]) -> list[Parse]:
    """Runs of sentences in a fixed random order, so that every fold has some of every genre."""
    runs = [gold[first : first + _RUN] for first in range(0, len(gold), _RUN)]
    random.Random(0).shuffle(runs)
    return [parse for run in runs for parse in run]


def parser_alone(trainer: StageTrainer, gold: Sequence[Parse], recipe: Recipe, base: Model) -> Stage:
    """A parser whose charts come from jack-knifed supertaggers, or with no folds from the base model's."""
    gold = mixed(gold)
    examples = examples_of(gold, "super")
    supertags = None
    if recipe.folds:
        job = TaggerJob(SUPERTAGS, examples, recipe.fitted(recipe.supertagger, examples), recipe.lists)
        supertags = trainer.tagger(job, recipe.folds, min(recipe.parser.betas))[1]
    supertags = supertags or _supertag(base.tagger("super"), examples, recipe.parser)
    scored = _scored(gold, [parse.pos for parse in gold], supertags)
    if not (base.kind.scores_structure and recipe.parser.supertag_feature and "parser" in base.stages):
        return trainer.parser(gold, scored, recipe.parser)
    old = base.parser.model  # these charts have no heads or spans, so its weights for them stay
    stage = trainer.parser(
        gold, scored, recipe.parser, joint=old.joint or JointWeights(old.cost_weights, _FEATURE_SHARE)
    )
    return replace(stage, settings=stage.settings | {"search": base.search_defaults})


def _scored(gold: Sequence[Parse], pos: Sequence[Sequence[str]], supertags: Tagging) -> ScoredBatch:
    assert supertags.distribution
    tagset = tuple(map(Category.parse, supertags.names))
    return ScoredBatch([parse.words for parse in gold], pos, tagset, supertags.distribution)


def _supertag(tagger: Tagger, examples: Sequence[Example], settings: ParserTraining) -> Tagging:
    return tagger.tag(*Batch.of(examples), min(settings.betas))


def tagger_alone(
    trainer: StageTrainer,
    name: str,
    examples: Sequence[Example],
    options: Options,
    recipe: Recipe,
    base: Model,
    adapts: bool,
) -> Stage:
    if adapts and name == "super" and base.kind.scores_structure:
        return _adapted_joint(trainer, examples, options, base)
    if name == "super" and "pos" not in base.stages:
        raise InputError("that supertagger needs a POS tagger, and this model has none; train `pos` first")
    examples = examples if name == "pos" else with_missing_pos(examples, base)
    if adapts:
        adapted = adapt_tagger(base.tagger(name), examples, options)
        return trainer.store(name, adapted, options, sentences=len(examples)).continuing(base.stages[name])
    return trainer.tagger(TaggerJob(TASKS[name], examples, recipe.fitted(options, examples), recipe.lists))[0]


def _adapted_joint(trainer: StageTrainer, examples: Sequence[Example], options: Options, base: Model) -> Stage:
    """A joint supertagger whose categories are adapted in numba. The layers for heads and spans stay."""
    before, old = base.stages["super"], base.tagger("super")
    options = replace(options, network=replace(options.network, **_JOINT_ADAPTING))
    untagged = [example._replace(pos=[""] * len(example.words)) for example in examples]  # as it will meet them
    new = adapt_tagger(old, untagged, options)
    joint = JointTagger.load(before.folder, old)._replace(tagger=new)
    stage = trainer.store("super", joint, options, sentences=len(examples))
    return replace(stage, settings=stage.settings | {"model": kind_name(before)}).continuing(before)


def following_pos(supertagger: Stage) -> Stage:
    """A supertagger's stage, for a model whose POS tagger is now the user's. A joint one would pass that over."""
    is_joint = kind_name(supertagger) == JOINT
    return replace(supertagger, settings=supertagger.settings | {"model": JOINT_AFTER_POS}) if is_joint else supertagger


def with_missing_pos(examples: Sequence[Example], model: Model) -> list[Example]:
    untagged = [example.words for example in examples if example.pos is None]
    tags = iter(pos_tags(model, untagged, [None] * len(untagged), None).sentences() if untagged else ())
    return [example if example.pos else example._replace(pos=next(tags)) for example in examples]


def question_classifier(
    trainer: StageTrainer, paths: Sequence[PathName], encoding: str, base: Model, estimation: dict[str, Any]
) -> Stage:
    questions = [question for path in paths for question in read_questions(path, encoding)]
    parses = load(base.source, encoder=base.encoder, device=base.device).pipe(
        question.sentence for question in questions
    )
    settings = replace(QuestionClassifier.ESTIMATOR, **estimation)
    classifier = QuestionClassifier.train(parses, [question.label for question in questions], settings)
    return trainer.store("questions", classifier, settings, questions=len(questions))
