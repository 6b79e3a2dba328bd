"""Training a transformer supertagger, and the parser that weighs its scores."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace

from ccgpipe.ccg.derivation import attachments
from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import TRANSFORMER_SEARCH, ParserTraining
from ccgpipe.result import Parse
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.storage.manifest import SMALL, Stage
from ccgpipe.support import cluster
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.second_task import DependencyExample
from ccgpipe.tagging.transformer.settings import KIND, TransformerTraining
from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
from ccgpipe.tagging.transformer.training import TreeExample, train_transformer
from ccgpipe.tagging.transformer.weights import TransformerWeights
from ccgpipe.training.recipes import mixed
from ccgpipe.training.stages import StageTrainer

HELD_OUT = 1500  # sentences, or a tenth of a smaller treebank


def tree_example(parse: Parse) -> TreeExample:
    """What the network learns of a derivation, with punctuation where the parser puts it."""
    heads, spans = attachments(reattach_marks(parse.tree, parse.grammar))
    return TreeExample(list(parse.words), list(parse.pos), [each.text for each in parse.categories], heads, spans)


def divide(gold: Sequence[Parse], holds_out: bool) -> tuple[Sequence[Parse], Sequence[Parse]]:
    """The sentences for the network, and those for the parser, whose charts must have the network's real errors."""
    gold = mixed(gold)
    count = min(HELD_OUT, len(gold) // 10) if holds_out else 0
    return gold[count:], gold[: count or HELD_OUT]


def both_stages(
    trainer: StageTrainer,
    epochs: Sequence[Sequence[Parse]],
    held_out: Sequence[Parse],
    gold: Sequence[Parse],
    settings: TransformerTraining,
    parser: ParserTraining,
) -> dict[str, Stage]:
    """The transformer learns from `epochs`, which has the sentences of each pass, and the parser from `held_out`."""
    stage = transformer_stage(trainer, fine_tuned(trainer, epochs, settings), epochs, settings)
    supertagger = TransformerSupertagger(TransformerWeights.load(stage.folder))
    return {"super": stage, "parser": parser_stage(trainer, supertagger, held_out, gold, parser)}


def adapted_stage(
    trainer: StageTrainer, gold: Sequence[Parse], settings: TransformerTraining, before: Stage, encoder: str | None
) -> Stage:
    """A model's transformer after more training. `encoder` is a folder to take its encoder from."""
    before.verify()
    base, epochs = TransformerWeights.load(before.folder), [gold] * settings.epochs
    settings = replace(settings, encoder=encoder or base.encoder.source, architecture=base.architecture)
    weights = fine_tuned(trainer, epochs, settings, base)
    if base.small:
        weights = weights._replace(small=fine_tuned(trainer, epochs, settings, base.small, name=SMALL))
    stage = transformer_stage(trainer, weights, epochs, settings)
    return replace(stage, data=before.data + stage.data, credits=before.credits + stage.credits)


def parser_stage(
    trainer: StageTrainer,
    supertagger: Supertagger,
    charted: Sequence[Parse],
    gold: Sequence[Parse],
    settings: ParserTraining,
) -> Stage:
    """The weights come from the charts of `charted`, and the seen rules from all of `gold`."""
    log.info("supertagger: scoring %s sentences for the parser", f"{len(charted):,}")
    scored = supertagger.score([parse.words for parse in charted], [None] * len(charted), min(settings.betas))
    stage = trainer.parser(charted, scored, settings, gold)
    return replace(stage, settings=stage.settings | {"search": TRANSFORMER_SEARCH})


def fine_tuned(
    trainer: StageTrainer,
    epochs: Sequence[Sequence[Parse]],
    settings: TransformerTraining,
    base: TransformerWeights | None = None,
    second: Sequence[Sequence[DependencyExample]] = (),
    name: str = KIND,
) -> TransformerWeights:
    """One network. `name` is that of its checkpoint."""
    if cluster.size() > 1:
        raise InputError("a transformer trains in one process, on all its cores; start it without mpiexec")
    started = time.monotonic()
    examples = {parse: tree_example(parse) for parse in {parse for epoch in epochs for parse in epoch}}
    passes = [[examples[parse] for parse in epoch] for epoch in epochs]
    weights = train_transformer(passes, settings, trainer.folder / f"{name}.pt", base, second)
    words = sum(len(parse.words) for parse in examples)
    log.info("supertagger: trained on %s words in %.0f s", f"{words:,}", time.monotonic() - started)
    return weights


def transformer_stage(
    trainer: StageTrainer, weights: TransformerWeights, epochs: Sequence[Sequence[Parse]], settings: TransformerTraining
) -> Stage:
    """Store the weights, with how they were learnt."""
    learnt = {parse for epoch in epochs for parse in epoch}
    stage = trainer.store("super", weights, sentences=len(learnt), words=sum(len(parse.words) for parse in learnt))
    stored = {"model": KIND, **asdict(settings), "encoder": weights.encoder._asdict()}
    if weights.small:
        stored[SMALL] = {"architecture": asdict(weights.small.architecture)}
    return replace(stage, settings=stored)
