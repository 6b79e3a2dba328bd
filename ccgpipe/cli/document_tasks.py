"""Parsing in workers for a format that prints whole documents.

A worker prints the documents that fit in its batch. A longer one is parsed in parts, which come back as parses and are
printed by the first process as they arrive.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ccgpipe.formats import Format
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.text.batches import BATCH_SENTENCES, BATCH_WORDS
from ccgpipe.text.documents import DocumentEnd
from ccgpipe.text.sentence import Sentence


class Extent(NamedTuple):
    """A document's place in the output, and how many of a task's sentences are its own."""

    id: Any
    number: int
    first: int
    size: int
    is_ended: bool


class DocumentTask(NamedTuple):
    """The sentences of some whole documents, or of one part of a long one."""

    sentences: list[Sentence]
    extents: list[Extent]
    is_whole: bool


class Part(NamedTuple):
    """A run of a long document's parses."""

    extent: Extent
    parses: list[Parse]


class _Cutter:
    """The sentences that are waiting to become tasks: those of ended documents, then those of the open one."""

    def __init__(self) -> None:
        self._ended, self._open = DocumentTask([], [], True), list[Sentence]()
        self._number, self._first, self._words, self._is_cut = 1, 1, 0, False

    def add(self, item: Sentence | DocumentEnd) -> Iterator[DocumentTask]:
        if not isinstance(item, DocumentEnd):
            if self._is_full():
                yield from self._whole() if self._ended.extents else self._part()
            self._open.append(item)
            self._words += len(item.words)
            return
        if self._is_cut:
            yield self._take_open(item.id, is_ended=True)
        else:
            sentences, extents, _ = self._take_open(item.id, is_ended=True)
            self._ended.sentences.extend(sentences)
            self._ended.extents.extend(extents)
        self._number, self._is_cut = self._number + 1, False
        if self._is_full():
            yield from self._whole()

    def flush(self) -> Iterator[DocumentTask]:
        yield from self._whole()
        yield from self._part()

    def _is_full(self) -> bool:
        sentences, extents, _ = self._ended
        return max(len(sentences), len(extents)) + len(self._open) >= BATCH_SENTENCES or self._words >= BATCH_WORDS

    def _whole(self) -> Iterator[DocumentTask]:
        task, self._ended = self._ended, DocumentTask([], [], True)
        self._words = sum(len(sentence.words) for sentence in self._open)
        if task.extents:
            yield task

    def _part(self) -> Iterator[DocumentTask]:
        if self._open:
            self._is_cut = True
            yield self._take_open(self._open[0].document, is_ended=False)

    def _take_open(self, name: Any, is_ended: bool) -> DocumentTask:
        task = DocumentTask(self._open, [Extent(name, self._number, self._first, len(self._open), is_ended)], False)
        self._first, self._open = self._first + len(self._open), []
        self._words *= not self._is_cut
        return task


def document_tasks(stream: Iterable[Sentence | DocumentEnd | None]) -> Iterator[DocumentTask | None]:
    """Tasks of about one batch each. At a pause, which is None, and at a fault, all that has been read is passed on."""
    cutter = _Cutter()
    try:
        for item in stream:
            yield from (*cutter.flush(), None) if item is None else cutter.add(item)
    except Exception:
        yield from cutter.flush()
        raise
    yield from cutter.flush()


def printed(task: DocumentTask, parses: list[Parse], output: Format) -> str | Part:
    """The text of a task's whole documents, or else its parses."""
    if not task.is_whole:
        return Part(task.extents[0], parses)
    remaining = iter(parses)
    documents = (DocumentStream(*extent[:3], iter(list(islice(remaining, extent.size)))) for extent in task.extents)
    return "".join(text for document in documents for text in output.document_entry(document))


def joined(results: Iterator[Any], print_document: Callable[[DocumentStream], Iterable[str]]) -> Iterator[str]:
    """The text of the results, in order. The parts of a long document are drawn only as its printer reads them."""

    def parses_from(part: Part) -> Iterator[Parse]:
        yield from part.parses
        while not part.extent.is_ended:
            part = next(results)
            yield from part.parses

    for result in results:
        if isinstance(result, Part):
            yield from print_document(DocumentStream(*result.extent[:3], parses_from(result)))
        else:
            yield result
