"""The stages joined: sentences in, one parse for each out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.parsing.output import ParserOutput
from ccgpipe.parsing.settings import PRESETS, Search
from ccgpipe.pipeline.checks import check_roots, search_settings
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.plan import SentencePlan
from ccgpipe.pipeline.taggers import pos_tags, tag_batch
from ccgpipe.result import Parse
from ccgpipe.result.building import build_parse
from ccgpipe.result.positions import QUOTE_TAGS, Selection
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.support.files import PathName
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tasks import TASKS
from ccgpipe.text.batches import batches
from ccgpipe.text.documents import as_documents, sentences_of
from ccgpipe.text.inputs import Scores, SentenceInput, SupertaggedSentence, as_sentence, as_sentences
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence
from ccgpipe.text.user_words import UserWords

_ANNOTATIONS = {"chunk": "chunks", "ner": "entities"}  # the field of a Parse that each tagger fills


class _Piece(NamedTuple):
    """What goes through the supertagger and the parser as one sentence."""

    forms: Sequence[str]
    pos: Sequence[str] | None
    supertags: Sequence[Scores] | None

    @staticmethod
    def of(sentence: Sentence, forms: Sequence[str], words: Selection) -> "_Piece":
        supertags = words.take(sentence.scores) if isinstance(sentence, SupertaggedSentence) else None
        return _Piece(words.take(forms), sentence.pos and words.take(sentence.pos), supertags)


class Pipeline:
    """A model's taggers and parser, ready to run.

    Made by `load`. It is safe to call from several threads, and pickles as its folder and settings.
    """

    def __init__(self, model: Model, search: Search, chunks: bool, entities: bool) -> None:
        self._model, self._search = model, search
        self._extras = [name for name, is_wanted in (("chunk", chunks), ("ner", entities)) if is_wanted]
        self._unchecked_roots = search.roots

    def __reduce__(self) -> tuple[Any, ...]:
        model = self._model
        extras = "chunk" in self._extras, "ner" in self._extras
        return _shared, (model.source, self._search, *extras, model.encoder, model.words)

    def parse(self, sentence: SentenceInput) -> Parse:
        """One sentence: a string, or a list of words, of (word, POS) pairs or of (word, POS, supertags)."""
        return self._parse_batch([as_sentence(sentence, self._model.tokenising)])[0]

    def pipe(self, sentences: Iterable[SentenceInput]) -> Iterator[Parse]:
        """A parse for each sentence, in order. Much faster than calling `parse` on each."""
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

    def tag(self, sentences: Iterable[SentenceInput], task: str = "pos") -> Iterator[list[tuple[str, str]]]:
        """Each sentence's words with their tags. The task is pos, super, chunk or ner."""
        if task not in TASKS or isinstance(sentences, str):
            raise InputError(f"tag takes many sentences, and one of the tasks {', '.join(TASKS)}")
        for batch in batches(as_sentences(sentences, self._model.tokenising)):
            tags = tag_batch(self._model, task, batch)[1].sentences()
            yield from (list(zip(each.words, own, strict=True)) for each, own in zip(batch, tags, strict=True))

    @cached_property
    def _knows_quotes(self) -> bool:
        return any(QUOTE_TAGS.keys() & step.children for step in self._model.parser.model.seen)

    def _check_roots(self, batch: Sequence[Sentence]) -> None:
        model = self._model.parser.model
        given = [c for each in batch if isinstance(each, SupertaggedSentence) for own in each.scores for c in own]
        seen = {category for step in model.seen for category in (step.category, *step.children)}
        check_roots(self._unchecked_roots, [*model.grammar.roots, *seen, *given], are_all=not given)
        self._unchecked_roots = ()

    def _parse_batch(self, batch: Sequence[Sentence]) -> list[Parse]:
        if self._unchecked_roots:
            self._check_roots(batch)
        grammar, forms = self._model.parser.model.grammar, [sentence.forms for sentence in batch]
        plans = [SentencePlan(own, drops_quotes=not self._knows_quotes) for own in forms]
        pieces = [
            _Piece.of(sentence, own, words)
            for sentence, own, plan in zip(batch, forms, plans, strict=True)
            for words in plan.pieces
        ]
        piece_pos, piece_outputs = self._parse_pieces(pieces)
        pos = [plan.pos_back(list(islice(piece_pos, len(plan.pieces)))) for plan in plans]
        outputs = [plan.output_back(list(islice(piece_outputs, len(plan.pieces))), grammar) for plan in plans]
        for number, sentence in enumerate(batch):
            if sentence.has_long_token:
                outputs[number] = ParserOutput(outputs[number].candidates[:1], False)
        annotations = {
            _ANNOTATIONS[task]: self._model.tagger(task).tag(forms, Tagging.from_strings(pos)).sentences()
            for task in self._extras
        }
        return [
            build_parse(
                outputs[number],
                sentence.words,
                pos[number],
                grammar,
                text=sentence.text,
                spans=None if sentence.pos is None and sentence.text == " ".join(sentence.words) else sentence.spans,
                line=sentence.line,
                offset=sentence.offset,
                own_lemmas=self._model.words.lemmas_in(sentence.words, forms[number], pos[number]),
                document=sentence.document,
                **{name: tags[number] for name, tags in annotations.items()},
            )
            for number, sentence in enumerate(batch)
        ]

    def _parse_pieces(self, pieces: Sequence[_Piece]) -> tuple[Iterator[Sequence[str]], Iterator[ParserOutput]]:
        """Each piece's POS tags and analysis. Pieces that were given the same kinds of tag go through together."""
        kinds = [(piece.pos is None, piece.supertags is None) for piece in pieces]
        pos, outputs = {}, {}
        for kind in set(kinds):
            scored = self._score([piece for piece, own in zip(pieces, kinds, strict=True) if own == kind])
            pos[kind], outputs[kind] = iter(scored.pos), iter(self._model.parser.parse(scored, self._search))
        return (next(pos[kind]) for kind in kinds), (next(outputs[kind]) for kind in kinds)

    def _score(self, pieces: Sequence[_Piece]) -> ScoredBatch:
        forms, pos, supertags = zip(*pieces, strict=True)
        if not supertags[0]:
            return self._model.supertagger.score(forms, pos, self._search.lowest_beta)
        if not self._model.tags_jointly:
            return batch_from_probabilities(forms, pos_tags(self._model, forms, pos, None).sentences(), supertags)
        found = self._model.supertagger.score(forms, pos, 1.0)  # given categories do not settle attachment
        return batch_from_probabilities(forms, found.pos, supertags)._replace(heads=found.heads, spans=found.spans)


def load(
    model: PathName | None = None,
    *,
    preset: str = "default",
    chunks: bool = False,
    entities: bool = False,
    encoder: PathName | None = None,
    words: PathName | None = None,
    **search: Any,
) -> Pipeline:
    """A pipeline for the model named "default" or "accurate", or the one in a folder.

    `encoder` is a folder that holds a transformer's encoder. Keywords such as `nbest=5` change the preset's search.
    `words` is a file of your own abbreviations, tokens to keep whole and lemmas.
    """
    if preset not in list(PRESETS):
        raise InputError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    stored = Model(model, encoder, words)
    settings = search_settings(stored.search_defaults) | PRESETS[preset] | search_settings(search)
    return Pipeline(stored, Search(**settings), chunks, entities)


@lru_cache(maxsize=4)
def _shared(
    folder: PathName | None,
    search: Search,
    chunks: bool,
    entities: bool,
    encoder: str | None = None,
    words: UserWords | None = None,
) -> Pipeline:
    """The pipeline that a pickle names. A worker that is sent the same one with every task loads it once."""
    return Pipeline(Model(folder, encoder, words), search, chunks, entities)
