"""The supertagger that is one recurrent network: it scores categories, heads, spans and POS tags in one pass."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple

from ccgpipe.errors import ModelError
from ccgpipe.kernels.ragged import joined
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.given import RESCUED_BETA, GivenTags, padded, posterior, tag_numbers
from ccgpipe.scores.pos import PosScores
from ccgpipe.scores.squares import Squares
from ccgpipe.scores.supertagger import Alternatives, Supertagger
from ccgpipe.storage.arrays import load_stage, save_stage
from ccgpipe.storage.manifest import SMALL
from ccgpipe.tagging.alternatives import more_categories, retagged_copies
from ccgpipe.tagging.entries import Entries
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.tagging.recurrent.structure import StructureLayers, score_structure
from ccgpipe.tagging.sentences import Batch, Sentences, Tagging, completed_pos
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.two_stage import categories_of

_LAYERS = "layers"


class JointTagger(NamedTuple):
    """The stored form of a joint supertagger: a recurrent tagger of categories, and the layers beside it."""

    tagger: Tagger
    layers: StructureLayers
    small: "JointTagger | None" = None  # to store with it: a quicker network that reads the same word vectors

    @property
    def network(self) -> RecurrentNetwork:
        assert isinstance(self.tagger.model, RecurrentNetwork)
        return self.tagger.model

    def with_network(self, network: RecurrentNetwork) -> "JointTagger":
        tagger = copy(self.tagger)  # which keeps its reader's caches
        tagger.model = network
        return JointTagger(tagger, self.layers)

    def small_tagger(self, folder: Path) -> Tagger:
        """The tagger whose network has these word vectors, under the small layers that `folder` stores."""
        try:
            network = self.network.with_layers(load_stage(folder, _LAYERS)[1])
        except (LookupError, ValueError) as error:
            raise ModelError(f"{folder}: the supertagger is damaged, or from a newer release ({error!r})") from None
        return self.with_network(network).tagger

    def save(self, folder: Path) -> None:
        self.tagger.save(folder)
        self.layers.save(folder)
        if self.small:
            (folder / SMALL).mkdir(exist_ok=True)
            save_stage(folder / SMALL, _LAYERS, {}, self.small.network.layers.stored())
            self.small.layers.save(folder / SMALL)

    @staticmethod
    def load(folder: Path, tagger: Tagger) -> "JointTagger":
        """Load the layers that lie beside `tagger` in its folder."""
        if not isinstance(tagger.model, RecurrentNetwork):
            raise ModelError(f"{folder}: the supertagger is damaged (a joint one needs a network)")
        return JointTagger(tagger, StructureLayers.load(folder, tagger.model.embeddings.shape[1], len(tagger.tags)))


class JointSupertagger(Supertagger):
    """A Supertagger whose network reads the POS tags that are given. With a `pos_tagger`, that gives all the others."""

    def __init__(self, folder: Path, tagger: Tagger, pos_tagger: Callable[[], Tagger] | None = None) -> None:
        self._folder, self._joint, self._pos_tagger = folder, JointTagger.load(folder, tagger), pos_tagger
        self._tagset = categories_of(tagger, folder)
        self._numbers = {category: number for number, category in enumerate(self._tagset)}
        self._matrices = self._joint.layers.quantised()

    def smaller(self) -> "JointSupertagger":
        """The supertagger with the small network that was stored beside this one."""
        folder = self._folder / SMALL
        return JointSupertagger(folder, self._joint.small_tagger(folder), self._pos_tagger)

    def score(self, words: Sentences, pos: GivenTags, beta: float, structure: bool = True) -> ScoredBatch:
        (tagger, layers, _), network = self._joint, self._joint.network
        tagger.check_pos(pos)
        if pos_tagger := self._pos_tagger:
            pos = completed_pos(words, pos, lambda some, known: pos_tagger().tag(some, given=known)).sentences()
        known = padded(words, pos) if any(pos) else None
        contexts = tagger.reader.read(Batch(words, Tagging.from_strings(known) if known else None, None))
        entries, structures, widest = [], [], min(beta, RESCUED_BETA) if known else beta
        for run in tagger.runs(contexts):
            vectors = network.vectors(tagger.reader, run)
            entries.append(network.entries(vectors, widest))
            structures.append(score_structure(vectors, run.sentence_starts, *self._matrices, structure))
        _, best, starts, likely = tagger.tagging(contexts, Entries.joined(entries), widest)
        assert likely
        pos_logits, *flat = map(joined, zip(*structures, strict=True))
        heads, spans = (Squares(scores, starts) if structure else None for scores in flat)
        pos_logits = pos_logits[:, : len(layers.pos)].copy()
        pos_scores = PosScores(layers.pos, pos_logits, layers.pos_by_category, self._tagset, self._numbers, best, pos)
        if known:  # the network has read the tags, and they also count by Bayes's rule, so that they are obeyed
            seen = tagger.lexicon.pos
            counts = seen.totals[list(map(seen.row, layers.pos))] + 1
            likely = posterior(likely, pos_scores.evidence(likely, tag_numbers(words, pos, layers.pos), counts), beta)
        return ScoredBatch(words, pos_scores.best(starts), self._tagset, likely, heads, spans, pos_scores=pos_scores)

    def alternatives(
        self, scored: ScoredBatch, pos: GivenTags, beta: float, doubted: Sequence[Iterable[int]], copies: int = 0
    ) -> Alternatives:
        if self._pos_tagger:
            return more_categories(self, self._pos_tagger(), scored, pos, doubted)
        return retagged_copies(self, scored, beta, copies) if copies else Alternatives(scored)
