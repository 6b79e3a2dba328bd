"""Training the student on shards that stream from disk, with a checkpoint after each window of them."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ccgpipe.support.progress import log, progress_bar
from ccgpipe.tagging.features.index import UNKNOWN
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.training.distillation.batches import Answers, Window
from ccgpipe.training.distillation.optimiser import Muon
from ccgpipe.training.distillation.settings import Teaching
from ccgpipe.training.distillation.student import Logits, Student
from ccgpipe.training.distillation.targets import Targets

_FIRST_SQUARES = 1e-3  # Adagrad's
_LONGEST_GRADIENT = 2.0  # for each word of a batch


class Pupil(NamedTuple):
    """A joint supertagger, with what its training needs to know of each predicate."""

    joint: JointTagger
    sightings: np.ndarray  # [predicates]: how often the text has each
    pretrained: np.ndarray  # [the first predicates, any width]: vectors from an encoder


def teach(pupil: Pupil, windows: Sequence[Sequence[Path]], settings: Teaching, checkpoint: Path) -> JointTagger:
    """The pupil after it has learnt from each window of shards in turn. A checkpoint of the same run is carried on."""
    joint, network = pupil.joint, pupil.joint.network
    student = Student(network, joint.layers, torch.from_numpy(pupil.pretrained), settings.dropout)
    dense = [each for each in student.parameters() if each is not student.embeddings]
    optimisers = (
        Muon(dense, settings.decay),
        torch.optim.Adagrad([student.embeddings], initial_accumulator_value=_FIRST_SQUARES),
    )
    run = repr((settings, [[path.name for path in window] for window in windows])).encode()
    fingerprint = hashlib.sha256(run + network.index.keys.tobytes() + network.layers.gates.tobytes()).hexdigest()
    first = _resumed(checkpoint, fingerprint, student, optimisers)
    weights = torch.tensor([1.0, settings.pos_weight, settings.head_weight, settings.span_weight])
    for number in progress_bar(range(first, len(windows)), label="student", unit=" windows"):
        started, sums, words = time.monotonic(), torch.zeros(len(weights)), 0
        window = Window(list(map(Targets.load, windows[number])), joint, settings, number)
        with _seeded(number):
            for part, inputs, answers in window.batches(pupil.sightings, len(pupil.pretrained)):
                done = (number + part) / len(windows)
                share = min(done / settings.warm_up + 0.01, 1 - done)
                found = losses(student(inputs), student.pos_by_category, inputs.is_word, answers)
                (found @ weights).backward()
                torch.nn.utils.clip_grad_norm_(dense, _LONGEST_GRADIENT * settings.batch_words)
                for optimiser, rate in zip(optimisers, (settings.rate, settings.embedding_rate), strict=True):
                    optimiser.param_groups[0]["lr"] = rate * share
                    optimiser.step()
                    optimiser.zero_grad()
                sums, words = sums + found.detach(), words + len(answers.pos)
        state = {"student": student.state_dict(), "optimisers": [each.state_dict() for each in optimisers]}
        torch.save({"fingerprint": fingerprint, "windows": number + 1, **state}, checkpoint.with_suffix(".draft"))
        checkpoint.with_suffix(".draft").replace(checkpoint)
        means = "categories {:.3f}, POS {:.3f}, heads {:.3f}, spans {:.3f}".format(*(sums / words).tolist())
        speed = words / (time.monotonic() - started)
        log.info("student: window %d of %d, %.0f words a second; loss: %s", number + 1, len(windows), speed, means)
    network, layers = student.exported(network.index)
    return joint.with_network(network)._replace(layers=layers)


def losses(logits: Logits, pos_by_category: torch.Tensor, is_word: torch.Tensor, answers: Answers) -> torch.Tensor:
    """The cross-entropies of the categories, POS tags, heads and spans, each summed over the batch."""
    categories = logits.categories.log_softmax(1).gather(1, answers.categories) * answers.category_weights
    heads = logits.heads[is_word].log_softmax(1).gather(1, answers.heads) * answers.head_weights
    likeliest = answers.categories.gather(1, answers.category_weights.argmax(1, keepdim=True))[:, 0]
    pos = logits.pos + pos_by_category.index_select(0, likeliest)
    is_span = (is_word[:, :, None] & is_word[:, None]).triu(1).float()
    return torch.stack(
        [
            -categories.sum(),
            functional.cross_entropy(pos, answers.pos, ignore_index=UNKNOWN, reduction="sum"),
            -heads.sum(),
            functional.binary_cross_entropy_with_logits(logits.spans, answers.spans, is_span, reduction="sum"),
        ]
    )


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """So that a resumed run drops out what an unbroken one would. Tiny numbers count as 0, or products would crawl."""
    with torch.random.fork_rng([]), torch.sparse.check_sparse_tensor_invariants(False):
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)


def _resumed(path: Path, fingerprint: str, student: Student, optimisers: Sequence[torch.optim.Optimizer]) -> int:
    """How many windows the checkpoint has learnt from."""
    if not path.exists():
        return 0
    saved = torch.load(path, weights_only=True)
    if saved["fingerprint"] != fingerprint:
        log.warning("%s is a checkpoint for other data or settings; starting afresh", path)
        return 0
    student.load_state_dict(saved["student"])
    for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    log.info("student: carrying on after window %d", saved["windows"])
    return saved["windows"]
