"""Parses whose derivations stay in their batch's arrays until they are read, and the arrays of any parses."""

from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, chain

import numpy as np

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES
from ccgpipe.parsing.output import Derivations
from ccgpipe.result.parse import KnownDependencies, Parse, dependency_fields
from ccgpipe.support.columns import coded
from ccgpipe.support.locks import cached_property
from ccgpipe.text.sentence import Sentence


class PackedParse(Parse):
    """A Parse that is made with no derivation of its own, to be printed with its batch.

    It keeps that whole batch alive, and a change to its derivation would not be printed, so no user is given one.
    """

    packed: tuple[Derivations, int, Grammar, Sentence]  # with its number among those

    @cached_property
    def _known(self) -> KnownDependencies:
        derivations, number, grammar, _ = self.packed
        steps, _, dependencies = derivations.unpack(number)
        return KnownDependencies(steps, grammar, dependencies)

    @cached_property
    def steps(self) -> Sequence[Step]:  # type: ignore[override]
        return self._known.steps

    @cached_property
    def grammar(self) -> Grammar:  # type: ignore[override]
        return self.packed[2]

    @cached_property
    def known_dependencies(self) -> KnownDependencies:  # type: ignore[override]
        return self._known

    @cached_property
    def spans(self) -> Sequence[tuple[int, int]] | None:  # type: ignore[override]
        return self.packed[3].own_spans


def columns_of(parses: Sequence[Parse]) -> Derivations:
    """The parses' derivations as arrays. Those of a whole packed batch are the parser's."""
    packed = [parse.packed for parse in parses if type(parse) is PackedParse and "packed" in vars(parse)]
    if packed and len(packed) == len(parses):
        derivations = packed[0][0]
        numbers = [number for source, number, _, _ in packed if source is derivations]
        if numbers == list(range(len(parses))) and len(parses) == len(derivations.word_starts) - 1:
            return derivations
    fields = [list(dependency_fields(parse)) for parse in parses]
    heads, categories, slots, arguments, links, probabilities = (
        zip(*chain.from_iterable(fields), strict=True) if any(fields) else [()] * 6
    )
    return Derivations(
        *(_starts(parse.steps for parse in parses), coded(chain.from_iterable(parse.steps for parse in parses))),
        _starts(parse.words for parse in parses),
        coded(chain.from_iterable(parse.categories for parse in parses)),
        _starts(fields),
        np.array([heads, slots, arguments, list(map(LINK_NAMES.index, links))], np.intp).T,
        coded(categories),
        probabilities if probabilities.count(None) < len(probabilities) else (),
    )


def _starts(runs: Iterable[Sized]) -> np.ndarray:
    """As `kernels.ragged.starts_of`, which would make the printers import numba."""
    return np.fromiter(accumulate(map(len, runs), initial=0), np.intp)
