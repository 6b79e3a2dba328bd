"""The stages joined: sentences in, one parse for each out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError, ModelError
from ccgpipe.parsing.settings import MAX_WORDS, PRESETS, Search
from ccgpipe.pipeline.model import EMBEDDED, Model
from ccgpipe.pipeline.splicing import QUOTE_TAGS, find_quotes, join_pieces, restore_quotes
from ccgpipe.pipeline.taggers import pos_tags, tag_batch
from ccgpipe.result import Parse
from ccgpipe.result.building import build_parse
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.support.files import PathName
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tasks import TASKS
from ccgpipe.text.batches import batches
from ccgpipe.text.inputs import Scores, SentenceInput, SupertaggedSentence, as_sentence, as_sentences
from ccgpipe.text.pieces import cut_points
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence

_PIECE_WORDS = 100  # of a sentence that is too long to parse whole


class _Piece(NamedTuple):
    """What goes through the taggers and the parser as one sentence."""

    forms: Sequence[str]
    pos: Sequence[str] | None
    scores: Sequence[Scores] | None

    def select(self, places: Sequence[int]) -> "_Piece":
        return _Piece._make(column and [column[place] for place in places] for column in self)


class Pipeline:
    """Made by `load`. It is safe to call from several threads, and pickles as its folder and settings."""

    def __init__(self, model: Model, search: Search, chunks: bool, entities: bool) -> None:
        self._model, self._search = model, search
        self._extras = [name for name, is_wanted in (("chunk", chunks), ("ner", entities)) if is_wanted]

    def __reduce__(self) -> tuple[Any, ...]:
        folder = None if self._model.folder == EMBEDDED else self._model.folder
        return _shared, (
            folder,
            self._search,
            "chunk" in self._extras,
            "ner" in self._extras,
        )

    def parse(self, sentence: SentenceInput) -> Parse:
        """One sentence: a string, or a list of words, of (word, POS) pairs or of (word, POS, supertags)."""
        return self._parse_batch([as_sentence(sentence)])[0]

    def pipe(self, sentences: Iterable[SentenceInput]) -> Iterator[Parse]:
        """A parse for each sentence, in order. Much faster than calling `parse` on each."""
        if isinstance(sentences, str):
            raise InputError("pipe takes many sentences; use parse for one, or parse_text for running text")
        return (parse for batch in batches(as_sentences(sentences)) for parse in self._parse_batch(batch))

    def parse_text(self, text: str) -> Iterator[Parse]:
        """Split running text into sentences, and parse each."""
        if not isinstance(text, str):
            raise InputError(f"parse_text takes one string, not {text!r:.40}")
        return self.pipe(sentences_in(text, "text", self._model.splitter))

    def tag(self, sentences: Iterable[SentenceInput], task: str = "pos") -> Iterator[list[tuple[str, str]]]:
        """Each sentence's words with their tags. The task is pos, super, chunk or ner."""
        if task not in TASKS or isinstance(sentences, str):
            raise InputError(f"tag takes many sentences, and one of the tasks {', '.join(TASKS)}")
        for batch in batches(as_sentences(sentences)):
            tags = tag_batch(self._model, task, batch)[1].sentences()
            yield from (list(zip(each.words, own, strict=True)) for each, own in zip(batch, tags, strict=True))

    @cached_property
    def _tagset(self) -> tuple[Category, ...]:
        try:
            return tuple(map(Category.parse, self._model.tagger("super").tags))
        except InputError as error:
            raise ModelError(f"{self._model.folder}: a tag of the supertagger is damaged: {error}") from None

    @cached_property
    def _knows_quotes(self) -> bool:
        return any(QUOTE_TAGS.keys() & step.children for step in self._model.parser.model.seen)

    def _parse_batch(self, batch: Sequence[Sentence]) -> list[Parse]:
        wholes = [_Piece(s.forms, s.pos, s.scores if isinstance(s, SupertaggedSentence) else None) for s in batch]
        cuts = list(map(self._cut, wholes))
        results = iter(self._parse_pieces([piece for pieces in cuts for piece in pieces]))
        parses = []
        for sentence, whole, pieces in zip(batch, wholes, cuts, strict=True):
            parse = (
                next(results)
                if len(pieces) == 1
                else join_pieces(list(islice(results, len(pieces))))
                if pieces
                else None
            )
            if parse is None or len(parse.words) < len(whole.forms):
                parse = restore_quotes(parse, whole.forms, self._model.parser.model.grammar)
            is_spaced = sentence.pos is None and sentence.text == " ".join(sentence.words)
            spans = None if is_spaced else sentence.spans
            for each in (parse, *parse.alternatives):
                each.words, each.text, each.spans = sentence.words, sentence.text, spans
                each.line, each.offset = sentence.line, sentence.offset
            parses.append(parse)
        for task in self._extras:
            forms, pos = (
                [whole.forms for whole in wholes],
                Tagging.from_strings([parse.pos for parse in parses]),
            )
            for parse, tags in zip(parses, self._model.tagger(task).tag(forms, pos).sentences(), strict=True):
                for each in parse.ranked:
                    setattr(each, "chunks" if task == "chunk" else "entities", tags)
        return parses

    def _cut(self, whole: _Piece) -> list[_Piece]:
        """Without quotation marks if the model has never seen one, and in pieces if it is too long."""
        if not self._knows_quotes and (quotes := find_quotes(whole.forms)):
            whole = whole.select([place for place in range(len(whole.forms)) if place not in quotes])
        if len(whole.forms) <= MAX_WORDS:
            return [whole] if whole.forms else []
        return [whole.select(range(*ends)) for ends in pairwise(cut_points(whole.forms, _PIECE_WORDS))]

    def _parse_pieces(self, pieces: Sequence[_Piece]) -> list[Parse]:
        """Each kind of input goes through together."""
        kinds = [(piece.pos is None, piece.scores is None) for piece in pieces]
        results = {}
        for kind in set(kinds):
            scored = self._scored([piece for piece, own in zip(pieces, kinds, strict=True) if own == kind])
            outputs = zip(self._model.parser.parse(scored, self._search), scored.words, scored.pos, strict=True)
            results[kind] = iter([build_parse(*each, self._model.parser.model.grammar) for each in outputs])
        return [next(results[kind]) for kind in kinds]

    def _scored(self, pieces: Sequence[_Piece]) -> ScoredBatch:
        forms, given, scores = zip(*pieces, strict=True)
        if scores[0]:
            return batch_from_probabilities(forms, pos_tags(self._model, forms, given, None).sentences(), scores)
        supertagger = self._model.tagger("super")
        pos = pos_tags(self._model, forms, given, supertagger.pos_beta)
        distribution = supertagger.distribution(forms, pos, beta=self._search.lowest_beta)
        return ScoredBatch(forms, pos.sentences(), self._tagset, distribution)


def load(
    model: PathName | None = None,
    *,
    preset: str = "default",
    chunks: bool = False,
    entities: bool = False,
    **search: Any,
) -> Pipeline:
    """The embedded model, or the one in a folder. Keywords such as `nbest=5` change the preset's search."""
    if preset not in PRESETS:
        raise InputError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    known = [field.name for field in fields(Search)]
    if unknown := sorted(search.keys() - set(known)):
        raise InputError(f"unknown setting {unknown[0]!r}; choose from {', '.join(known)}")
    for name in search.keys() & {"betas", "cutoffs", "roots"}:
        value = search[name]
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        search[name] = tuple(map(str, values) if name == "roots" else values)
    return Pipeline(Model(model), replace(PRESETS[preset], **search), chunks, entities)


@lru_cache(maxsize=4)
def _shared(folder: PathName | None, search: Search, chunks: bool, entities: bool) -> Pipeline:
    """A worker that is sent the same pipeline with every task loads it once."""
    return Pipeline(Model(folder), search, chunks, entities)
