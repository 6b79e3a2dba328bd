"""The steps in which the teacher labels text. Its small network does so alone, since that is quicker."""

import json
import shutil
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.progress import log
from ccgpipe.text.reading import sentences_in
from ccgpipe.training.distillation.labelling import identity, label, shards_of
from ccgpipe.training.neural.targets import Targets
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.build.run import Run, Step
from tools.data.left_out import known_sentences
from tools.data.raw_text import RawText
from tools.data.shards import CONVENTIONS, UD
from tools.data.ud import read_conllu
from tools.data.ud_corrections import ud_conventions, with_ud_attachments, with_ud_tags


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
    """Label the raw text."""
    sentences = RawText(run.path("text")).sentences(run.model("splitter").splitter)
    paths = _labelled(run, islice(shards_of(sentences, _known(run)), run.sizes.label_shards))
    if not paths:
        raise InputError("this text has no sentence to label that is new to the treebanks", run.path("text"))
    with run.writing_files() as folder:
        for number, path in enumerate(paths):
            shutil.copyfile(path, folder / f"{number:04}.npz")
    log.info("%s: %d shards", run.step.name, len(paths))


def _known(run: Run) -> set[str]:
    return known_sentences(run.path("treebank"), run.left_out)


def _labelled(run: Run, shards: Iterable[Sequence[Sequence[str]]]) -> list[Path]:
    return label(run.model("teacher"), shards, run.scratch, small=True)


UD_LABELS = Step("ud-labels", label_ud, ("treebank", "teacher"), [UD], ["leave_out"])
LABELS = Step("labels", label_text, ("treebank", "splitter", "teacher", "text"), options=["leave_out", "shards"])
