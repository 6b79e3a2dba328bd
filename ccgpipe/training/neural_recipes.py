"""Recipes for a joint or a transformer supertagger, and for the parser that weighs its scores.

torch is imported only once `NeuralRecipe.check` has found it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import TRANSFORMER_SEARCH, TRANSFORMER_TRAINING, ParserTraining
from ccgpipe.parsing.training.gold import canonical_steps, seen_rules
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.storage.manifest import SMALL, Stage
from ccgpipe.support import cluster
from ccgpipe.support.progress import log
from ccgpipe.tagging.joint import JointSupertagger
from ccgpipe.tagging.kinds import JOINT, kind_name
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.tagging.transformer.extra import require_torch
from ccgpipe.tagging.transformer.settings import KIND as TRANSFORMER
from ccgpipe.training.data import examples_of
from ccgpipe.training.neural.settings import (
    STUDENT_ADAPTING_TO_TREEBANK,
    STUDENT_FROM_TREEBANK,
    TRANSFORMER_ADAPTING,
    TransformerTraining,
)
from ccgpipe.training.neural.targets import shuffled_windows, treebank_shards
from ccgpipe.training.recipes import fitted_cutoff, mixed
from ccgpipe.training.stages import StageTrainer

if TYPE_CHECKING:
    from ccgpipe.tagging.transformer.weights import TransformerWeights

NEURAL_TAGGERS = (JOINT, TRANSFORMER)
JOINT_SEARCH = {"span_beta": 0.01}  # stored with the parser, as its model's defaults
_HELD_OUT = 1500  # sentences, or a tenth of a smaller treebank
_JOINT_EPOCHS, _ADAPTING_EPOCHS, _TAG_CUTOFF = 20, 4, 2
_FEWEST_STEPS = 10  # in an epoch of a joint network; a small treebank gets small batches


@dataclass(frozen=True)
class NeuralRecipe:
    """What a user has asked of a network. None is the default of its kind."""

    tagger: str
    adapts: bool = False
    epochs: int | None = None
    tag_cutoff: int | None = None
    encoder: str | None = None
    device: str | None = None
    holds_out: bool = True  # whether the parser's sentences are kept from the network
    parser: ParserTraining = TRANSFORMER_TRAINING

    def check(self, base: Model | None) -> None:
        """Refuse what cannot be done, before any work starts."""
        if cluster.size() > 1:
            raise InputError("this network trains in one process, on all its cores; start it without mpiexec")
        if self.tagger == JOINT and (self.encoder or self.device not in (None, "cpu")):
            raise InputError("a joint network has no encoder, and trains on the CPU")
        if self.adapts and not (base and base.kind.scores_structure and base.is_transformer == (self.tagger != JOINT)):
            example = "default" if self.tagger == JOINT else "accurate"
            raise InputError(f"adapting needs a model with a {self.tagger} supertagger, as in --model {example}")
        require_torch("training this network")


def train_neural(
    trainer: StageTrainer,
    stages: dict[str, Stage],
    gold: Sequence[Parse],
    recipe: NeuralRecipe,
    base: Model | None,
    is_whole: bool = True,
) -> None:
    """Put in `stages` the network of `base` after more training, or a new one with a parser that is fitted to it."""
    train = _joint_stage if recipe.tagger == JOINT else _transformer_stage
    if base and recipe.adapts:
        stages["super"] = train(trainer, gold, recipe, base).continuing(base.stages["super"])
        if "parser" in base.stages:
            stages["parser"] = _with_seen_rules(trainer, base, gold)
        return
    learnt, held_out = divide(gold, recipe.holds_out)
    stages["super"] = train(trainer, learnt, recipe, None)
    supertagger = _supertagger(stages["super"], recipe.device)
    search = JOINT_SEARCH if recipe.tagger == JOINT else TRANSFORMER_SEARCH
    stages["parser"] = parser_stage(trainer, supertagger, held_out, gold, recipe.parser, search)
    if recipe.tagger == TRANSFORMER:
        stages.pop("pos", None)  # the transformer has taken its place
    if is_whole:
        stages["splitter"] = trainer.splitter(parse.text for parse in gold)


def divide(gold: Sequence[Parse], holds_out: bool) -> tuple[Sequence[Parse], Sequence[Parse]]:
    """The sentences for the network, and those for the parser, whose charts must have the network's real errors."""
    gold = mixed(gold)
    count = min(_HELD_OUT, len(gold) // 10) if holds_out else 0
    return gold[count:], gold[: count or _HELD_OUT]


def parser_stage(
    trainer: StageTrainer,
    supertagger: Supertagger,
    charted: Sequence[Parse],
    gold: Sequence[Parse],
    settings: ParserTraining,
    search: dict[str, Any] = TRANSFORMER_SEARCH,
) -> Stage:
    """A parser whose weights come from the charts of `charted`, and whose seen rules come from all of `gold`."""
    log.info("supertagger: scoring %s sentences for the parser", f"{len(charted):,}")
    scored = supertagger.score([parse.words for parse in charted], [None] * len(charted), min(settings.betas))
    stage = trainer.parser(charted, scored, settings, gold)
    return replace(stage, settings=stage.settings | {"search": search})


def _with_seen_rules(trainer: StageTrainer, base: Model, gold: Sequence[Parse]) -> Stage:
    """A model's parser with the treebank's rule instances too, without which it would shun the new categories."""
    old = base.parser.model
    steps = filter(None, (canonical_steps(parse.steps, old.grammar) for parse in gold))
    seen = list(dict.fromkeys([*old.seen, *seen_rules(steps, old.grammar)]))
    stored = trainer.store("parser", replace(old, seen=seen))
    return replace(base.stages["parser"], folder=stored.folder, files=stored.files)


def _supertagger(stage: Stage, device: str | None) -> Supertagger:
    if kind_name(stage) == JOINT:
        return JointSupertagger(stage.folder, Tagger.load(stage.folder, SUPERTAGS))
    from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
    from ccgpipe.tagging.transformer.weights import TransformerWeights

    return TransformerSupertagger(TransformerWeights.load(stage.folder), device=device)


def _joint_stage(trainer: StageTrainer, gold: Sequence[Parse], recipe: NeuralRecipe, base: Model | None) -> Stage:
    from ccgpipe.training.joint.students import SIZES, new_student, stored_student
    from ccgpipe.training.joint.training import train_student

    examples = examples_of(gold, "super")
    words = Counter(word for example in examples for word in example.words)
    tags = Counter(tag for example in examples for tag in example.tags)
    cutoff = min(recipe.tag_cutoff or fitted_cutoff(_TAG_CUTOFF, examples), max(tags.values()))
    categories = [tag for tag, count in tags.most_common() if count >= cutoff]
    if base:
        student = stored_student(base, words, examples, categories, word_cutoff=1)
        settings, epochs = STUDENT_ADAPTING_TO_TREEBANK, _ADAPTING_EPOCHS
    else:
        student = new_student(words, examples, categories, SIZES, word_cutoff=1)
        settings, epochs = STUDENT_FROM_TREEBANK, _JOINT_EPOCHS
    settings = replace(settings, batch_words=min(settings.batch_words, 1 + words.total() // _FEWEST_STEPS))
    epochs = recipe.epochs or epochs
    windows = shuffled_windows(treebank_shards(gold, trainer.folder / "shards"), epochs)
    joint = train_student(student, windows, settings, trainer.folder / f"{JOINT}.pt")
    stage = trainer.store("super", joint, settings, sentences=len(gold), words=words.total())
    kind = kind_name(base.stages["super"]) if base else JOINT
    return replace(stage, settings={"model": kind, "epochs": epochs, "tag_cutoff": cutoff, **stage.settings})


def _transformer_stage(trainer: StageTrainer, gold: Sequence[Parse], recipe: NeuralRecipe, base: Model | None) -> Stage:
    from ccgpipe.tagging.transformer.weights import TransformerWeights
    from ccgpipe.training.transformer.training import train_transformer

    settings, before = TransformerTraining(), None
    if base:
        base.stages["super"].verify()
        before = TransformerWeights.load(base.stages["super"].folder)
        settings = replace(TRANSFORMER_ADAPTING, encoder=before.encoder.source, architecture=before.architecture)
    given = {name: value for name in ("encoder", "epochs", "tag_cutoff") if (value := getattr(recipe, name))}
    settings = replace(settings, **given)
    epochs, device = [gold] * settings.epochs, recipe.device
    weights = train_transformer(epochs, settings, trainer.folder / f"{TRANSFORMER}.pt", before, device=device)
    if before and before.small:
        small = train_transformer(epochs, settings, trainer.folder / f"{SMALL}.pt", before.small, device=device)
        weights = weights._replace(small=small)
    return stored_transformer(trainer, weights, gold, settings)


def stored_transformer(
    trainer: StageTrainer, weights: "TransformerWeights", gold: Sequence[Parse], settings: TransformerTraining
) -> Stage:
    """Store a transformer's weights, with how they were learnt."""
    stage = trainer.store("super", weights, sentences=len(gold), words=sum(len(parse.words) for parse in gold))
    stored = {"model": TRANSFORMER, **asdict(settings), "encoder": weights.encoder._asdict()}
    if weights.small:
        stored[SMALL] = {"architecture": asdict(weights.small.architecture)}
    return replace(stage, settings=stored)
