"""Parses as NLTK trees, and the taggers and parser behind NLTK's interfaces."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from nltk import Tree
from nltk.parse.api import ParserI
from nltk.tag.api import TaggerI

from ccgpipe.ccg.derivation import fold
from ccgpipe.pipeline.pipeline import load
from ccgpipe.result import Parse
from ccgpipe.support.files import PathName

__all__ = ["Parser", "Tagger", "to_tree"]


def to_tree(parse: Parse) -> Tree:
    """The derivation as an NLTK tree. Labels are categories, as strings, and leaves are words."""
    return fold(
        parse.steps,
        lambda step, position: Tree(step.category.text, [parse.words[position]]),
        lambda step, children: Tree(step.category.text, children),
    )


class Tagger(TaggerI):
    """A tagger behind NLTK's TaggerI. The task is pos, super, chunk or ner."""

    def __init__(self, task: str = "pos", model: PathName | None = None) -> None:
        self._task, self._pipeline = task, load(model)

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        listed = list(map(list, sentences))
        tagged = self._pipeline.tag(filter(None, listed), self._task)
        return [next(tagged) if words else [] for words in listed]


class Parser(ParserI):
    """The pipeline, behind NLTK's ParserI.

    The settings are those of `ccgpipe.load`. With `nbest=K`, a sentence has up to K trees.
    """

    def __init__(self, model: PathName | None = None, **settings: Any) -> None:
        self._pipeline = load(model, **settings)

    def parse(self, sent: Sequence[str]) -> Iterator[Tree]:
        return map(to_tree, self._pipeline.parse(sent).ranked)

    def parse_sents(self, sents: Iterable[Sequence[str]]) -> Iterator[Iterator[Tree]]:
        return (map(to_tree, parse.ranked) for parse in self._pipeline.pipe(sents))
