"""A transformer supertagger's default encoder, and its sizes."""

from dataclasses import dataclass

from ccgpipe.errors import InputError

KIND = "transformer"
DEFAULT_ENCODER = "FacebookAI/roberta-base"
DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"  # the accurate model's, so one download serves both
FARTHEST = 24  # words further apart than this count as equally far


@dataclass(frozen=True)
class Architecture:
    """The sizes of the network."""

    layers: int = 8  # of the encoder, from the bottom; the rest are dropped
    frozen_layers: int = 2  # the lowest of those get no adapters, which saves their backward pass
    rank: int = 32  # of each adapter
    tag_width: int = 768  # of the hidden layer under the categories and POS tags
    pair_width: int = 256  # of the vectors that score a pair of words

    def __post_init__(self) -> None:
        if min(self.layers, self.rank, self.tag_width, self.pair_width) < 1 or self.frozen_layers < 0:
            raise InputError("a transformer's layers, rank and widths must be 1 or more")

    def lowest_adapted(self, layers: int) -> int:
        """The first of the encoder's `layers` that has adapters. The top one always does."""
        return min(self.frozen_layers, layers - 1)
