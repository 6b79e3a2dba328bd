"""The choices in teaching a student."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Teaching:
    """How the student learns."""

    batch_words: int = 3000
    rate: float = 0.003  # Muon's, after the warm-up; it then falls to 0
    embedding_rate: float = 0.05  # Adagrad's
    warm_up: float = 0.02  # the share of training
    decay: float = 0.02
    dropout: float = 0.07  # of the word vectors
    predicate_dropout: float = 0.1
    choice_share: float = 0.4  # of a target that is the teacher's parse; the rest is its network's probabilities
    pos_weight: float = 0.4  # of each loss, beside the categories'
    head_weight: float = 0.7
    span_weight: float = 0.4
    recased: float = 0.04  # the share of sentences that are shown in another case
    unstopped: float = 0.03  # the share that are shown without their final stop
    with_pos: float = 0.06  # the share that are shown with their POS tags, and the share with a few of them


# For a finished student that meets a new domain, with none of the text that it has learnt from.
ADAPTING = Teaching(batch_words=500, rate=0.0003, embedding_rate=0.03, warm_up=0.1, decay=0.0)
