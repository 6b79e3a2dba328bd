"""The steps in which the teacher labels text. Its small network does so alone, since that is quicker."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.support.progress import log
from ccgpipe.text.reading import sentences_in
from ccgpipe.training.distillation.labelling import identity, label, shards_of
from ccgpipe.training.neural.targets import Targets
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.build.run import Run, Step
from tools.data.left_out import known_sentences
from tools.data.raw_text import RawText
from tools.data.shards import CONVENTIONS, UD, shards_in
from tools.data.ud import read_conllu
from tools.data.ud_corrections import ud_conventions, with_ud_attachments, with_ud_tags

Shard = list[Sequence[str]]
_HARD_SHARE = 0.3  # of the sentences
_LENGTH_PRIOR = 5  # words; without it the hardest are all headings and scraps


def label_ud(run: Run) -> None:
    """Label UD's training text, and correct the labels by its POS tags and dependencies."""
    sentences = list(read_conllu(corpus_files(UD)))
    gold = {identity(sentence.metadata["text"]): sentence for sentence in reversed(sentences)}
    text = "\n".join(sentence.metadata["text"] for sentence in sentences)
    forms = (sentence.forms for sentence in sentences_in(text, "lines"))
    teacher, labelled = run.model("teacher"), list(map(Targets.load, _labelled(run, shards_of(forms, _known(run)))))
    retagged = [with_ud_tags(shard, gold) for shard in labelled]
    with run.writing_files() as folder:
        (folder / CONVENTIONS).write_text(json.dumps(ud_conventions(labelled, retagged)), "utf-8")
        for number, shard in enumerate(retagged):
            with_ud_attachments(shard, gold, teacher).save(folder / f"{number:04}.npz")


def label_text(run: Run) -> None:
    """Label the first part of the raw text."""
    _store(run, islice(_raw_shards(run), run.sizes.raw_shards))


def label_hard_text(run: Run) -> None:
    """Label the sentences that the student is least sure of, in the text after that of `labels`."""
    unread = islice(_raw_shards(run), len(shards_in(run.path("labels"))), None)
    supertagger = run.model("student").supertagger
    hard = chain.from_iterable(hardest(shard, supertagger) for shard in unread)
    _store(run, islice(shards_of(hard), run.sizes.hard_shards))


def hardest(sentences: Shard, supertagger: Supertagger) -> Shard:
    """The sentences in which the most wrong categories are to be expected, for their length."""
    likely = supertagger.score(sentences, [None] * len(sentences), 1.0, structure=False).distribution
    errors = np.add.reduceat(1 - np.exp(likely.log_probabilities[likely.word_starts[:-1]]), likely.sentence_starts[:-1])
    doubts = errors / (np.diff(likely.sentence_starts) + _LENGTH_PRIOR)
    return [sentences[number] for number in np.flatnonzero(doubts >= np.quantile(doubts, 1 - _HARD_SHARE))]


def _raw_shards(run: Run) -> Iterator[Shard]:
    return shards_of(RawText(run.path("text")).sentences(run.model("splitter").splitter), _known(run))


def _known(run: Run) -> set[str]:
    return known_sentences(run.path("treebank"), run.left_out)


def _labelled(run: Run, shards: Iterable[Shard]) -> list[Path]:
    return label(run.model("teacher"), shards, run.scratch, small=True)


def _store(run: Run, shards: Iterable[Shard]) -> None:
    paths = _labelled(run, islice(shards, run.sizes.most_shards))
    if not paths:
        raise InputError(
            "no text is left to label; give more, or let `labels` take less with --shards", run.path("text")
        )
    with run.writing_files() as folder:
        for number, path in enumerate(paths):
            shutil.copyfile(path, folder / f"{number:04}.npz")
    log.info("%s: %d shards", run.step.name, len(paths))


_OPTIONS = ("leave_out", "shards")
UD_LABELS = Step("ud-labels", label_ud, ("treebank", "teacher"), [UD], ["leave_out"])
LABELS = Step("labels", label_text, ("treebank", "splitter", "teacher", "text"), options=_OPTIONS)
HARD_LABELS = Step(
    "hard-labels", label_hard_text, ("treebank", "splitter", "student", "teacher", "text", "labels"), options=_OPTIONS
)
