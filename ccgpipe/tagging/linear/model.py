"""A log-linear model of tags: a maximum-entropy Markov model, or a conditional random field."""

import math
from collections.abc import Mapping

import numpy as np

from ccgpipe.kernels.ragged import running_total
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.scores.distribution import margin_of
from ccgpipe.storage.arrays import require, require_indices
from ccgpipe.tagging.entries import Entries
from ccgpipe.tagging.features.contexts import NO_TAG, ContextReader, Contexts
from ccgpipe.tagging.features.index import PredicateIndex
from ccgpipe.tagging.features.lexicon import TagDictionary
from ccgpipe.tagging.features.weights import WeightRows
from ccgpipe.tagging.linear import beam
from ccgpipe.tagging.linear.scoring import WEIGHT_STEP, PackedRows, find_rows

_BEAM_WIDTH = 12
_BEAM_MARGIN = 4.0
_HISTORY_MARGIN = 6.0  # added to the beam's for a tag's score without the history; a chunker needs this much
_MARGINALS_MARGIN, _MARGINALS_WIDTH = 5.0, 16
_LATTICE_WIDTH = 256
_CRF_MARGIN = 6.0  # more, since a later word can outweigh any lead


class LinearModel:
    """The predicates' numbering and their weights."""

    def __init__(
        self, index: PredicateIndex, rows: WeightRows, tag_count: int, is_crf: bool, table_cache: TableCache = NO_CACHE
    ) -> None:
        self.index = index
        self.rows = rows
        self.kind = "crf" if is_crf else "maxent"
        self._tag_count = tag_count
        self._packed = PackedRows(**table_cache("rows", lambda: PackedRows.of(index.keys, rows, tag_count)._asdict()))

    @classmethod
    def rounded(cls, index: PredicateIndex, rows: WeightRows, tag_count: int, is_crf: bool) -> "LinearModel":
        """The model as it will be stored, without the features and predicates that round to nothing."""
        steps = np.rint(rows.weights / WEIGHT_STEP).clip(-(2**15), 2**15 - 1).astype(np.int16)
        sizes = np.diff(rows.starts)
        owners = np.repeat(np.arange(len(index)), sizes)
        kept = (steps != 0) | (sizes == tag_count)[owners]
        sizes = np.bincount(owners[kept], minlength=len(index)).astype(np.uint16)
        arrays = {"keys": index.keys[sizes > 0], "sizes": sizes[sizes > 0], "tags": rows.tags[kept]}
        return cls.restore({**arrays, "weights": steps[kept]}, tag_count, is_crf)

    def stored(self) -> dict[str, np.ndarray]:
        sizes, steps = np.diff(self.rows.starts), np.rint(self.rows.weights / WEIGHT_STEP)
        arrays = {"keys": self.index.keys, "sizes": sizes.astype(np.uint16), "tags": self.rows.tags}
        return {**arrays, "weights": steps.astype(np.int16)}

    @classmethod
    def restore(
        cls, arrays: Mapping[str, np.ndarray], tag_count: int, is_crf: bool, table_cache: TableCache = NO_CACHE
    ) -> "LinearModel":
        keys, sizes, tags, steps = (arrays[name] for name in ("keys", "sizes", "tags", "weights"))
        require_indices(sizes, tag_count + 1, "the size of a tagger's row is")
        require_indices(tags, tag_count, "the tag of a feature is")
        fits = sizes.shape == keys.shape and tags.shape == steps.shape == (sizes.sum(),)
        require(fits and steps.dtype == np.int16, "a tagger's weights do not fit its predicates")
        starts = running_total(sizes).astype(np.uint32)
        rows = WeightRows(starts, tags.astype(np.uint16), steps * np.float32(WEIGHT_STEP))
        return cls(PredicateIndex(keys, table_cache), rows, tag_count, is_crf, table_cache)

    def decode(
        self, reader: ContextReader, contexts: Contexts, dictionary: TagDictionary, beta: float | None
    ) -> Entries:
        """The best tags of a batch and, given a beta, the likely ones."""
        sets = dictionary.sets(contexts.word_rows, contexts.pos_rows)
        sets[contexts.given != NO_TAG] = dictionary.any_tag
        wanted = (dictionary.sizes[sets] > 1) | (self.kind == "crf")
        rows, stems = (
            find_rows(self._packed, reader.binary_keys(contexts, wanted)),
            reader.history_stems(contexts, wanted),
        )
        words = beam.Words(
            contexts.sentence_starts, sets, wanted, rows, stems, contexts.real_keys, contexts.amounts, contexts.given
        )
        model = beam.ModelArrays(self._packed, reader.historical, dictionary.starts, dictionary.tags)
        return beam.decode(model, words, self._search(reader.historical, beta), self._tag_count)

    def _search(self, historical: np.ndarray, beta: float | None) -> beam.BeamSettings:
        order = 2 if historical["reads_second_last"].any() else min(len(historical), 1)
        reach = 0.0 if beta is None else margin_of(beta)
        if self.kind == "crf" or beta == 0:
            margin, width, shortlist = (
                _BEAM_MARGIN + _CRF_MARGIN + reach,
                max(_LATTICE_WIDTH, self._tag_count),
                math.inf,
            )
        else:
            margin, width = (_BEAM_MARGIN, _BEAM_WIDTH) if beta is None else (_MARGINALS_MARGIN, _MARGINALS_WIDTH)
            shortlist = max(margin, reach) + _HISTORY_MARGIN
        given = math.inf if beta is None else float(beta)
        return beam.BeamSettings(order, self.kind != "crf", width, margin, shortlist, reach, given)
