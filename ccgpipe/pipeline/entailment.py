"""Entailment between texts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.pipeline.pipeline import Pipeline, load
from ccgpipe.result import OK, Parse
from ccgpipe.result.document import Document
from ccgpipe.semantics.inference.background import read_knowledge
from ccgpipe.semantics.inference.entailment import SECONDS, Judge
from ccgpipe.semantics.inference.hints import missed
from ccgpipe.semantics.inference.readings import READINGS, predicative_adjectives
from ccgpipe.semantics.inference.statements import Statement
from ccgpipe.semantics.inference.verdict import Verdict
from ccgpipe.semantics.inference.wordnet import WordNet
from ccgpipe.semantics.lexicon.templates import Templates, load_templates
from ccgpipe.support.files import ENCODING, PathName, read_lines
from ccgpipe.text.marked import marked

Text = str | Parse | Document
_REMEMBERED_TEXTS = 4096  # problems often share premises


class Reader:
    """Parses a problem's texts, and remembers the latest."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._parsed = lru_cache(_REMEMBERED_TEXTS)(lambda text: tuple(pipeline.parse_text(text)))

    def parses(self, texts: Text | Iterable[Text]) -> list[Parse]:
        parses: list[Parse] = []
        for text in texts if isinstance(texts, Sequence) and not isinstance(texts, str) else [texts]:
            if not isinstance(text, Text):
                raise InputError(f"a premise or hypothesis is a string, a Parse or a Document, not {text!r:.40}")
            parses += self._parsed(text) if isinstance(text, str) else [text] if isinstance(text, Parse) else text
        return parses

    def reread(self, parse: Parse, adjectives: set[str]) -> Parse:
        """Parse a sentence again if it goes against what is known of it."""
        if (hints := missed(parse, adjectives)) is None:
            return parse
        again = self._pipeline.parse(marked(parse.words, pos=hints.tags, constituents=hints.constituents))
        best, *others = (replace(reading, text=parse.text, spans=parse.spans) for reading in again.ranked)
        return replace(best, alternatives=others) if again.status == OK and not again.unmet else parse


def load_reader(
    model: PathName | None = None,
    encoder: PathName | None = None,
    words: PathName | None = None,
    device: str | None = None,
) -> Reader:
    """A reader that gives the judge several readings of each sentence."""
    return Reader(load(model, encoder=encoder, words=words, device=device, nbest=READINGS, distinct=True))


_default_reader, _wordnet = lru_cache(1)(load_reader), lru_cache(1)(WordNet)


def entails(
    premises: Text | Sequence[Text],
    hypothesis: Text,
    *,
    pipeline: Pipeline | None = None,
    wordnet: bool | PathName = False,
    seconds: float = SECONDS,
    strict: bool = True,
    templates: PathName | None = None,
    knowledge: Text | Sequence[Text] | os.PathLike[str] = (),
) -> Verdict:
    """A string that is `entailment`, `contradiction` or `neutral`, with a `reason`, `formulas` and a `proof`.

    `wordnet` is True to look for the user's copy, or its folder. Unless `strict`, the texts describe one scene, so
    "a dog" is the same dog in each. `templates` is a file of the user's semantic templates. `knowledge` is English
    sentences that are always true, or the Path of a file of them.
    """
    reader = Reader(pipeline) if pipeline else _default_reader()
    return decide(make_judge(reader, wordnet, seconds, strict, templates, knowledge), reader, premises, hypothesis)


def make_judge(
    reader: Reader,
    wordnet: bool | PathName = False,
    seconds: float = SECONDS,
    strict: bool = True,
    templates: PathName | None = None,
    knowledge: Text | Sequence[Text] | os.PathLike[str] = (),
    encoding: str = ENCODING,
) -> Judge:
    lexicon = None if wordnet is False else _wordnet(None if wordnet is True else Path(wordnet))
    entries = load_templates(templates)
    if isinstance(knowledge, os.PathLike):
        background = tuple(_knowledge_in(Path(knowledge), encoding, reader, entries))
    else:
        background = tuple(one for parse in reader.parses(knowledge) for one in read_knowledge(parse, entries))
    return Judge(seconds, lexicon, entries, strict, background)


def _knowledge_in(path: Path, encoding: str, reader: Reader, templates: Templates) -> Iterator[Statement]:
    """A file's sentences. None runs on over a line, and a line that begins with # is a comment."""
    for number, line in read_lines(path, encoding):
        try:
            for parse in () if line.lstrip().startswith("#") else reader.parses(line):
                yield from read_knowledge(parse, templates)
        except InputError as error:
            raise error.at(path, number) from None


def decide(judge: Judge, reader: Reader, premises: Text | Sequence[Text], hypothesis: Text) -> Verdict:
    given, claim = reader.parses(premises), reader.parses([hypothesis])
    if not claim:
        raise InputError("the hypothesis is empty")
    texts = [*premises, hypothesis] if isinstance(premises, Sequence) else [premises, hypothesis]
    texts += [parse for text in texts if isinstance(text, Document) for parse in text]  # the user's own parses stay
    adjectives = predicative_adjectives([*given, *claim])
    given, claim = ([one if one in texts else reader.reread(one, adjectives) for one in own] for own in (given, claim))
    return judge.verdict(given, claim)
