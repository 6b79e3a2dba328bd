"""The choices in training a network. This needs no torch."""

from dataclasses import KW_ONLY, dataclass, field, replace

from ccgpipe.errors import InputError
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER, Architecture


@dataclass(frozen=True, kw_only=True)
class NeuralTraining:
    """The settings that the training loop reads."""

    warm_up: float  # the share of training over which the rates rise; they then fall to 0
    snapshot: float  # the weights after this share of training are averaged with the last, against overfitting
    pos_weight: float  # of each loss, beside the categories'
    head_weight: float = 0.7
    span_weight: float = 0.4

    def rate_share(self, done: float) -> float:
        """The share of the highest rate, when this share of training is done."""
        return min(done / self.warm_up, (1 - done) / (1 - self.warm_up))

    def task_weights(self) -> dict[str, float]:
        return {"categories": 1.0, "POS": self.pos_weight, "heads": self.head_weight, "spans": self.span_weight}


@dataclass(frozen=True, kw_only=True)
class StudentTraining(NeuralTraining):
    """How a joint recurrent network learns. The defaults are for millions of words."""

    batch_words: int = 3000
    rate: float = 0.003  # Muon's
    embedding_rate: float = 0.05  # Adagrad's
    warm_up: float = 0.02
    snapshot: float = 1.0
    pos_weight: float = 0.4
    decay: float = 0.02
    dropout: float = 0.07  # of the word vectors
    predicate_dropout: float = 0.1
    choice_share: float = 0.4  # of a target that is the teacher's parse; the rest is its network's probabilities
    recased: float = 0.04  # the share of sentences that are shown in another case
    unstopped: float = 0.03  # the share that are shown without their final stop
    with_pos: float = 0.06  # the share that are shown with their POS tags, and the share with a few of them


# For a treebank alone, which is read many times.
STUDENT_FROM_TREEBANK = StudentTraining(
    batch_words=1000, rate=0.008, embedding_rate=0.15, dropout=0.25, predicate_dropout=0.2
)
# For a finished student that meets a new domain, with none of the text that it has learnt from.
STUDENT_ADAPTING = StudentTraining(batch_words=500, rate=0.0003, embedding_rate=0.03, warm_up=0.1, decay=0.0)
STUDENT_ADAPTING_TO_TREEBANK = replace(STUDENT_ADAPTING, rate=0.0015)  # which may have new categories to learn


@dataclass(frozen=True)
class TransformerTraining(NeuralTraining):
    """The encoder, and how it is fine-tuned."""

    encoder: str = DEFAULT_ENCODER  # a name on the Hugging Face hub, or a folder
    architecture: Architecture = field(default_factory=Architecture)
    _: KW_ONLY
    epochs: int = 3
    batch_pieces: int = 512
    rate: float = 0.002  # Muon's and AdamW's
    decay: float = 0.1  # of the matrices that Muon trains
    warm_up: float = 0.03
    snapshot: float = 0.67
    pos_weight: float = 0.3
    dropout: float = 0.1  # of the word vectors
    tag_cutoff: int = 2  # rarer categories are never assigned
    lower_cased: float = 0.03  # the share of sentences that an epoch shows in lower case
    second_weight: float = 0.7  # of the second task's loss, where there is one
    encoder_dropout: float = 0.0  # of what each adapted layer adds to a piece's vector; BERT and RoBERTa only

    def __post_init__(self) -> None:
        if not (0 <= self.dropout < 1 and 0 <= self.encoder_dropout < 1):
            raise InputError("a transformer's dropout must be 0 or more, and under 1")

    def task_weights(self) -> dict[str, float]:
        return super().task_weights() | {"second task": self.second_weight}


TRANSFORMER_ADAPTING = TransformerTraining(rate=3e-4, decay=0.0)
