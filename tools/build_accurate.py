"""Build the accurate model from the treebank that tools.build_model leaves in WORK. A stopped run resumes."""

import random
from collections.abc import Sequence
from itertools import cycle, islice

from ccgpipe.result.parse import Parse
from ccgpipe.training.recipes import mixed

HELD_OUT = {"masc": 1500, "constructions": 200, "craft": 0}  # sentences that only the parser learns from
# Sentences in each epoch: all of MASC, and samples of CRAFT, which is large and narrow, and of the bank.
SAMPLED = {"constructions": (0, 4500, 4500), "craft": (1500, 750, 750)}
EPOCHS = 3


def divide(corpora: dict[str, Sequence[Parse]]) -> tuple[list[list[Parse]], list[Parse]]:
    """The sentences of each epoch, and those held out."""
    epochs: list[list[Parse]] = [[] for _ in range(EPOCHS)]
    held_out: list[Parse] = []
    for name, parses in corpora.items():
        # Runs of MASC are like unseen documents; the bank's sentences are independent.
        order = random.Random(0).sample(parses, len(parses)) if name in SAMPLED else mixed(parses)
        held_out += order[: HELD_OUT[name]]
        rest = order[HELD_OUT[name] :]
        stream = cycle(rest)
        for epoch, size in zip(epochs, SAMPLED.get(name, [len(rest)] * EPOCHS), strict=True):
            epoch += islice(stream, size)
    return epochs, held_out
