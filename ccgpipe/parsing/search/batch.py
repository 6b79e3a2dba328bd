"""Both passes over many sentences in one call, for the usual case: the best derivation, by the seen rules."""

import numpy as np

from ccgpipe.kernels import int64, kernel, with_fixed_types
from ccgpipe.parsing.forest.packed import trace
from ccgpipe.parsing.grammar.replay import PlanArrays
from ccgpipe.parsing.grammar.tables import GrammarArrays
from ccgpipe.parsing.search.builder import NODES, ForestBuilder
from ccgpipe.parsing.search.chart import LINKS, SPANNED, TOO_BIG, UNSPANNED, Chart, fill_chart, least_excess
from ccgpipe.parsing.search.expansion import expand
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.tokens import BatchArrays

# A Level as the kernel reads it. The margins are negative logarithms of its betas.
LEVEL = np.dtype([("margin", np.float64), ("span_margin", np.float64), ("cutoff", np.int64), ("max_edges", np.int64)])
STEPS_PER_WORD = 6  # its own, a binary one, and two unary ones above each
USUAL_EXCESS = 2.0  # in nats; it changes only the speed
_ROUNDING = 1e-3  # of a sum of costs
_LINKS_PER_CALL = 500_000  # bounds the wait for Ctrl-C


@with_fixed_types
@kernel
def best_derivations(
    grammar: GrammarArrays,
    plans: PlanArrays,
    scoring: Scoring,
    chart: Chart,
    out: ForestBuilder,
    batch: BatchArrays,
    roots: np.ndarray,
    states: int,
    levels: np.ndarray,
    beam_margin: float,
    usual_excess: float,
    first: int,
    steps: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Parse the sentences from `first` on, and return where it stopped. Each tries the LEVEL records until one spans.

    Their step numbers go into `steps` in postorder, and `ends` [sentences + 1] indexes those. A sentence that needs
    more than this gets none.

    The beam keeps only derivations within its margin of the cheapest. So a chart is first filled on the guess that the
    cheapest has at most the `usual_excess`, and filled again if it has more. The forest is the same either way.
    """
    brackets, lacks, links = np.zeros((0, 0), np.int32), np.zeros((0, 0), np.uint8), 0
    yes, no = first >= 0, first < 0  # literals would compile the passes again
    stack = np.empty(2 * STEPS_PER_WORD * len(chart.cells), np.int32)
    for sentence in range(first, len(batch.starts) - 1):
        if links > _LINKS_PER_CALL:
            return sentence
        words, ends[sentence + 1] = batch.words[batch.starts[sentence] : batch.starts[sentence + 1]], ends[sentence]
        heads = _square(batch.heads, batch.square_starts[sentence], len(words))
        spans = _square(batch.spans, batch.square_starts[sentence], len(words))
        outcome, limit = int64(UNSPANNED), int64(0)
        excess = np.inf if len(spans) and levels[0].span_margin < np.inf else beam_margin + usual_excess
        for level in levels:
            while outcome == UNSPANNED:
                limit, pruning = level.max_edges, spans if level.span_margin < np.inf else spans[:0]
                outcome = fill_chart(
                    grammar, chart, words, batch.supertags, roots, level.margin, level.cutoff, yes, states, limit,
                    brackets, lacks, int64(0), pruning, level.span_margin, excess + _ROUNDING,
                )  # fmt: skip
                links += chart.counts[LINKS]
                needed = least_excess(chart, len(words)) + beam_margin
                if outcome == TOO_BIG or not needed > excess:  # so written that NaN ends the loop
                    break
                outcome, excess = UNSPANNED, needed + _ROUNDING
        if outcome == SPANNED:
            outcome = expand(grammar, plans, scoring, chart, out, words, heads, spans, yes, no, beam_margin, limit)
        if outcome == SPANNED:
            traced = trace(out.edges, out.labels, out.chosen, out.counts[NODES] - 1, stack)
            for step in traced[: len(traced) * (len(traced) <= STEPS_PER_WORD * len(words))]:
                steps[ends[sentence + 1]] = step
                ends[sentence + 1] += 1
    return len(batch.starts) - 1


@kernel
def _square(flat: np.ndarray, first: int, length: int) -> np.ndarray:
    """A sentence's matrix, which is empty if `flat` is."""
    size = length if len(flat) else 0
    return flat[first : first + size * size].reshape(size, size)
