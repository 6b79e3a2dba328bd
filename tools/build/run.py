"""One step of the chain as it runs: its inputs, its output, and the record of how that was made."""

import hashlib
import json
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import MANIFEST, Stage, checksum, write_model
from ccgpipe.support.files import output_folder
from ccgpipe.support.progress import log
from ccgpipe.training.data import read_derivations
from ccgpipe.training.stages import StageTrainer
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.build.sizes import Sizes

RECORD = "build.json"  # in an output that is not a model; a model's manifest has the same


class Step(NamedTuple):
    """A step. Its output is a folder of its name in the work folder, where later steps look for it by default."""

    name: str
    build: Callable[["Run"], None]
    inputs: Sequence[str]  # earlier steps, or `text`
    corpora: Sequence[str] = ()
    options: Sequence[str] = ()  # those of `leave_out` and `shards` that it obeys


@dataclass
class Run:
    """A step with its paths and settings."""

    step: Step
    work: Path
    paths: Mapping[str, Path]  # of every input
    sizes: Sizes
    command: str
    encoder: str
    left_out: Sequence[Path] = ()
    jobs: int = 1

    @property
    def output(self) -> Path:
        return self.work / self.step.name

    @property
    def scratch(self) -> Path:
        """The folder for checkpoints and finished parts, from which a stopped step carries on."""
        return self.work / "scratch" / self.step.name

    def path(self, name: str) -> Path:
        assert name in self.step.inputs, "an input that a step does not declare would not be recorded"
        if not self.paths[name].is_dir():
            raise InputError(
                f"the step {self.step.name} needs this folder; make it, or give --{name}", self.paths[name]
            )
        if self.paths[name].resolve() == self.output.resolve():
            raise InputError(f"the step {self.step.name} would replace its own input; give a new --work", self.output)
        return self.paths[name]

    def model(self, name: str) -> Model:
        return self.model_at(self.path(name))

    def model_at(self, folder: Path) -> Model:
        return Model(folder, self.encoder if Path(self.encoder).is_dir() else None)

    def gold(self, corpora: Iterable[str]) -> dict[str, list[Parse]]:
        return {name: read_derivations([self.path("treebank") / f"{name}.train.auto"]) for name in corpora}

    def trainer(self, data: Iterable[str] = (), credits: Iterable[str] = ()) -> StageTrainer:
        return StageTrainer(self.scratch, self.jobs, data, credits)

    @cached_property
    def record(self) -> dict[str, Any]:
        """The commit, the command, and the checksum of each input, with how that was made."""
        inputs = {name: _described(self.path(name)) for name in self.step.inputs}
        corpora = {name: _digest(corpus_files(name)) for name in self.step.corpora}
        left_out = {"left out": _digest(self.left_out)} if self.left_out else {}
        return {"commit": _commit(), "command": self.command, "inputs": inputs | corpora | left_out}

    def write(self, stages: Mapping[str, Stage]) -> None:
        """Write the output as a model. The stages that this step made get its record."""
        made = {
            name: replace(stage, training=stage.training | {"build": self.record})
            for name, stage in stages.items()
            if stage.folder.is_relative_to(self.scratch)
        }
        write_model(self.output, {**stages, **made})

    @contextmanager
    def writing_files(self) -> Iterator[Path]:
        """An empty folder that becomes the output, with this step's record, once it is complete."""
        with output_folder(self.output) as folder:
            yield folder
            (folder / RECORD).write_text(json.dumps(self.record, indent=1), "utf-8")

    def complete(self) -> None:
        """Run the step, unless it has finished with the same inputs and settings."""
        done, state = self.scratch / "done", repr((self.record["inputs"], self.sizes, self.encoder))
        if self.output.is_dir() and done.is_file() and done.read_text("utf-8") == state:
            log.info("%s: done already", self.step.name)
            return
        log.info("%s: starting", self.step.name)
        self.scratch.mkdir(parents=True, exist_ok=True)
        done.unlink(missing_ok=True)
        self.step.build(self)
        done.write_text(state, "utf-8")


def _described(folder: Path) -> dict[str, Any]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name not in (MANIFEST, RECORD))
    made = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    return {"sha256": _digest(files), **made}


def _digest(files: Iterable[Path]) -> str:
    """The SHA-256 of the files' own checksums, a line each."""
    return hashlib.sha256("".join(f"{checksum(path)}\n" for path in files).encode()).hexdigest()


def _commit() -> str | None:
    """The checkout's commit, marked if a file has changed since. A copy without git has none."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None
