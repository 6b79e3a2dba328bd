"""Documents: texts with ids, each split into sentences whose lines and offsets count within it."""

import re
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName
from ccgpipe.support.progress import log
from ccgpipe.text.inputs import is_series
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence
from ccgpipe.text.splitter import Splitter

_MISSING = ("None", "nan", "<NA>")  # how Python, numpy and pandas print an empty cell
_SURROGATE = re.compile("[\ud800-\udfff]")  # half of an emoji, left where a text was cut short


class Document(NamedTuple):
    """A text with its id, both as they were given."""

    id: Any
    text: Any
    line: int | None = None  # where its record starts in a file


class DocumentEnd(NamedTuple):
    """The mark after a document's last sentence, if it has any."""

    id: Any


def is_missing(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else str(value) in _MISSING


def as_documents(pairs: Iterable[tuple[Any, str | None]]) -> Iterator[Document]:
    if not is_series(pairs):
        raise InputError(f"expected (id, text) pairs, such as a dict's items(), not {pairs!r:.40}")
    return map(_as_document, pairs)


def _as_document(pair: Any) -> Document:
    values = list(pair) if is_series(pair) else []
    if len(values) != 2:
        raise InputError(f"a document is an (id, text) pair, not {pair!r:.40}")
    return Document(*values)


def sentences_of(documents: Iterable[Document], splitter: Splitter, path: PathName | None = None) -> Iterator[Sentence]:
    """The sentences of each document in turn. A warning counts the documents that have none."""
    return (item for item in sentences_and_ends(documents, splitter, path) if not isinstance(item, DocumentEnd))


def sentences_and_ends(
    documents: Iterable[Document], splitter: Splitter, path: PathName | None = None
) -> Iterator[Sentence | DocumentEnd]:
    """The same sentences as `sentences_of`, with a mark after each document."""
    count, empty, first_empty = 0, 0, None
    for document in documents:
        sentence = None
        try:
            for sentence in sentences_in(as_text(document.text), "text", splitter):
                sentence.document = document.id
                yield sentence
        except InputError as error:
            raise InputError(f"document {document.id!r:.40}: {error.cause}", path, document.line) from None
        yield DocumentEnd(document.id)
        count += 1
        if sentence is None:
            empty, first_empty = empty + 1, first_empty or document
    if first_empty:
        cause = f"documents with no text: {empty:,} of {count:,}; the first is {first_empty.id!r:.40}"
        log.warning("%s", InputError(cause, path))


def as_text(text: object, name: str = "its text") -> str:
    """A field's value as text that any output can hold, with every offset kept."""
    if isinstance(text, str):
        text = text.replace("\0", " ")
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
    if is_missing(text):
        return ""
    if isinstance(text, Real) and not isinstance(text, bool):  # a spreadsheet's cell that held only a number
        return str(text)
    raise InputError(f"{name} must be a string, not {text!r:.40}")
