"""Sentences in batches: large enough to make a call into a kernel cheap, small enough to keep memory flat."""

from collections.abc import Iterable, Iterator, Sized
from queue import Empty, Queue
from threading import Thread
from typing import Protocol, TypeVar

from ccgpipe.text.sentence import Sentence

BATCH_SENTENCES = 256
BATCH_WORDS = 6000
_PAUSE_SECONDS = 0.002


class _Worded(Protocol):
    @property
    def words(self) -> Sized: ...


Item = TypeVar("Item", bound=_Worded)  # a sentence, or its parse


def batches(sentences: Iterable[Item | None]) -> Iterator[list[Item]]:
    """The sentences in batches.

    None stands for a pause in the input: it ends a batch, and is passed on as an empty one.

    When reading fails, the sentences before the fault are given before the error is raised.
    """
    batch: list[Item] = []
    words = 0
    try:
        for sentence in sentences:
            if sentence is not None:
                batch.append(sentence)
                words += len(sentence.words)
            if batch and (sentence is None or words >= BATCH_WORDS or len(batch) == BATCH_SENTENCES):
                yield batch
                batch, words = [], 0
            if sentence is None:
                yield []
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def with_pauses(sentences: Iterable[Sentence]) -> Iterator[Sentence | None]:
    """The same sentences, with None wherever the next has not arrived yet."""
    arrived: Queue[Sentence | Exception] = Queue(2 * BATCH_SENTENCES)

    def read() -> None:
        try:
            for sentence in sentences:
                arrived.put(sentence)
            arrived.put(StopIteration())
        except Exception as error:
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        try:
            item = arrived.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield None
            item = arrived.get()
        if isinstance(item, StopIteration):
            return
        if isinstance(item, Exception):
            raise item
        yield item
