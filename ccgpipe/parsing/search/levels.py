"""The attempts at a sentence, in order: charts until one has a spanning analysis, then forests until one fits."""

from dataclasses import replace
from typing import NamedTuple

from ccgpipe.parsing.search.chart import TOO_BIG, UNSPANNED
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.scores.distribution import margin_of

OVERFULL = -1  # the outcome TOO_BIG at the narrowest beta
_NARROW_MARGIN = 3.0
_LAST_RESORT = 0.01  # of the smallest beta, before a constraint is given up


class ChartLevel(NamedTuple):
    """A level, which is tried only if the last one tried had one of the outcomes in `after`."""

    level: Level
    after: tuple[int | None, ...]  # None is no attempt yet


class ForestLevel(NamedTuple):
    """One attempt at the second pass."""

    tracks: bool  # whether nodes are split by their open dependencies
    margin: float  # -log beam
    max_edges: int | None  # with None, and a margin of 0, an untracked forest always fits


def chart_levels(search: Search) -> list[ChartLevel]:
    first, *later = search.levels()
    calls_for_next = (UNSPANNED,) if search.schedule == "widen" else (TOO_BIG, OVERFULL)
    relaxed, best_only = search.relaxed_level(), max(search.levels())._replace(beta=1.0)
    return [
        ChartLevel(first, after=(None,)),
        *(ChartLevel(level, after=calls_for_next) for level in later),
        *([ChartLevel(relaxed, after=(UNSPANNED, TOO_BIG))] if relaxed else []),
        ChartLevel(best_only, after=(OVERFULL,)),
    ]


def steered_levels(search: Search) -> list[ChartLevel]:
    """The levels for a sentence with constraints, unknown to the supertagger: one more, and the first held back."""
    search = replace(search, span_beta=0.0)
    levels = chart_levels(search)
    if search.schedule != "widen":
        return levels
    first, *wider = search.levels()
    last = min(search.levels())._replace(beta=search.lowest_beta * _LAST_RESORT)
    return [
        *(ChartLevel(level, after=(None, UNSPANNED)) for level in wider),
        ChartLevel(first, after=(None, TOO_BIG)),
        *levels[1 + len(wider) :],
        ChartLevel(last, after=(UNSPANNED, TOO_BIG)),
    ]


def forest_levels(search: Search, tracks: bool) -> list[ForestLevel]:
    margin = margin_of(search.beam)
    margins = [margin, *(narrower for narrower in (_NARROW_MARGIN, 0.0) if narrower < margin)]
    return [*(ForestLevel(tracks, slack, search.max_edges) for slack in margins), ForestLevel(False, 0.0, None)]
