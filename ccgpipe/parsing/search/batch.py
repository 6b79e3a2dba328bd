"""The kernel that takes sentences through one pass or both. It is their only caller, so that they compile once."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import inner_kernel, int64, kernel, with_fixed_types
from ccgpipe.parsing.forest.packed import trace
from ccgpipe.parsing.grammar.replay import PlanArrays
from ccgpipe.parsing.grammar.tables import GrammarArrays
from ccgpipe.parsing.search.builder import NODES, ForestBuilder
from ccgpipe.parsing.search.chart import LINKS, OUTCOME, SPANNED, TOO_BIG, UNSPANNED, Chart, fill_chart, least_excess
from ccgpipe.parsing.search.expansion import expand
from ccgpipe.parsing.search.scoring import Context, Scoring
from ccgpipe.parsing.search.tokens import BatchArrays

# A Level as the kernel reads it. The margins are negative logarithms of its betas.
LEVEL = np.dtype(
    [
        ("margin", np.float64),
        ("span_margin", np.float64),
        ("cutoff", np.int64),
        ("seen_rules", np.int64),
        ("max_edges", np.int64),
    ]
)
STEPS_PER_WORD = 6  # its own, a binary one, and two unary ones above each
USUAL_EXCESS = 2.0  # in nats; it changes only the speed
_ROUNDING = 1e-3  # of a sum of costs
_LINKS_PER_CALL = 500_000  # bounds the wait for Ctrl-C


class FirstPass(NamedTuple):
    """The settings of `fill_chart`."""

    levels: np.ndarray  # LEVEL: tried until one spans. With none, the last chart stays
    roots: np.ndarray
    states: int
    brackets: np.ndarray
    lacks: np.ndarray
    exempt: int
    usual_excess: float  # infinite for a whole chart


class SecondPass(NamedTuple):
    """The settings of `expand`."""

    margin: float  # the beam's
    max_edges: int  # with 0 there is no second pass
    is_spanned: bool = True
    tracks: bool = False


@with_fixed_types
@kernel
def run_passes(
    grammar: GrammarArrays,
    plans: PlanArrays,
    scoring: Scoring,
    chart: Chart,
    out: ForestBuilder,
    batch: BatchArrays,
    first: FirstPass,
    second: SecondPass,
    done: int,
    steps: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Parse the sentences after those that are `done`, and return where it stopped. The chart has the last OUTCOME.

    If `steps` is not empty, only the best derivations are wanted. Their step numbers go there in postorder, and `ends`
    [sentences + 1] indexes those. A sentence that fails a pass gets none.
    """
    links = 0
    while done < len(batch.starts) - 1 and links <= _LINKS_PER_CALL:
        words, square = batch.words[batch.starts[done] : batch.starts[done + 1]], batch.square_starts[done]
        context = Context(grammar, scoring, words, batch.heads[square:], batch.spans[square:], out)
        outcome, used = _first_pass(context, chart, batch.supertags, first, second.margin), int64(0)
        links += chart.counts[LINKS]
        if outcome == SPANNED and second.max_edges:
            margin, limit, is_spanned, tracks = second
            outcome = expand(context, plans, chart, is_spanned, tracks, len(steps) > 0, margin, limit)
        if outcome == SPANNED and len(steps):
            used = trace(out.edges, out.labels, out.chosen, out.counts[NODES] - 1, out.kept, steps, ends[done])
        chart.counts[OUTCOME], ends[done + 1] = outcome, ends[done] + used
        done += 1
    return done


@inner_kernel
def _first_pass(context: Context, chart: Chart, supertags: np.ndarray, first: FirstPass, beam_margin: float) -> int:
    """Try the levels until one spans, and return the outcome.

    The beam keeps only derivations within its margin of the cheapest. So a chart is first filled on the guess that the
    cheapest has at most the usual excess, and filled again if it has more. The forest is the same either way.
    """
    levels, roots, states, brackets, lacks, exempt, usual_excess = first
    if not len(levels):
        return SPANNED
    outcome, words, spans = int64(UNSPANNED), context.words, context.spans
    excess = np.inf if len(spans) and levels[0].span_margin < np.inf else beam_margin + usual_excess
    for number in range(len(levels)):
        while outcome == UNSPANNED:
            outcome = fill_chart(
                context.grammar, chart, words, supertags, spans, levels[number], roots, states, brackets, lacks, exempt,
                excess + _ROUNDING,
            )  # fmt: skip
            needed = least_excess(chart, len(words)) + beam_margin
            if outcome == TOO_BIG or not needed > excess:  # so written that NaN ends the loop
                break
            outcome, excess = UNSPANNED, needed + _ROUNDING
    return outcome
