"""A trained tagger: running it, and keeping it on disk."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np

from ccgpipe.errors import InputError, ModelError
from ccgpipe.kernels.ragged import running_total, starts_of
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.scores.distribution import TagDistribution
from ccgpipe.scores.given import PosCheck
from ccgpipe.storage.arrays import load_stage, require, save_stage
from ccgpipe.support.files import PathName
from ccgpipe.tagging.entries import Entries
from ccgpipe.tagging.features.contexts import ContextReader, Contexts
from ccgpipe.tagging.features.lexicon import Lexicon, TagDictionary
from ccgpipe.tagging.features.predicates import POS_DISTRIBUTION, TAG, Atom, Predicate, attributes_of, needs_pos
from ccgpipe.tagging.linear.model import LinearModel
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.tagging.sentences import Batch, Sentences, Tagging
from ccgpipe.tagging.task import MODELS, Task

_WORDS_A_CALL = 8192  # bounds the memory in use, and the wait for Ctrl-C
POS_BETA = 0.01
# Once so large a block has been freed, glibc keeps twice as much for reuse. Otherwise it gives a batch's buffers back
# to the system, and the next batch faults every page in again.
np.empty(31 << 20, np.uint8)


def check_beta(beta: float | None) -> None:
    if beta is not None and not 0 <= beta <= 1:
        raise InputError("beta must be from 0 to 1")


class Tagger:
    """A trained tagger for one task.

    Safe to call from several threads. A sentence's tags depend on nothing outside its document.
    """

    def __init__(
        self,
        task: Task,
        predicates: Sequence[Predicate],
        lexicon: Lexicon,
        dictionary_cutoff: int | None,
        model: LinearModel | RecurrentNetwork,
    ) -> None:
        self.task = task
        self.predicates = tuple(predicates)
        self.lexicon = lexicon
        self.model = model
        self.dictionary = TagDictionary(lexicon, dictionary_cutoff)
        self.tags = lexicon.names
        self.needs_pos = needs_pos(predicates)
        # The beta at which to run the POS tagger, if this tagger reads its probabilities.
        self.pos_beta = POS_BETA if POS_DISTRIBUTION in attributes_of(predicates) else None
        self.check_pos = PosCheck(lexicon.pos.rows)
        self.reader = ContextReader(predicates, lexicon)

    def tag(
        self,
        sentences: Sentences,
        pos: Tagging | None = None,
        documents: Sequence[Hashable] | None = None,
        beta: float | None = None,
        given: Sentences | None = None,
    ) -> Tagging:
        """The best tags. With `beta`, also every tag whose probability is within that factor of the best.

        `given` has a tag or "" for each word. A linear model keeps those that it knows, and fits the others to them.
        """
        check_beta(beta)
        if self.needs_pos and pos is None:
            raise InputError(f"the {self.task.name} tagger needs POS tags")
        if pos is not None and pos.sentence_starts.tolist() != starts_of(sentences).tolist():
            raise InputError("there must be one POS tag for each word")
        if documents is not None and len(documents) != len(sentences):
            raise InputError("there must be one document label for each sentence")
        batch = Batch(sentences, pos, documents)
        contexts = self.reader.read(batch)
        if given is not None:
            contexts.given[:] = self.lexicon.number(given)
        decode = self._decode_remembering if self.reader.has_memory and sentences else self._decode
        return self.tagging(contexts, Entries.joined(list(decode(batch, contexts, beta))), beta)

    def tagging(self, contexts: Contexts, entries: Entries, beta: float | None) -> Tagging:
        """The model's entries for a batch, with what the tag dictionary says of them."""
        best, sizes, tags, log_probabilities = entries
        starts = contexts.sentence_starts
        if beta is None:
            return Tagging(self.tags, best, starts)
        word_starts, counts = running_total(sizes), self.lexicon.words.totals[contexts.word_rows]
        flags = self.dictionary.flags(contexts.word_rows, contexts.pos_rows, word_starts, tags)
        distribution = TagDistribution(starts, word_starts, counts, tags, log_probabilities, flags)
        return Tagging(self.tags, best, starts, distribution)

    def distribution(
        self,
        sentences: Sentences,
        pos: Tagging | None = None,
        documents: Sequence[Hashable] | None = None,
        beta: float = 0.001,
    ) -> TagDistribution:
        """Each word's tags within the factor `beta` of its best."""
        distribution = self.tag(sentences, pos, documents, beta).distribution
        assert distribution is not None
        return distribution

    @staticmethod
    def runs(contexts: Contexts) -> Iterable[Contexts]:
        """A batch as one or more runs of sentences, each for one call of the model."""
        if len(contexts.values) <= _WORDS_A_CALL:
            return [contexts]
        blocks = contexts.sentence_starts[:-1] // _WORDS_A_CALL
        return starmap(contexts.sentences, pairwise([*np.flatnonzero(np.diff(blocks, prepend=-1)), len(blocks)]))

    def _decode(self, batch: Batch, contexts: Contexts, beta: float | None) -> Iterator[Entries]:
        return (self.model.decode(self.reader, run, self.dictionary, beta) for run in self.runs(contexts))

    def _decode_remembering(self, batch: Batch, contexts: Contexts, beta: float | None) -> Iterator[Entries]:
        for first, end in pairwise(batch.document_starts()):
            last_tags: dict[str, int] = {}
            for number in range(first, end):
                words, sentence = batch.sentences[number], contexts.sentences(number, number + 1)
                self.reader.recall(sentence, words, last_tags)
                entries = self.model.decode(self.reader, sentence, self.dictionary, beta)
                last_tags.update(zip(words, entries.best.tolist(), strict=True))
                yield entries

    def save(self, folder: PathName) -> None:
        settings, arrays = self.lexicon.stored()
        settings["model"] = self.model.kind
        settings["dictionary_cutoff"] = self.dictionary.cutoff
        settings["predicates"] = [[(what.name, offset) for what, offset in p.atoms] for p in self.predicates]
        save_stage(Path(folder), self.task.name, settings, arrays | self.model.stored())

    @classmethod
    def load(cls, folder: PathName, task: Task, table_cache: TableCache = NO_CACHE) -> "Tagger":
        settings, arrays = load_stage(Path(folder), task.name, table_cache)
        attributes = {attribute.name: attribute for attribute in [TAG, *attributes_of(task.predicates)]}
        try:
            predicates = [
                Predicate(tuple(Atom(attributes[name], int(offset)) for name, offset in atoms))
                for atoms in settings["predicates"]
            ]
            lexicon = Lexicon.restore(settings, arrays)
            kind, cutoff, tag_count = settings["model"], settings["dictionary_cutoff"], len(lexicon.names)
            require(kind in MODELS, f"{kind!r} is no kind of tagger")
            require(cutoff is None or cutoff >= 1, "a tag dictionary's cutoff is below 1")
            model = (
                RecurrentNetwork.restore(arrays, tag_count, table_cache)
                if kind == "recurrent"
                else LinearModel.restore(arrays, tag_count, kind == "crf", table_cache)
            )
            tagger = cls(task, predicates, lexicon, cutoff, model)
            if table_cache.key:
                tagger.reader.remember(**table_cache("words", tagger.reader.describe_lexicon, "ccgpipe.tagging.tasks"))
            return tagger
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise ModelError(
                f"{folder}: the {task.name} tagger is damaged, or from a newer release ({error!r})"
            ) from None
