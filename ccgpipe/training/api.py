"""Training from Python, and what every training run does before and after its stages."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import ParserTraining
from ccgpipe.storage.manifest import MANIFEST, Stage, check_replaceable, read_manifest, write_model
from ccgpipe.support import cluster
from ccgpipe.support.files import ENCODING, PathName, check_path, path_list
from ccgpipe.support.progress import log
from ccgpipe.training.data import read_derivations
from ccgpipe.training.grammar import chosen_grammar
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
) -> None:
    """Train a whole model from AUTO files, and write it to the folder `output`. `grammar` is a folder of rule files."""
    paths = path_list(derivations)
    check_path(output, "a folder for the model")
    recipe = replace(Recipe(), parser=ParserTraining(parser_model), folds=folds)
    with training_run(output, jobs, paths) as (trainer, stages):
        stages.update(whole_model(trainer, read_derivations(paths, encoding, chosen_grammar(grammar)), recipe))


@contextmanager
def training_run(
    output: PathName,
    jobs: int,
    paths: Iterable[PathName],
    credits: Iterable[str] = (),
    kept: Mapping[str, Stage] | None = None,
) -> Iterator[tuple[StageTrainer, dict[str, Stage]]]:
    """The stages that the caller adds are written as a model, beside those kept: by default the output's own.

    After a failure, OUTPUT.work is left to resume from.
    """
    if jobs < 1:
        raise InputError("training needs 1 job or more")
    with cluster.job():
        check_replaceable(output)
        target = Path(output).resolve()
        work = target.with_name(f"{target.name}.work")
        with _claimed(work) if cluster.is_leader() else nullcontext():
            cluster.gather(None)  # no rank touches the folder before it is this run's
            stages = dict(kept or (read_manifest(target) if (target / MANIFEST).exists() else {}))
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
