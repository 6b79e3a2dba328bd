"""The component itself, and how it writes to a Doc."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans, minibatch

from ccgpipe.evaluation.tags import find_spans
from ccgpipe.integrations.spacy.alignment import Aligned, align, split_sentences
from ccgpipe.integrations.spacy.extensions import forget_parses, store_category, store_parse
from ccgpipe.integrations.spacy.noun_chunks import NounChunker
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import Parse

_ASSIGNS = [
    *(f"token.{name}" for name in ("tag", "pos", "morph", "lemma", "head", "dep", "is_sent_start", "_.ccg_category")),
    *("doc.sents", "doc.ents", "token.ent_iob", "token.ent_type", "span._.ccg"),
    *("doc._.ccg", "doc._.triples", "doc._.drs"),
]


class Component:
    """The pipeline, as a spaCy component. It parses its own tokens, and lays the result over spaCy's.

    Without `overwrite`, it sets only what no earlier component has set.
    """

    def __init__(
        self,
        model: str | None,
        preset: str,
        encoder: str | None = None,
        device: str | None = None,
        entities: bool = False,
        overwrite: bool = False,
    ) -> None:
        self._pipeline = load(model, preset=preset, encoder=encoder, device=device, entities=entities)
        self._model, self._entities, self._overwrite = Model(model), entities, overwrite

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of documents for `nlp.pipe`. The sentences of several are parsed together."""
        if type(self).__call__ is not Component.__call__:  # a subclass's own must see each document
            return map(self, docs)
        return chain.from_iterable(map(self._annotated, minibatch(docs, batch_size)))

    def _annotated(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        split = [list(split_sentences(doc, self._model.splitter, not self._overwrite)) for doc in docs]
        parses = self._pipeline.pipe([sentence for pairs in split for _, sentence in pairs if sentence])
        for doc, pairs in zip(docs, split, strict=True):
            self._fill(doc, [(span, next(parses) if sentence else None) for span, sentence in pairs])
        return docs

    def _fill(self, doc: Doc, sentences: Sequence[tuple[Span, Parse | None]]) -> None:
        heads, labels = list(range(len(doc))), ["dep"] * len(doc)
        forget_parses(doc)
        for span, parse in sentences:
            aligned = align(span, parse) if parse else []
            if parse:
                store_parse(doc, parse, parse.offset or 0)
                self._tag_words(aligned, parse)
            self._attach(span, aligned, heads, labels)
        if len(doc) and (self._overwrite or not doc.has_annotation("DEP")):
            offsets = np.array(heads) - np.arange(len(doc))
            names = np.array([doc.vocab.strings.add(label) for label in labels], np.uint64)
            columns: Any = np.column_stack([offsets.astype(np.uint64), names])
            doc.from_array(["HEAD", "DEP"], columns)
        if self._entities:
            found = [entity for _, parse in sentences if parse for entity in _entities(doc, parse)]
            kept = () if self._overwrite else doc.ents
            taken = {token.i for entity in kept for token in entity}
            doc.set_ents([*kept, *filter_spans(new for new in found if taken.isdisjoint(range(new.start, new.end)))])

    def _tag_words(self, aligned: Iterable[Aligned], parse: Parse) -> None:
        for token, word, _ in aligned:
            self._tag(token, word.xpos, word.upos, word.feats, word.lemma if word.form == token.text else token.text)
            if word.token is not None:
                store_category(token, parse.categories[word.token].text)

    def _attach(self, span: Span, aligned: Sequence[Aligned], heads: list[int], labels: list[str]) -> None:
        """Note a sentence's tree. A token with none of our words, such as white space, hangs on its neighbour."""
        for token, word, head in aligned:
            heads[token.i], labels[token.i] = head.i, word.deprel if word.head else "ROOT"
        placed = {token.i for token, _, _ in aligned}
        neighbour = min(placed, default=span.start)
        if not placed:
            labels[neighbour] = "ROOT"
        for token in span:
            if token.i in placed:
                neighbour = token.i
            else:
                heads[token.i] = neighbour
                self._tag(token, *(("_SP", "SPACE") if token.is_space else ("NFP", "PUNCT")), "_", token.text)

    def _tag(self, token: Token, tag: str, pos: str, morph: str, lemma: str) -> None:
        if self._overwrite or not token.tag:
            token.tag_ = tag
        if self._overwrite or not token.pos:
            token.pos_ = pos
        if self._overwrite or not token.has_morph():
            token.set_morph(morph)  # type: ignore[attr-defined]
        if self._overwrite or not token.lemma:
            token.lemma_ = lemma


def _entities(doc: Doc, parse: Parse) -> Iterator[Span]:
    offset, spans = parse.offset or 0, parse.word_spans
    for label, start, end in find_spans(parse.entities or ()):
        if entity := doc.char_span(
            offset + spans[start][0], offset + spans[end - 1][1], label, alignment_mode="expand"
        ):
            yield entity


@Language.factory(
    "ccgpipe",
    assigns=_ASSIGNS,
    default_config={
        "model": None,
        "preset": "default",
        "encoder": None,
        "device": None,
        "entities": False,
        "overwrite": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    preset: str,
    encoder: str | None = None,
    device: str | None = None,
    entities: bool = False,
    overwrite: bool = False,
) -> Component:
    vocab: Any = nlp.vocab  # spaCy's stubs have the wrong type for a chunker
    if not isinstance(vocab.get_noun_chunks, NounChunker):
        vocab.get_noun_chunks = NounChunker(vocab.get_noun_chunks)
    return Component(model, preset, encoder, device, entities, overwrite)
