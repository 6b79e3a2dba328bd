"""JSON Lines in which each sentence also has its triples, with their references resolved over the document."""

import json
from collections.abc import Iterator

from ccgpipe.formats.json import lines
from ccgpipe.formats.triples import as_json, document_triples
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.lexicon.templates import Templates


def document_entry(document: DocumentStream, templates: Templates | None = None) -> Iterator[str]:
    for _, parse, found in document_triples(document, templates):
        yield lines([parse], f', "triples": {json.dumps(list(map(as_json, found)), ensure_ascii=False)}')
