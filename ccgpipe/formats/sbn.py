"""A line for each document, in the Parallel Meaning Bank's sequence notation."""

from collections.abc import Iterator

from ccgpipe.formats.shared.meanings import MeaningReader
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.sbn.notation import sequence
from ccgpipe.semantics.sbn.sentence import sentence_graph


def document_entry(document: DocumentStream, templates: Templates | None = None) -> Iterator[str]:
    reader, numbered = MeaningReader(templates), enumerate(document.parses, document.first)
    yield from sequence(reader.best(parse, number, sentence_graph) for number, parse in numbered)
    yield "\n"
