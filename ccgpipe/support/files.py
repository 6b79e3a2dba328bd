"""Reading users' text files, and writing files and folders all or nothing."""

import errno
import io
import json
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

from ccgpipe.errors import InputError

PathName = str | os.PathLike[str]
Lines = Iterable[tuple[int, str]]  # each with its number, from 1
ENCODING = "utf-8"
STANDARD_STREAM = "-"
_MOST_LINKS = 40
_STAGED_NAME_LENGTH = 40  # a target's name may already be as long as the system allows
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def packaged(name: str) -> Path:
    """The folder `grammar` or `corpora`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" / name if (package / "data").is_dir() else package.parent / name


def check_path(path: object, what: str = "a file") -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of {what}, not {path!r:.40}")


def path_list(paths: PathName | Iterable[PathName]) -> list[PathName]:
    """The files that a caller names, as one or as several."""
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    for path in listed:
        check_path(path)
    return listed


def read_lines(path: PathName, encoding: str = ENCODING) -> Iterator[tuple[int, str]]:
    """Numbered lines (from 1) with their endings as typed and no byte-order mark. `-` is standard input.

    The default encoding gives way to the one that a byte-order mark names.
    """
    check_path(path)
    from_stream = os.fspath(path) == STANDARD_STREAM
    if from_stream and sys.stdin is None:
        raise InputError("it is closed; name a file to read", path)
    advice = "this is not {} text; name the file's encoding with --encoding"
    try:
        with open(sys.stdin.fileno() if from_stream else path, "rb", closefd=not from_stream) as raw:
            if encoding == ENCODING:  # three bytes show a mark, and are too few for any guess
                encoding = json.detect_encoding(raw.peek()[:3]).removesuffix("-sig")
            # Undecodable bytes become lone surrogates, so that the message can name their line.
            with io.TextIOWrapper(raw, encoding, "surrogateescape", newline="") as file:
                for number, line in numbered_lines(file):
                    if ("\0" in line or not line.isascii()) and (not_text := _NOT_TEXT.search(line)):
                        cause = "there is a NUL character, so " * (not_text[0] == "\0") + advice.format(encoding)
                        raise InputError(cause, path, number)
                    yield number, line.removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(advice.format(encoding), path) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def numbered_lines(stream: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines of a stream opened with `newline=""`. CR CR LF, which a CRLF converted twice becomes, is one ending."""
    return enumerate(_whole_lines(stream), 1)


def _whole_lines(stream: Iterable[str]) -> Iterator[str]:
    held: list[str] = []  # a line that ends in CR, and any lone CRs after it
    for line in stream:
        if held and line != "\r":
            if line == "\r\n":
                line = "".join([*held, line])
            else:
                yield from held
            held = []
        if line[-1] == "\r":
            held.append(line)
        else:
            yield line
    yield from held


def peek(lines: Lines) -> tuple[str, Lines]:
    """The first line that is neither blank nor starts with `#`, and all the lines again: a pipe can be read once."""
    rest, head = iter(lines), []
    for number, line in rest:
        head.append((number, line))
        if line.strip() and not line.lstrip().startswith("#"):
            return line.strip(), chain(head, rest)
    return "", head


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    """A path for a draft of `target`, in a hidden folder beside it that is then removed."""
    folder = target.with_name(f".{target.name[:_STAGED_NAME_LENGTH]}.{secrets.token_hex(6)}")
    try:
        # On Windows a private folder would pass its permissions to the draft, which keeps them when it is moved.
        folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}", target) from None
    try:
        yield folder / target.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _writing(file: Path | int, name: PathName) -> Iterator[TextIO]:
    is_path = isinstance(file, Path)
    try:
        with open(file, "w", encoding=ENCODING, errors="surrogateescape", newline="\n", closefd=is_path) as stream:
            yield stream
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EBADF):
            raise
        raise InputError(os.strerror(error.errno), name) from None


def is_closed_pipe(error: BaseException) -> bool:
    """Whether an error says that the output's reader has gone. Windows reports that as an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename:
        with suppress(OSError):  # standard output may be only in memory
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _descriptor_named(path: Path) -> int | None:
    """The open descriptor that a name such as /dev/stdout stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _identity(file: PathName | TextIO | None) -> object:
    """The identity of a regular file, which all its names and streams share. None for anything else."""
    try:
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())  # type: ignore[union-attr]
    except FileNotFoundError:
        return os.path.realpath(file)  # type: ignore[arg-type]
    except (AttributeError, OSError, ValueError):  # a stream that is closed, or is only in memory
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _check_apart(output: PathName | TextIO, others: Iterable[PathName | None], name: PathName) -> None:
    identity = _identity(output)
    for other in filter(None, others if identity else ()):
        if _identity(sys.stdin if os.fspath(other) == STANDARD_STREAM else other) == identity:
            raise InputError("the output would overwrite its own input, or another output", name)


@contextmanager
def output_file(path: PathName | None, others: Iterable[PathName | None] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream whose text replaces `path` only once it is complete. None or `-` is standard output.

    It may not be one of the `others` that the command reads or writes.
    """
    if path is None or os.fspath(path) == STANDARD_STREAM:
        _check_apart(sys.stdout, others, "standard output")
        yield sys.stdout
        return
    given = Path(path)
    if given.is_dir():
        raise InputError("this is a folder; the output needs a file name", path)
    _check_apart(given, others, path)
    descriptor = _descriptor_named(given)
    # A device or a pipe cannot be replaced, and a descriptor may be appending to a file.
    if descriptor is not None or (given.exists() and not given.is_file()):
        with _writing(given if descriptor is None else descriptor, path) as stream:
            yield stream
        return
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
        previous = draft.with_name(f"{target.name[:_STAGED_NAME_LENGTH]}.previous")
        try:
            if target.exists():
                target.rename(previous)
            draft.rename(target)
        except BaseException:
            if previous.exists() and not target.exists():
                previous.rename(target)
            raise
