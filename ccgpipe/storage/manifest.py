"""A model folder on disk: a subfolder for each stage, and a manifest that describes and checks them."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ccgpipe.errors import InputError, ModelError
from ccgpipe.support.files import PathName, output_folder

FORMAT = "ccgpipe model"
VERSION = 1
MANIFEST = "manifest.json"
EMBEDDED = Path(__file__).parents[1] / "models" / "en"  # the default model
SMALL = "small"  # the folder of a second, quicker network, inside the supertagger's
STAGE_NAMES = {
    "splitter": "sentence splitter",
    "pos": "POS tagger",
    "super": "supertagger",
    "parser": "parser",
    "chunk": "chunker",
    "ner": "entity tagger",
    "questions": "question classifier",
    "ud": "Universal Dependencies converter",
}
_LITTER = ".DS_Store"


@dataclass(frozen=True)
class Stage:
    """One stage of a model. All but its folder is stored in the manifest."""

    folder: Path
    files: dict[str, str]  # the SHA-256 of each
    settings: dict[str, Any] = field(default_factory=dict)
    data: list[str] = field(default_factory=list)  # what it learnt from
    credits: list[str] = field(default_factory=list)
    training: dict[str, Any] = field(default_factory=dict)  # what the run counted
    scores: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def from_folder(folder: Path, **details: Any) -> "Stage":
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return Stage(folder, {path.relative_to(folder).as_posix(): checksum(path) for path in paths}, **details)

    def verify(self) -> None:
        for name, expected in self.files.items():
            path = self.folder / name
            if not path.is_file():
                raise ModelError(f"{path}: this file of the model is missing")
            if checksum(path) != expected and _checksum_with_plain_endings(path) != expected:
                raise ModelError(f"{path}: this file of the model has been cut short or altered")

    def continuing(self, earlier: "Stage") -> "Stage":
        """This stage, with the data and credits of the one that it was trained from."""
        return replace(self, data=earlier.data + self.data, credits=list(dict.fromkeys(earlier.credits + self.credits)))

    def entry(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "folder"}


def checksum(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksum_with_plain_endings(path: Path) -> str | None:
    """The checksum of a text file with LF endings. Git for Windows gives CRLF to a model in a user's repository."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() if path.suffix == ".txt" else None


def read_manifest(folder: Path) -> dict[str, Stage]:
    """The stages of a model. Those of a later release, which this one cannot use, are left out."""
    path = folder / MANIFEST
    if not folder.is_dir():
        raise ModelError(f"{folder}: {'a model is a folder' if folder.exists() else 'no such model folder'}")
    if not path.is_file():
        raise ModelError(f"{folder}: this is not a ccgpipe model; it has no {MANIFEST}")
    try:
        manifest = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{path}: the manifest is damaged ({error})") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError(f"{path}: this is not the manifest of a ccgpipe model")
    version, entries = manifest.get("version"), manifest.get("parts")
    if isinstance(version, int) and version > VERSION:
        raise ModelError(
            f"{folder}: the model has format version {version}, and this ccgpipe reads up to {VERSION}; upgrade ccgpipe"
        )
    if version != VERSION or not isinstance(entries, dict):
        raise ModelError(f"{path}: the manifest is damaged (it needs a version and parts)")
    return {name: _read_stage(folder / name, entries[name]) for name in STAGE_NAMES if name in entries}


def _read_stage(folder: Path, entry: Any) -> Stage:
    blank = Stage(folder, {})
    kinds = {name: type(value) for name, value in blank.entry().items()}
    is_whole = isinstance(entry, dict) and all(isinstance(entry.get(key), kinds[key]) for key in kinds)
    if not (is_whole and entry["files"] and all(map(_stays_inside, entry["files"]))):
        raise ModelError(f"{folder.parent / MANIFEST}: the manifest is damaged (see its part {folder.name!r})")
    return replace(blank, **{key: entry[key] for key in kinds})


def _stays_inside(name: str) -> bool:
    return name.isprintable() and not Path(name).anchor and ".." not in Path(name).parts


def describe(stages: Mapping[str, Stage]) -> dict[str, Any]:
    entries = {name: stages[name].entry() for name in STAGE_NAMES if name in stages}
    return {"format": FORMAT, "version": VERSION, "parts": entries}


def check_replaceable(path: PathName) -> None:
    """Refuse a place where writing a model would destroy anything but a model."""
    folder = Path(path)
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        stages = read_manifest(folder)
    except ModelError:
        raise InputError("this exists and is not a model that ccgpipe can read; name a new folder", path) from None
    known = {folder / MANIFEST, *(stage.folder / name for stage in stages.values() for name in stage.files)}
    for file in folder.rglob("*"):
        if not file.is_dir() and file not in known and file.name != _LITTER:
            name = file.relative_to(folder)
            raise InputError(f"replacing this model would delete {name}; move that, or name a new folder", path)


def write_model(path: PathName, stages: Mapping[str, Stage]) -> None:
    """Copy the stages into a model folder, all or nothing."""
    check_replaceable(path)
    with output_folder(path) as draft:
        for name, stage in stages.items():
            stage.verify()
            for file in stage.files:
                (draft / name / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(stage.folder / file, draft / name / file)
        (draft / MANIFEST).write_bytes(json.dumps(describe(stages), indent=1).encode() + b"\n")
