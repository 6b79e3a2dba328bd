"""Reading users' text files, and writing files and folders all or nothing."""

import errno
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ccgpipe.errors import InputError

PathName = str | os.PathLike[str]
ENCODING = "utf-8"
STANDARD_STREAM = "-"
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def packaged(name: str) -> Path:
    """The folder `grammar` or `corpora`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" / name if (package / "data").is_dir() else package.parent / name


def read_lines(path: PathName, encoding: str = ENCODING) -> Iterator[tuple[int, str]]:
    """Numbered lines (from 1) with their endings as typed and no byte-order mark. `-` is standard input."""
    from_stream = os.fspath(path) == STANDARD_STREAM
    source = sys.stdin.fileno() if from_stream else path
    advice = f"this is not {encoding} text; name the file's encoding with --encoding"
    try:
        # Undecodable bytes become lone surrogates, so that the message can name their line.
        with open(source, encoding=encoding, errors="surrogateescape", newline="", closefd=not from_stream) as file:
            for number, line in enumerate(file, 1):
                if _NOT_TEXT.search(line):
                    raise InputError(advice, path, number)
                yield number, line.removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(advice, path) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def first_line(path: PathName, encoding: str = ENCODING) -> str:
    """The first line that is neither blank nor a comment. Empty for a stream, which cannot be read twice."""
    if os.fspath(path) == STANDARD_STREAM or Path(path).is_fifo():
        return ""
    lines = (line.strip() for _, line in read_lines(path, encoding))
    return next((line for line in lines if line and not line.startswith("# ")), "")


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    try:
        folder = tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent)
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}", target) from None
    try:
        yield Path(folder) / target.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _writing(path: Path, name: PathName) -> Iterator[TextIO]:
    try:
        with open(path, "w", encoding=ENCODING, errors="surrogateescape", newline="\n") as stream:
            yield stream
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise InputError(os.strerror(errno.ENOSPC), name) from None


def _is_same_file(output: Path, name: PathName) -> bool:
    other = Path("/dev/stdin" if os.fspath(name) == STANDARD_STREAM else name)
    return output.samefile(other) if output.exists() and other.exists() else output.resolve() == other.resolve()


@contextmanager
def output_file(path: PathName | None, others: Iterable[PathName | None] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream whose text replaces `path` only once it is complete. None or `-` is standard output.

    It may not be one of the `others` that the command reads or writes.
    """
    if path is None or os.fspath(path) == STANDARD_STREAM:
        yield sys.stdout
        return
    given = Path(path)
    if given.is_dir():
        raise InputError("this is a folder; the output needs a file name", path)
    if given.exists() and not given.is_file():  # a device or a pipe cannot be replaced
        with _writing(given, path) as stream:
            yield stream
        return
    if any(_is_same_file(given, name) for name in others if name):
        raise InputError("the output would overwrite its own input, or another output", path)
    target = given.resolve()
    with _staged(target) as draft:
        with _writing(draft, path) as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def output_folder(path: PathName) -> Iterator[Path]:
    """An empty folder that replaces `path` only once it is complete."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with _staged(target) as draft:
        draft.mkdir()
        yield draft
        # A folder cannot be replaced in one step; a kill between the renames leaves both copies whole.
        previous = draft.with_name(f"{target.name}.previous")
        if target.exists():
            target.rename(previous)
        try:
            draft.rename(target)
        except BaseException:
            if previous.exists():
                previous.rename(target)
            raise
