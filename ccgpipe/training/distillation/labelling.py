"""Labelling raw text with a teacher, into shards on disk."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from ccgpipe.pipeline.model import Model
from ccgpipe.storage.arrays import is_intact
from ccgpipe.support.progress import progress_bar
from ccgpipe.training.distillation.reparsing import derivations, model_search
from ccgpipe.training.neural.targets import SHARD_WORDS, Targets

LONGEST = 64  # words; a longer sentence costs more, and is more often a list or a splitter's mistake
Item = TypeVar("Item")
_NOT_IN_IDENTITY = re.compile(r"-[LR][RCS]B-|[\W_]")


def identity(words: Iterable[str]) -> str:
    """A key that is the same for two copies of a sentence, whatever their case, spaces and punctuation."""
    return _NOT_IN_IDENTITY.sub("", "".join(words)).lower()


def shards_of(sentences: Iterable[Sequence[str]], left_out: Iterable[str] = ()) -> Iterator[list[Sequence[str]]]:
    """Shards of the sentences that are worth labelling, each once. `left_out` has the identities of others to skip."""
    seen = set(map(hash, left_out))

    def worthwhile() -> Iterator[Sequence[str]]:
        for sentence in sentences:
            if len(sentence) <= LONGEST and (key := hash(identity(sentence))) not in seen:
                seen.add(key)
                yield sentence

    return in_shards(worthwhile(), len)


def in_shards(sentences: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """The sentences in order, in lists of about `SHARD_WORDS` words."""
    shard, words = [], 0
    for sentence in sentences:
        shard.append(sentence)
        if (words := words + length(sentence)) >= SHARD_WORDS:
            yield shard
            shard, words = [], 0
    if shard:
        yield shard


def label(teacher: Model, shards: Iterable[Sequence[Sequence[str]]], folder: Path, small: bool = False) -> list[Path]:
    """A file of targets for each shard. It is named for its teacher and words, so a stopped run carries on.

    With `small`, the teacher's quicker network labels alone.
    """
    paths, stages = [], [teacher.stages[name].files for name in ("super", "parser")]
    with progress_bar(label="labelling", unit=" words") as bar:
        for shard in shards:
            digest = hashlib.sha256(repr((Targets._fields, stages, small, list(map(list, shard)))).encode())
            paths.append(folder / f"{digest.hexdigest()[:16]}.npz")
            if not is_intact(paths[-1]):
                teacher_targets(teacher, shard, small).save(paths[-1])
            bar.update(sum(map(len, shard)))
    return paths


def teacher_targets(teacher: Model, sentences: Sequence[Sequence[str]], small: bool = False) -> Targets:
    scored = teacher.scorer(small).score(sentences, [None] * len(sentences), model_search(teacher).lowest_beta)
    return Targets.of(sentences, scored.pos, derivations(teacher, scored), scored)
