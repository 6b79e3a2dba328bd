"""Training from Python, and what every training run does before and after its stages."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import TRANSFORMER_TRAINING, ParserTraining
from ccgpipe.pipeline.model import Model
from ccgpipe.storage.manifest import MANIFEST, Stage, check_replaceable, read_manifest, write_model
from ccgpipe.support import cluster
from ccgpipe.support.files import ENCODING, PathName, check_path, path_list
from ccgpipe.support.progress import log
from ccgpipe.tagging.task import MODELS
from ccgpipe.training.data import read_derivations
from ccgpipe.training.grammar import chosen_grammar
from ccgpipe.training.neural_recipes import NEURAL_TAGGERS, NeuralRecipe, train_neural
from ccgpipe.training.recipes import Recipe, whole_model
from ccgpipe.training.stages import StageTrainer

_MARKER, _LOCK = "ccgpipe-training", "lock"


def train(
    derivations: PathName | Iterable[PathName],
    output: PathName,
    *,
    parser_model: str = "normal-form",
    folds: int = 2,
    jobs: int = 1,
    encoding: str = ENCODING,
    grammar: PathName | None = None,
    tagger: str = "recurrent",
    adapt: bool = False,
    model: PathName | None = None,
    epochs: int | None = None,
    encoder: PathName | None = None,
    device: str | None = None,
) -> None:
    """Train a whole model from AUTO files, and write it to the folder `output`. `grammar` is a folder of rule files.

    `tagger` is the kind of supertagger: maxent, crf, recurrent, joint or transformer. With `adapt`, a joint or a
    transformer one carries on from that of `model`, whose other stages stay. The options are those of `ccgpipe train`.
    """
    paths = path_list(derivations)
    check_path(output, "a folder for the model")
    check_path("" if encoder is None else encoder, "an encoder")
    if tagger not in (*MODELS, *NEURAL_TAGGERS):
        raise InputError(f"unknown tagger {tagger!r:.40}; choose from {', '.join((*MODELS, *NEURAL_TAGGERS))}")
    if epochs is not None and not (isinstance(epochs, int) and epochs > 0):
        raise InputError("epochs must be a whole number above 0")
    base, recipe = base_model(model, output, adapt), Recipe(parser=ParserTraining(parser_model), folds=folds)
    neural = None
    if tagger in NEURAL_TAGGERS:
        parser, source = replace(TRANSFORMER_TRAINING, model=parser_model), os.fspath(encoder or "")
        neural = NeuralRecipe(tagger, adapt, epochs, None, source, device, folds > 0, parser)
        neural.check(base)
    elif adapt or encoder:
        raise InputError("adapt goes with tagger='joint' or 'transformer', and encoder with the latter")
    else:
        network = replace(recipe.supertagger.network, epochs=epochs or recipe.supertagger.network.epochs)
        recipe = replace(recipe, supertagger=replace(recipe.supertagger, model=tagger, network=network))
    with training_run(output, jobs, paths, base=base, prefers_base=model is not None) as (trainer, stages):
        gold = read_derivations(paths, encoding, chosen_grammar(grammar))
        if neural:
            train_neural(trainer, stages, gold, neural, base)
        else:
            stages.update(whole_model(trainer, gold, recipe))


def base_model(
    model: PathName | None, output: PathName, is_needed: bool, encoder: str | None = None, device: str | None = None
) -> Model | None:
    """The model whose other stages are kept. If one is needed and none is named, the output's or else the default."""
    source = model or (output if is_needed and (Path(output) / MANIFEST).exists() else None)
    return Model(source, encoder, device=device) if source or is_needed else None


@contextmanager
def training_run(
    output: PathName,
    jobs: int,
    paths: Iterable[PathName],
    credits: Iterable[str] = (),
    base: Model | None = None,
    prefers_base: bool = True,
) -> Iterator[tuple[StageTrainer, dict[str, Stage]]]:
    """A trainer, and the stages that are written as a model once the caller has added to them.

    They start as those of `base` or of the output. The output's are read once the run has it to itself, so that none
    that another run wrote is lost. After a failure, OUTPUT.work is left to resume from.
    """
    if jobs < 1:
        raise InputError("training needs 1 job or more")
    with cluster.job():
        check_replaceable(output)
        target = Path(output).resolve()
        work = target.with_name(f"{target.name}.work")
        with _claimed(work) if cluster.is_leader() else nullcontext():
            cluster.gather(None)  # no rank touches the folder before it is this run's
            keeps_output = (target / MANIFEST).exists() and not (base and prefers_base)
            stages = read_manifest(target) if keeps_output else dict(base.stages if base else {})
            yield StageTrainer(work, jobs, [Path(path).name for path in paths], credits), stages
            cluster.gather(None)
            if cluster.is_leader():
                write_model(output, stages)
                for path in _contents(work):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
                log.info("wrote the model to %s", output)


@contextmanager
def _claimed(work: Path) -> Iterator[None]:
    """Keep other runs out of the work folder, and remove it afterwards if there is nothing to resume from.

    The system frees the lock of a run that is killed.
    """
    if work.exists() and not (work / _MARKER).exists() and (not work.is_dir() or any(work.iterdir())):
        raise InputError("training needs this name for its work folder; move it, or name another output", work)
    work.mkdir(parents=True, exist_ok=True)
    (work / _MARKER).touch()
    lock = filelock.FileLock(work / _LOCK)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise InputError("another training is using this folder; wait for it, or name another output", work) from None
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:  # a failed write, as on a full disk, does not say where
            error.filename = str(work)
        raise
    finally:
        with suppress(OSError):
            if not _contents(work):
                if os.name == "nt":  # Windows cannot delete a file that is open
                    lock.release()
                for name in (_LOCK, _MARKER):
                    (work / name).unlink(missing_ok=True)
                work.rmdir()
        lock.release()


def _contents(work: Path) -> list[Path]:
    return [path for path in work.iterdir() if path.name not in (_MARKER, _LOCK)]
