"""The stages joined: sentences in, one parse for each out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat, takewhile, tee
from typing import TYPE_CHECKING, Any

from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import LEXICON_ONLY_SEARCH, PRESETS, Search
from ccgpipe.pipeline.checks import check_roots, search_settings
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pieces import PieceParser
from ccgpipe.pipeline.taggers import tag_batch
from ccgpipe.result import Parse
from ccgpipe.result.building import build_parses
from ccgpipe.result.document import Document
from ccgpipe.support.files import PathName
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tasks import TASKS
from ccgpipe.text.batches import batches
from ccgpipe.text.documents import DocumentEnd, as_documents, as_text, sentences_and_ends, sentences_of
from ccgpipe.text.inputs import SentenceInput, SupertaggedSentence, as_sentence, as_sentences, is_series
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence
from ccgpipe.text.user_words import UserWords

if TYPE_CHECKING:
    from ccgpipe.pipeline.explanation import Explanation

_TAG_FIELDS = {"chunk": "chunks", "ner": "entities"}


class Pipeline:
    """A model's taggers and parser, ready to run.

    Made by `load`. It is safe to call from several threads, and pickles as its folder and settings.
    """

    def __init__(self, model: Model, search: Search, chunks: bool, entities: bool) -> None:
        self._model, self._search, self._parser = model, search, PieceParser(model, search)
        self._extras = [name for name, is_wanted in (("chunk", chunks), ("ner", entities)) if is_wanted]
        self._unchecked_roots = search.roots
        self._own_terms = self._parser.lexicon.terms if self._parser.lexicon and search.lexicon_only else None

    def __reduce__(self) -> tuple[Any, ...]:
        model = self._model
        extras = "chunk" in self._extras, "ner" in self._extras
        return _shared, (model.source, self._search, *extras, model.encoder, model.words, model.device)

    def parse(self, sentence: SentenceInput) -> Parse:
        """Parse one sentence: a string, or a list of words, of (word, POS) pairs or of (word, POS, supertags).

        `marked` makes one with part of its analysis.
        """
        return self._parse_batch([as_sentence(sentence, self._model.tokenising)])[0]

    def pipe(self, sentences: Iterable[SentenceInput]) -> Iterator[Parse]:
        """A parse for each sentence, in order. Faster than calling `parse` on each."""
        if isinstance(sentences, str):
            raise InputError("pipe takes many sentences; use parse for one, or parse_text for running text")
        read = as_sentences(sentences, self._model.tokenising)
        return (parse for batch in batches(read) for parse in self._parse_batch(batch))

    def parse_text(self, text: str) -> Iterator[Parse]:
        """Split running text into sentences, and parse each."""
        if not isinstance(text, str):
            raise InputError(f"parse_text takes one string, not {text!r:.40}")
        return self.pipe(sentences_in(text, "text", self._model.splitter))

    def parse_documents(self, documents: Iterable[tuple[Any, str | None]]) -> Iterator[Parse]:
        """Split the text of each (id, text) pair into sentences, and parse them as `pipe` does.

        A parse's `document` is the id, and its `offset` indexes that text. A warning counts the texts that are empty.
        """
        return self.pipe(sentences_of(as_documents(documents), self._model.splitter))

    def document(self, text: str, id: Any = None) -> Document:
        """Parse running text as one Document, whose sentences have a meaning together."""
        if not isinstance(text, str):
            raise InputError(f"document takes one string, not {text!r:.40}; use documents for many")
        return next(self.documents([(id, text)]))

    def documents(self, texts: Iterable[str | tuple[Any, str | None] | None]) -> Iterator[Document]:
        """A Document for each text or (id, text) pair, even an empty one. Faster than calling `document` on each."""
        if not is_series(texts):
            raise InputError(f"documents takes many texts or (id, text) pairs, not {texts!r:.40}")
        pairs: Iterable[Any] = (text if is_series(text) else (None, text) for text in texts)
        given, to_split = tee(as_documents(pairs))
        marked, to_parse = tee(sentences_and_ends(to_split, self._model.splitter))
        parses = self.pipe(item for item in to_parse if not isinstance(item, DocumentEnd))

        def next_parses() -> list[Parse]:
            return [next(parses) for _ in takewhile(lambda item: not isinstance(item, DocumentEnd), marked)]

        return (Document(next_parses(), name, as_text(text)) for name, text, _ in given)

    def tag(self, sentences: Iterable[SentenceInput], task: str = "pos") -> Iterator[list[tuple[str, str]]]:
        """Each sentence's words with their tags. The task is pos, super, chunk or ner."""
        if task not in TASKS or isinstance(sentences, str):
            raise InputError(f"tag takes many sentences, and one of the tasks {', '.join(TASKS)}")
        for batch in batches(as_sentences(sentences, self._model.tokenising)):
            tags = tag_batch(self._model, task, batch, small=bool(self._search.small_network))[1].sentences()
            yield from map(list, map(zip, (sentence.words for sentence in batch), tags))

    def explain(self, sentence: SentenceInput | Parse) -> "Explanation":
        """Explain why a sentence has only fragments, or why it does not get a wanted analysis.

        What is wanted may be a Parse, a sentence from `marked`, or one with supertags.
        """
        from ccgpipe.pipeline.explanation import explain

        given = sentence if isinstance(sentence, Parse) else as_sentence(sentence, self._model.tokenising)
        return explain(given, self.parse, self._parser)

    def _check_roots(self, batch: Sequence[Sentence]) -> None:
        model = self._parser.parser.model
        supertagged = (sentence for sentence in batch if isinstance(sentence, SupertaggedSentence))
        marks = (mark for sentence in batch if isinstance(sentence, MarkedSentence) for mark in sentence.constraints)
        given = [category for sentence in supertagged for scores in sentence.scores for category in scores]
        given += [mark.category for mark in marks if mark.category]
        seen = {category for step in model.seen for category in (step.category, *step.children)}
        check_roots(
            self._unchecked_roots,
            [*model.grammar.roots, *seen, *given, *self._parser.own_categories],
            are_all=not given,
        )
        self._unchecked_roots = ()

    def _parse_batch(self, batch: Sequence[Sentence], packed: bool = False) -> list[Parse]:
        if self._unchecked_roots:
            self._check_roots(batch)
        forms = [sentence.forms for sentence in batch]
        outputs = self._parser.parse_sentences(batch, forms)
        parses = build_parses(batch, outputs, self._parser.grammar, packed)
        for task in self._extras:
            pos = Tagging.from_strings([output.likeliest_pos for output in outputs])
            _annotate(parses, _TAG_FIELDS[task], self._model.tagger(task).tag(forms, pos).sentences())
        if self._model.words.lemmas:
            _annotate(parses, "own_lemmas", map(self._own_lemmas, parses, forms))
        if self._own_terms is not None:
            _annotate(parses, "own_terms", repeat(self._own_terms))
        return parses

    def _own_lemmas(self, parse: Parse, forms: Sequence[str]) -> dict[tuple[str, str], str]:
        """The user's lemmas for a sentence's words, under the tags of any of its derivations."""
        tables = (self._model.words.lemmas_in(parse.words, forms, ranked.pos) for ranked in parse.ranked)
        return {key: lemma for table in tables for key, lemma in (table or {}).items()}


