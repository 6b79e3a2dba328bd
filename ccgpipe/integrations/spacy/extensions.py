"""What a Doc has under `._`: categories, parses, triples and the DRS."""

import json
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span, Token

from ccgpipe.formats.auto import format_auto
from ccgpipe.formats.auto_reader import parse_auto
from ccgpipe.result import Parse
from ccgpipe.result.document import Document

# spaCy moves a key of the form ("._.", name, first character, last) with its text, when it cuts or joins Docs.
_EXTENSION, _STORED = "._.", "ccg_stored"


def forget_parses(doc: Doc) -> None:
    """Drop what an earlier run has stored, since its sentences may have been other ones."""
    for key in _parse_keys(doc):
        del doc.user_data[key]


def _parse_keys(doc: Doc) -> list[Any]:
    keys: list[Any] = list(doc.user_data)
    return [key for key in keys if isinstance(key, tuple) and key[:2] == (_EXTENSION, _STORED)]


def store_category(token: Token, category: str) -> None:
    data: dict[object, object] = token.doc.user_data  # type: ignore[assignment]
    data[_EXTENSION, "ccg_category", token.idx, None] = category  # as `token._` does, ten times as fast


def store_parse(doc: Doc, parse: Parse, start: int) -> None:
    """Keep the parse of the sentence at this character as text, because a Doc can only serialise plain values."""
    data: dict[object, object] = doc.user_data  # type: ignore[assignment]
    fields = [parse.text, format_auto(parse), parse.words, parse.word_spans, parse.entities]
    data[_EXTENSION, _STORED, start, start + len(parse.text)] = json.dumps(fields)


def _stored_parse(doc: Doc, start: int, text: str) -> Parse | None:
    """The parse of this text at this character, if there is one. White space around the text does not count."""
    start, text = start + len(text) - len(text.lstrip()), text.strip()
    data: dict[object, str] = doc.user_data  # type: ignore[assignment]
    stored = data.get((_EXTENSION, _STORED, start, start + len(text)))
    if stored is None:
        return None
    typed, auto, words, spans, entities = json.loads(stored)
    if typed != text:
        return None
    return replace(parse_auto(auto, words), text=text, spans=list(map(tuple, spans)), offset=start, entities=entities)


def _document(doc: Doc) -> Document | None:
    text, parses, done = doc.text, [], 0
    for _, _, start, end in sorted(_parse_keys(doc)):
        if start >= done and (parse := _stored_parse(doc, start, text[start:end])):
            parses.append(parse)
            done = end
    return Document(parses, text=text) if parses or not text.strip() else None


def _of_document(doc: Doc, name: str) -> object:
    document = _document(doc)
    return None if document is None else getattr(document, name)


Token.set_extension("ccg_category", default=None, force=True)
Span.set_extension("ccg", getter=lambda span: _stored_parse(span.doc, span.start_char, span.text), force=True)
Doc.set_extension("ccg", getter=_document, force=True)
Doc.set_extension("triples", getter=lambda doc: _of_document(doc, "triples"), force=True)
Doc.set_extension("drs", getter=lambda doc: _of_document(doc, "drs"), force=True)
