"""Downloading the open corpora. A file is kept only if it has the catalogue's checksum."""

import hashlib
import lzma
import re
import zipfile
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from pooch.downloaders import choose_downloader

from ccgpipe.errors import CcgpipeError
from ccgpipe.support.progress import progress_bar
from ccgpipe.treebank.corpora.catalogue import Corpus, CorpusFile, Join, data_folder

_OpenArchive = Callable[[str], zipfile.ZipFile]
_SENTENCE = re.compile(rb"[^\n]+(?:\n[^\n]+)*")
_XZ_PRESET = 1  # the default takes several times as long


def download(corpus: Corpus, mirror: str | None = None) -> int:
    """Fetch the files that are missing or altered, and say how many those were.

    A `mirror` is the address of a copy of the data folder, to use instead of the corpus's sources.
    """
    wanted = [entry for entry in corpus.files if not _is_intact(entry)]
    if wanted and not (mirror or corpus.sources):
        place = data_folder() / wanted[0].file
        raise CcgpipeError(f"{corpus.name} has no download; to make {place}, {corpus.recipe}")
    open_archive = cache(lambda url: zipfile.ZipFile(BytesIO(_fetch(url))))
    for entry in progress_bar(wanted, label=corpus.name, unit="file"):
        source = mirror or (entry.join.source if entry.join else corpus.source)
        try:
            if mirror:
                stored = _fetch(f"{mirror.rstrip('/')}/{quote(entry.file)}")
            elif entry.join:
                text = _joined(entry.join, open_archive)
                stored = lzma.compress(text, preset=_XZ_PRESET) if entry.is_compressed else text
            else:
                stored = _read(source, entry.path, open_archive)
            if (checksum := _checksum(entry, stored)) != entry.sha256:
                raise ValueError(f"its SHA-256 is {checksum}, and the catalogue has {entry.sha256}")
        except (OSError, ValueError, KeyError, zipfile.BadZipFile, lzma.LZMAError) as error:
            raise CcgpipeError(f"cannot download {entry.file} from {source}: {error}") from None
        _store(data_folder() / entry.file, stored)
    return len(wanted)


def _checksum(entry: CorpusFile, stored: bytes) -> str:
    """The SHA-256 of a file's content, since compressed bytes depend on the compressor."""
    return hashlib.sha256(lzma.decompress(stored) if entry.is_compressed else stored).hexdigest()


def _is_intact(entry: CorpusFile) -> bool:
    path = data_folder() / entry.file
    try:
        return path.is_file() and _checksum(entry, path.read_bytes()) == entry.sha256
    except lzma.LZMAError:
        return False


def _joined(join: Join, open_archive: _OpenArchive) -> bytes:
    """The sentences of a join's documents, with one blank line after each."""
    paths = list(join.documents)
    if _is_archive(join.source):
        members = sorted(open_archive(join.source).namelist())
        paths = [member for pattern in paths for member in members if fnmatchcase(member, pattern)]
    paths = [path for path in paths if not any(fnmatchcase(path, pattern) for pattern in join.left_out)]
    documents = (_read(join.source, path, open_archive) for path in progress_bar(paths, label="joining", unit="file"))
    return b"".join(sentence + b"\n\n" for document in documents for sentence in _SENTENCE.findall(document))


def _is_archive(source: str) -> bool:
    return source.endswith(".zip")


def _read(source: str, path: str, open_archive: _OpenArchive) -> bytes:
    return open_archive(source).read(path) if _is_archive(source) else _fetch(source + quote(path))


def _fetch(url: str) -> bytes:
    body = BytesIO()
    choose_downloader(url)(url, body, None)
    return body.getvalue()


def _store(target: Path, stored: bytes) -> None:
    """Write a file whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        draft.write_bytes(stored)
        draft.replace(target)
