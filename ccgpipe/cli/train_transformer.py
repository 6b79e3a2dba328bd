"""What `ccgpipe train` does when the supertagger is a transformer."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import ParserTraining
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import Stage
from ccgpipe.tagging.transformer.extra import require_extra
from ccgpipe.tagging.transformer.settings import ADAPTING_RATE, KIND, TransformerTraining
from ccgpipe.training.stages import StageTrainer

_OTHER_TAGGERS_OPTIONS = ("history", "pos_distribution", "conjunctions", "raw_text", "gazetteer")


def check(arguments: argparse.Namespace, stage: str | None, base: Model | None) -> None:
    """Refuse what cannot be done before any work starts."""
    if stage not in (None, "super", "parser"):
        raise InputError("a transformer is the supertagger and the POS tagger at once: train `super`, or a whole model")
    if arguments.tagger not in (None, KIND):
        raise InputError("this model's parser is fitted to its transformer; for another tagger, train a whole model")
    if (arguments.adapt or stage == "parser") and not (base and base.is_transformer):
        raise InputError("this needs a model whose supertagger is a transformer, as in --model accurate")
    for name in _OTHER_TAGGERS_OPTIONS:
        if getattr(arguments, name) not in (None, []):
            raise InputError(f"--{name.replace('_', '-')} is not for a transformer")
    require_extra()


def trained_stages(
    arguments: argparse.Namespace,
    stage: str | None,
    trainer: StageTrainer,
    gold: Sequence[Parse],
    parser: ParserTraining,
    base: Model | None,
) -> dict[str, Stage]:
    """A new transformer comes with its parser, whose weights are fitted to its scores."""
    from ccgpipe.training import transformer

    given = {name: getattr(arguments, name) for name in ("encoder", "epochs", "tag_cutoff")}
    settings = TransformerTraining(**{name: value for name, value in given.items() if value})
    if base and arguments.adapt:
        settings = replace(settings, rate=ADAPTING_RATE)
        return {"super": transformer.adapted_stage(trainer, gold, settings, base.stages["super"], arguments.encoder)}
    if base and stage == "parser":
        return {"parser": transformer.parser_stage(trainer, base.supertagger, gold, gold, parser)}
    learnt, held_out = transformer.divide(gold, holds_out=arguments.folds > 0)
    return transformer.both_stages(trainer, [learnt] * settings.epochs, held_out, gold, settings, parser)
