"""The spaCy component `ccgpipe`. It sets `token._.ccg_category`, and `sentence._.ccg` gives a sentence's parse."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from ccgpipe.formats.auto import format_auto
from ccgpipe.formats.auto_reader import parse_auto
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import Parse

__all__ = ["Component"]
_SENTENCIZER = Sentencizer()


def _key(sentence: Span) -> str:
    return f"ccgpipe {sentence.start} {sentence.end}"


def _stored_parse(sentence: Span) -> Parse | None:
    # Kept as AUTO text, because a Doc can only serialise plain values.
    stored = sentence.doc.user_data.get(_key(sentence))
    return parse_auto(stored, _words(_tokens(sentence))) if stored else None


def _tokens(sentence: Span) -> list[Token]:
    return [token for token in sentence if not token.is_space]


def _words(tokens: Iterable[Token]) -> list[str]:
    return ["".join(token.text.split()) for token in tokens]


Token.set_extension("ccg_category", default=None, force=True)
Span.set_extension("ccg", getter=_stored_parse, force=True)


class Component:
    """The pipeline, as a spaCy component.

    White-space tokens get no category, and a parse's word numbers do not count them.
    """

    def __init__(self, model: str | None, preset: str, encoder: str | None = None, device: str | None = None) -> None:
        self._pipeline = load(model, preset=preset, encoder=encoder, device=device)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of documents for `nlp.pipe`. The sentences of several are parsed together."""
        if type(self).__call__ is not Component.__call__:  # a subclass's own must see each document
            return map(self, docs)
        return chain.from_iterable(map(self._annotated, minibatch(docs, batch_size)))

    def _annotated(self, docs: Sequence[Doc]) -> list[Doc]:
        split = [doc if doc.has_annotation("SENT_START") else _SENTENCIZER(doc) for doc in docs]
        sentences = [(sentence, tokens) for doc in split for sentence in doc.sents if (tokens := _tokens(sentence))]
        parses = self._pipeline.pipe([_words(tokens) for _, tokens in sentences])
        for (sentence, tokens), parse in zip(sentences, parses, strict=True):
            stored: dict[Any, Any] = sentence.doc.user_data
            stored[_key(sentence)] = format_auto(parse)
            for token, category in zip(tokens, parse.categories, strict=True):
                stored["._.", "ccg_category", token.idx, None] = category.text  # as `token._` does, ten times as fast
        return split


@Language.factory("ccgpipe", default_config={"model": None, "preset": "default", "encoder": None, "device": None})
def make_component(
    nlp: Language, name: str, model: str | None, preset: str, encoder: str | None = None, device: str | None = None
) -> Component:
    return Component(model, preset, encoder, device)