def _annotate(parses: Sequence[Parse], field: str, values: Iterable[Any]) -> None:
    """Set a field of each new parse, and of its runners-up."""
    for parse, value in zip(parses, values, strict=False):
        for ranked in parse.ranked:
            setattr(ranked, field, value)


def parse_batch(pipeline: Pipeline, batch: Sequence[Sentence], packed: bool) -> list[Parse]:
    """Parse one batch, for the command line, which makes its own. As a method this would be public for ever.

    `packed` parses are quicker for a format that prints in bulk.
    """
    return pipeline._parse_batch(batch, packed)


def check_meanings(pipeline: Pipeline, shows_own_terms: bool, has_tagger: bool) -> None:
    """Raise InputError if the pipeline's sentences may get no meaning. `has_tagger` if it is to choose POS tags."""
    from ccgpipe.pipeline.meaning_check import check_categories
    from ccgpipe.semantics.discourse import Discourse

    check_categories(pipeline._parser, shows_own_terms)
    if has_tagger:  # any sentence shows which tag set it has
        Discourse().add(pipeline.parse("She said that the old dog in the garden was sleeping quietly"))


def load(
    model: PathName | None = None,
    *,
    preset: str = "default",
    chunks: bool = False,
    entities: bool = False,
    encoder: PathName | None = None,
    words: PathName | None = None,
    device: str | None = None,
    **search: Any,
) -> Pipeline:
    """A pipeline for the model named "default", "accurate" or "classic", or the one in a folder.

    `encoder` is a folder that holds a transformer's encoder, and `device` is where it runs, such as "cpu" or "cuda:1".
    `words` is a file of your own abbreviations, tokens to keep whole and lemmas.
    Keywords such as `nbest=5` change the preset's search.
    """
    if preset not in list(PRESETS):
        raise InputError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    stored = Model(model, encoder, words, device)
    given = search_settings(search)
    defaults = (
        LEXICON_ONLY_SEARCH if given.get("lexicon_only") else search_settings(stored.search_defaults) | PRESETS[preset]
    )
    return Pipeline(stored, Search(**defaults | given), chunks, entities)


@lru_cache(maxsize=4)
def _shared(
    folder: PathName | None,
    search: Search,
    chunks: bool,
    entities: bool,
    encoder: str | None,
    words: UserWords,
    device: str | None,
) -> Pipeline:
    """The pipeline that a pickle names. A worker that is sent the same one with every task loads it once."""
    return Pipeline(Model(folder, encoder, words, device), search, chunks, entities)
