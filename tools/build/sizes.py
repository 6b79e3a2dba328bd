"""How large the networks are, and how long they learn: for the shipped models, and for a trial of the chain."""

from dataclasses import replace
from typing import NamedTuple

from ccgpipe.tagging.transformer.settings import Architecture
from ccgpipe.training.neural.settings import TransformerTraining


class Round(NamedTuple):
    """One run of a student's training, from a warm-up to a rate of 0."""

    shape: tuple[int, int, int]  # width, memory and layers
    raw_shards: slice
    windows: int


class Sizes(NamedTuple):
    """The settings that a trial shrinks. A shard has 20,000 words, and a window about 20 shards."""

    small_teacher: TransformerTraining = TransformerTraining(
        architecture=Architecture(layers=8, frozen_layers=1), epochs=5, batch_pieces=1024, encoder_dropout=0.1
    )
    large_teacher: TransformerTraining = replace(
        small_teacher, architecture=Architecture(layers=10, frozen_layers=1), epochs=3, snapshot=0.85
    )
    # A small network learns the words sooner.
    rounds: tuple[Round, ...] = (
        Round((128, 64, 3), slice(0, 137), 50),
        Round((128, 96, 3), slice(137, 237), 50),
        Round((128, 96, 3), slice(137, 300), 66),
    )
    # The network for `--preset fast`: the first round's first layers, taught to read the final word vectors.
    small_student: Round = Round((128, 64, 2), slice(137, 300), 14)
    label_shards: int = 700  # so that a huge folder of text does not take days
    classic_shards: int = 60
    refining_windows: int = 100
    small_refining_windows: int = 40
    finishing_windows: int = 4  # at the end of each round, with more of the gold data
    window_share: float = 1.0  # of the usual number of shards in a window

    @property
    def raw_shards(self) -> int:
        """How many shards the rounds read. The text after them is new to the student."""
        return self.rounds[-1].raw_shards.stop


_TOY_TEACHER = TransformerTraining(architecture=Architecture(1, 0, 4, 64, 16), epochs=6, rate=0.01, batch_pieces=256)
TOY = Sizes(
    small_teacher=_TOY_TEACHER,
    large_teacher=_TOY_TEACHER,
    rounds=(Round((32, 32, 2), slice(1), 25), Round((32, 64, 2), slice(1), 0), Round((32, 64, 2), slice(1), 0)),
    small_student=Round((32, 32, 1), slice(1), 0),
    label_shards=2,
    classic_shards=1,
    refining_windows=0,
    small_refining_windows=0,
    finishing_windows=1,
    window_share=0.0,
)
