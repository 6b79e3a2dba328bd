"""The choices in training a transformer supertagger."""

from dataclasses import dataclass

from ccgpipe.errors import InputError

KIND = "transformer"
DEFAULT_ENCODER = "FacebookAI/roberta-base"
ADAPTING_RATE = 3e-4  # for training that carries on from a finished model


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


@dataclass(frozen=True)
class TransformerTraining:
    """The encoder, and how it is fine-tuned."""

    encoder: str = DEFAULT_ENCODER  # a name on the Hugging Face hub, or a folder
    architecture: Architecture = Architecture()
    epochs: int = 3
    batch_pieces: int = 512
    rate: float = 1e-3  # AdamW's, after the warm-up; it then falls to 0
    warm_up: float = 0.03  # the share of the steps
    snapshot: float = 0.67  # the weights after this share of the steps are averaged with the last, against overfitting
    dropout: float = 0.1  # of the word vectors
    tag_cutoff: int = 2  # rarer categories are never assigned
    lower_cased: float = 0.03  # the share of sentences that an epoch shows in lower case
    pos_weight: float = 0.3  # of each loss, beside the categories'
    head_weight: float = 0.7
    span_weight: float = 0.4
    second_weight: float = 0.7  # of the second task's loss, where there is one
    encoder_dropout: float = 0.0  # of what each adapted layer adds to a piece's vector; BERT and RoBERTa only

    def __post_init__(self) -> None:
        if min(self.epochs, self.batch_pieces, self.tag_cutoff) < 1:
            raise InputError("a transformer's epochs, batch size and tag cutoff must be 1 or more")
        if not (0 <= self.dropout < 1 and 0 <= self.encoder_dropout < 1):
            raise InputError("a transformer's dropout must be 0 or more, and under 1")
