"""A parsed batch. Its plain sentences stay as arrays until a Parse is wanted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.parsing.derivations import Derivations
from ccgpipe.result.building import place_of
from ccgpipe.result.parse import FRAGMENTS, OK, KnownDependencies, Parse
from ccgpipe.text.sentence import Sentence


class PlainParses(NamedTuple):
    """Sentences that were parsed whole, from their words alone, and have one derivation each and nothing more."""

    sentences: Sequence[Sentence]
    pos: Sequence[Sequence[str]]
    derivations: Derivations
    grammar: Grammar

    def parses(self) -> list[Parse]:
        grammar, rows = self.grammar, (self.sentences, self.pos, self.derivations.is_spanning, self.derivations.each())
        return [
            Parse(
                sentence.words,
                pos,
                steps,
                OK if is_spanning else FRAGMENTS,
                grammar=grammar,
                known_dependencies=KnownDependencies(steps, grammar, dependencies),
                **place_of(sentence),
            )
            for sentence, pos, is_spanning, (steps, dependencies) in zip(*rows, strict=True)
        ]


class ParsedBatch(NamedTuple):
    """One result for each sentence."""

    plain: PlainParses | None
    places: Sequence[int]  # of the plain sentences in the batch
    others: Mapping[int, Parse]  # by their places

    @property
    def size(self) -> int:
        return len(self.places) + len(self.others)

    @property
    def spanned(self) -> int:
        plain = sum(self.plain.derivations.is_spanning) if self.plain else 0
        return plain + sum(parse.status == OK for parse in self.others.values())

    def unusual(self) -> dict[int, Parse]:
        """By their places: the other sentences, and the plain ones that are fragments."""
        if not self.plain or all(self.plain.derivations.is_spanning):
            return dict(self.others)
        return {at: parse for at, parse in enumerate(self.parses()) if at in self.others or parse.status != OK}

    def parses(self) -> list[Parse]:
        found = {**dict(zip(self.places, self.plain.parses() if self.plain else (), strict=True)), **self.others}
        return list(map(found.__getitem__, range(self.size)))
