"""Choosing a log-linear tagger's features, and estimating their weights."""

from collections.abc import Sequence

import numpy as np

from ccgpipe.kernels import kernel
from ccgpipe.kernels.ragged import running_total
from ccgpipe.maxent import estimate
from ccgpipe.maxent.objective import Summed
from ccgpipe.support.files import PathName
from ccgpipe.tagging.features.contexts import NO_TAG, history_key
from ccgpipe.tagging.features.corpus import TrainingCorpus
from ccgpipe.tagging.features.index import PredicateIndex, counted, frequent_keys
from ccgpipe.tagging.features.lexicon import TagDictionary
from ccgpipe.tagging.features.weights import Features, WeightRows
from ccgpipe.tagging.linear.model import LinearModel
from ccgpipe.tagging.linear.objectives import ChainObjective, TaggedWords, WordObjective
from ccgpipe.tagging.task import Options

_CONJUNCTION_CUTOFF = 2
_FULL_ROW_SHARE = 0.25  # a predicate seen with this share of the tags gets a weight for every tag


class Problem:
    """A log-linear tagger's training objective: this rank's words, over features that all ranks agree on."""

    def __init__(
        self, corpus: TrainingCorpus, dictionary: TagDictionary, options: Options, base: LinearModel | None = None
    ) -> None:
        self.tag_count = int(dictionary.sizes[dictionary.any_tag])
        self._is_crf = options.model == "crf"
        reader, contexts, gold = corpus
        sets = dictionary.sets(contexts.word_rows, contexts.pos_rows)
        sets[~dictionary.holds(sets, gold)] = dictionary.any_tag
        lengths = np.diff(contexts.sentence_starts)
        if self._is_crf:
            is_whole = np.diff(running_total(gold < 0)[contexts.sentence_starts]) == 0
            self.wanted = wanted = np.repeat(is_whole, lengths)
            keys, templates = reader.keys(contexts, wanted), reader.static
        else:
            self.wanted = wanted = (gold >= 0) & (dictionary.sizes[sets] > 1)
            keys = np.hstack([_gold_history_keys(corpus, wanted), reader.keys(contexts, wanted)])
            templates = np.concatenate([reader.historical, reader.static])
        cutoffs = np.ones(keys.shape[1], np.int64)
        cutoffs[: len(templates)][templates["size"] > 1] = _CONJUNCTION_CUTOFF
        transition_keys = self._transition_keys(reader.historical)
        known = base.index if base else PredicateIndex(np.zeros(0, np.int64))
        self._index = known.extended(np.concatenate([transition_keys, frequent_keys(keys, cutoffs)]))
        features = Features(self._index.numbers(keys), contexts.amounts[wanted])
        del keys
        self.events = TaggedWords(features, sets[wanted], gold[wanted], dictionary.starts, dictionary.tags)
        transitions = self._index.numbers(transition_keys)
        self.rows = self._choose_features(options.feature_cutoff, transitions, base)
        self.objective = (
            WordObjective(self.events, self.rows, self.tag_count)
            if not self._is_crf
            else (
                ChainObjective(
                    self.events,
                    self.rows,
                    running_total(lengths[is_whole & (lengths > 0)]),
                    self.rows.starts[transitions, None] + np.arange(self.tag_count),
                )
            )
        )

    def _transition_keys(self, historical: np.ndarray) -> np.ndarray:
        if not self._is_crf:
            return np.zeros(0, np.int64)
        previous = np.array([*range(self.tag_count), NO_TAG], np.int32)
        stems = np.full((len(previous), 1), historical["seed"][0])
        return _history_keys(historical, stems, previous, previous)[:, 0]

    def _choose_features(self, cutoff: int, full: np.ndarray, base: LinearModel | None) -> WeightRows:
        """The pairs of predicate and tag that were seen, with the weights of the base model, if any."""
        count, gold = self.tag_count, self.events.gold
        chosen = []
        for column in self.events.features.numbers.T:
            pairs, frequencies = counted((column.astype(np.int64) * count + gold)[column >= 0])
            chosen.append(pairs[frequencies >= cutoff])
        inherited = np.zeros(0, np.int64)
        if base:
            inherited = np.repeat(np.arange(len(base.index)) * count, np.diff(base.rows.starts)) + base.rows.tags
        pairs = _distinct([inherited, *chosen])
        sizes = np.bincount(pairs // count, minlength=len(self._index))
        if cutoff == 1:
            full = np.append(full, np.flatnonzero(sizes >= max(_FULL_ROW_SHARE * count, 3)))
        pairs = _distinct([pairs, (full.astype(np.int64)[:, None] * count + np.arange(count)).ravel()])
        weights = np.zeros(len(pairs))
        if base:
            weights[np.searchsorted(pairs, inherited)] = base.rows.weights
        starts = running_total(np.bincount(pairs // count, minlength=len(self._index)))
        return WeightRows(starts.astype(np.uint32), (pairs % count).astype(np.uint16), weights)

    def fit(self, options: Options, label: str, checkpoint: PathName | None = None) -> WeightRows:
        fit = estimate(Summed(self.objective), options.estimation, label=label, checkpoint=checkpoint)
        return self.rows._replace(weights=self.rows.weights + fit.weights)

    def model(self, rows: WeightRows) -> LinearModel:
        return LinearModel.rounded(self._index, rows, self.tag_count, self._is_crf)


def _distinct(arrays: Sequence[np.ndarray]) -> np.ndarray:
    values = np.sort(np.concatenate(arrays))
    return values[np.diff(values, prepend=-1) > 0]


def _gold_history_keys(corpus: TrainingCorpus, wanted: np.ndarray) -> np.ndarray:
    reader, contexts, gold = corpus
    starts = contexts.sentence_starts
    positions = np.arange(len(gold)) - np.repeat(starts[:-1], np.diff(starts))
    last, second_last = (np.where(positions >= back, np.roll(gold, back), NO_TAG)[wanted] for back in (1, 2))
    return _history_keys(reader.historical, reader.history_stems(contexts, wanted), last, second_last)


@kernel
def _history_keys(templates: np.ndarray, stems: np.ndarray, last: np.ndarray, second_last: np.ndarray) -> np.ndarray:
    """Complete `stems` (words, templates) in place, with each word's two earlier tags, each (words,)."""
    for row in range(len(stems)):
        for number in range(len(templates)):
            stems[row, number] = history_key(templates[number], stems[row, number], last[row], second_last[row])
    return stems
