"""Parses whose derivations stay in their batch's arrays until they are read, and the arrays of any parses."""

from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, chain
from typing import Any

import numpy as np

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES
from ccgpipe.parsing.output import Derivations
from ccgpipe.result.parse import KnownDependencies, Parse, dependency_fields
from ccgpipe.support.columns import coded
from ccgpipe.support.locks import cached_property
from ccgpipe.text.sentence import Sentence

_UNPACKED = frozenset(["steps", "grammar", "known_dependencies", "categories", "dependencies"])


class PackedParse(Parse):
    """A Parse that is made with no derivation of its own. Its other fields are set, or have their defaults."""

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

    def __getstate__(self) -> dict[str, Any]:
        lazy = {name: getattr(self, name) for name in ("steps", "grammar", "known_dependencies", "spans")}
        return {
            name: value for name, value in super().__getstate__().items() if name not in ("packed", "_known")
        } | lazy


def columns_of(parses: Sequence[Parse]) -> Derivations:
    """The parses' derivations as arrays. Those of a whole batch are the parser's, unless its owner has touched one."""
    states = list(map(vars, parses))
    if states and all("packed" in state and _UNPACKED.isdisjoint(state) for state in states):
        derivations = states[0]["packed"][0]
        numbers = [state["packed"][1] for state in states if state["packed"][0] is derivations]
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
    return np.fromiter(accumulate(map(len, runs), initial=0), np.intp)
