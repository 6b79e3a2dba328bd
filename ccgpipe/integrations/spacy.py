"""The spaCy component `ccgpipe`. It sets `token._.ccg_category`, and `sentence._.ccg` gives a sentence's parse."""

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token

from ccgpipe.formats.auto import format_auto, parse_auto
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import Parse

__all__ = ["Component"]


def _key(sentence: Span) -> str:
    return f"ccgpipe {sentence.start} {sentence.end}"


def _stored_parse(sentence: Span) -> Parse | None:
    # Kept as AUTO text, because a Doc can only serialise plain values.
    stored = sentence.doc.user_data.get(_key(sentence))
    return parse_auto(stored, _words(sentence)) if stored else None


def _words(sentence: Span) -> list[str]:
    return ["".join(token.text.split()) for token in sentence if not token.is_space]


Token.set_extension("ccg_category", default=None, force=True)
Span.set_extension("ccg", getter=_stored_parse, force=True)


class Component:
    """The pipeline, as a spaCy component.

    White-space tokens get no category, and a parse's word numbers do not count them.
    """

    def __init__(self, model: str | None, preset: str, encoder: str | None = None) -> None:
        self._pipeline = load(model, preset=preset, encoder=encoder)

    def __call__(self, doc: Doc) -> Doc:
        if not doc.has_annotation("SENT_START"):
            doc = Sentencizer()(doc)
        sentences = [sentence for sentence in doc.sents if _words(sentence)]
        for sentence, parse in zip(sentences, self._pipeline.pipe(map(_words, sentences)), strict=True):
            doc.user_data[_key(sentence)] = format_auto(parse)
            for token, category in zip((t for t in sentence if not t.is_space), parse.categories, strict=True):
                token._.ccg_category = category.text
        return doc


@Language.factory("ccgpipe", default_config={"model": None, "preset": "default", "encoder": None})
def make_component(nlp: Language, name: str, model: str | None, preset: str, encoder: str | None = None) -> Component:
    return Component(model, preset, encoder)
