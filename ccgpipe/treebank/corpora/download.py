"""Downloading the open corpora. A file is kept only if it has the catalogue's checksum."""

import logging
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pooch

from ccgpipe.errors import CcgpipeError
from ccgpipe.support.progress import progress_bar
from ccgpipe.treebank.corpora.catalogue import Corpus, CorpusFile, data_folder


def download(corpus: Corpus, mirror: str | None = None) -> int:
    """Fetch the files that are missing or altered, and say how many those were.

    A `mirror` is the address of a copy of the data folder, to use instead of the corpus's source.
    """
    wanted = [entry for entry in corpus.files if not _is_intact(entry)]
    if wanted and not (mirror or corpus.source):
        place = data_folder() / wanted[0].file
        raise CcgpipeError(f"{corpus.name} has no download; to make {place}, {corpus.recipe}")
    pooch.get_logger().setLevel(logging.WARNING)
    with TemporaryDirectory() as scratch:
        for entry in progress_bar(wanted, label=corpus.name, unit="file"):
            if mirror:
                _fetch(entry, f"{mirror.rstrip('/')}/{quote(entry.file)}")
            elif corpus.source.endswith(".zip"):
                _fetch(entry, corpus.source, _from_archive(Path(scratch) / "archive.zip", entry.path))
            else:
                _fetch(entry, corpus.source + quote(entry.path))
    return len(wanted)


def _is_intact(entry: CorpusFile) -> bool:
    path = data_folder() / entry.file
    return path.is_file() and pooch.file_hash(str(path)) == entry.sha256


def _fetch(entry: CorpusFile, url: str, downloader: Callable[..., None] | None = None) -> None:
    target = data_folder() / entry.file
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, entry.sha256, target.name, target.parent, downloader=downloader)
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise CcgpipeError(f"cannot download {entry.file} from {url}: {error}") from None


def _from_archive(archive: Path, member: str) -> Callable[..., None]:
    """A pooch downloader that gives one member of a zip file, so that the member's checksum is what counts."""

    def extract(url: str, output: str, registry: None) -> None:
        if not archive.exists():
            pooch.HTTPDownloader()(url, str(archive), registry)
        with zipfile.ZipFile(archive) as contents:
            Path(output).write_bytes(contents.read(member))

    return extract
