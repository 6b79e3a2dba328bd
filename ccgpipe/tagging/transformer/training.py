"""Fine-tuning the network, with checkpoints."""

import hashlib
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ccgpipe.support.progress import log, progress_bar
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.hardware import chosen_device, number_formats
from ccgpipe.tagging.transformer.network import Labels, Logits, Network
from ccgpipe.tagging.transformer.pieces import PieceBatch, WordPieces, by_length
from ccgpipe.tagging.transformer.second_task import DependencyExample, SecondTask
from ccgpipe.tagging.transformer.settings import TransformerTraining
from ccgpipe.tagging.transformer.weights import TransformerWeights

CHECKPOINT_SECONDS = 120.0
_UNKNOWN = -100  # torch's mark for a target to ignore


class TreeExample(NamedTuple):
    """What the network learns of one derivation."""

    words: Sequence[str]
    pos: Sequence[str]
    categories: Sequence[str]
    heads: Sequence[int]  # the sentence's head word is its own head
    spans: Sequence[tuple[int, int]]  # the first and last word of each constituent of two words or more


def train_transformer(
    epochs: Sequence[Sequence[TreeExample]],
    settings: TransformerTraining,
    checkpoint: Path,
    base: TransformerWeights | None = None,
    second: Sequence[Sequence[DependencyExample]] = (),
) -> TransformerWeights:
    """`epochs` has the sentences of each pass. With `base`, training starts from those weights and keeps their tags.

    `second` has the sentences of a second task, to mix with each pass in turn.
    A checkpoint of the same data, settings and `base` is carried on from.
    """
    architecture = base.architecture if base else settings.architecture
    revision = base.encoder.revision if base and base.encoder.source == settings.encoder else None
    encoder = load_encoder(settings.encoder, architecture.layers, revision)
    labels, tag_counts = _labels({id(each): each for epoch in epochs for each in epoch}.values(), settings, base)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        if base:
            network = base.network(encoder, labels, settings.dropout)
        else:
            network = Network(encoder.module, architecture, labels, settings.dropout)
        if torch.bfloat16 in number_formats(chosen_device()):
            network.use_bfloat16()
        others = list(chain.from_iterable(second))
        task = SecondTask(network.encoder.config.hidden_size, architecture, others) if others else None
        digest = hashlib.sha256(repr((settings, encoder.identity.fingerprint, epochs, second)).encode())
        for values in base.parameters.values() if base else ():
            digest.update(values.tobytes())
        network.start_training(settings.encoder_dropout)
        batches = _schedule(epochs, second, encoder.pieces, settings)
        _fine_tune(network, task, encoder.pieces, labels, batches, settings, checkpoint, digest.hexdigest())
    return TransformerWeights.of(network, base.encoder if base else encoder.identity, architecture, labels, tag_counts)


def _labels(
    examples: Iterable[TreeExample], settings: TransformerTraining, base: TransformerWeights | None
) -> tuple[Labels, np.ndarray]:
    """The tags to assign, and how often each category has each POS tag."""
    pairs = base.tag_pairs() if base else Counter()
    pairs.update(pair for example in examples for pair in zip(example.categories, example.pos, strict=True))
    categories, pos = (sorted(set(column)) for column in zip(*pairs, strict=True))
    counts = np.array([[pairs[category, tag] for tag in pos] for category in categories], np.int32)
    is_kept = counts.sum(1) >= min(settings.tag_cutoff, counts.sum(1).max())
    is_kept |= np.isin(categories, base.labels.categories if base else [])
    return Labels(list(compress(categories, is_kept)), pos), counts[is_kept]


def _fine_tune(
    network: Network,
    second: SecondTask | None,
    pieces: WordPieces,
    labels: Labels,
    batches: Sequence[list[Any]],
    settings: TransformerTraining,
    checkpoint: Path,
    fingerprint: str,
) -> None:
    learnt = network.to(chosen_device()).learnt()
    if second:
        learnt |= second.to(chosen_device()).named_parameters("second")
    parameters, snapshot = list(learnt.values()), int(settings.snapshot * len(batches))
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    progress = _Progress(checkpoint, fingerprint, learnt, optimiser)
    first, warm_up = progress.resume(), settings.warm_up * len(batches)
    for step in progress_bar(range(first, len(batches)), label="transformer", unit=" batches"):
        if step == snapshot:
            progress.snapshot = [parameter.detach().cpu().clone() for parameter in parameters]
        torch.manual_seed(step)  # so that a resumed run drops out what an unbroken one would
        share = min((step + 1) / (warm_up + 1), (len(batches) - step) / (len(batches) - warm_up))
        optimiser.param_groups[0]["lr"] = settings.rate * share
        examples = batches[step]
        batch = pieces.batch([pieces.of(example.words) for example in examples]).to(parameters[0].device)
        if second and isinstance(examples[0], DependencyExample):
            loss = settings.second_weight * second(network.word_vectors(batch), batch.is_word, examples)
        else:
            sums = losses(network(batch), batch, examples, labels)
            loss = sums @ sums.new_tensor([1.0, settings.pos_weight, settings.head_weight, settings.span_weight])
            progress.count(sums.detach().cpu(), len(batch.firsts))
        (loss / settings.batch_pieces).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        progress.note(step + 1, len(batches), len(batch.firsts))
    for parameter, earlier in zip(parameters, progress.snapshot, strict=True):
        parameter.data.lerp_(earlier.to(parameter.device), 0.5)


def losses(logits: Logits, batch: PieceBatch, examples: Sequence[TreeExample], labels: Labels) -> torch.Tensor:
    """The negative log-likelihoods of the categories, POS tags, heads and spans, each summed over the batch."""
    categories = _numbered([tag for example in examples for tag in example.categories], labels.categories)
    pos = _numbered([tag for example in examples for tag in example.pos], labels.pos)
    heads = [head for example in examples for head in example.heads]
    choices = ((logits.categories, categories), (logits.pos, pos), (logits.heads[batch.is_word], heads))
    sums = [
        functional.cross_entropy(scores, torch.tensor(gold, device=scores.device), reduction="sum")
        for scores, gold in choices
    ]
    is_constituent = torch.zeros_like(logits.spans)
    for number, example in enumerate(examples):
        is_constituent[number, [first for first, _ in example.spans], [last for _, last in example.spans]] = 1.0
    is_span = (batch.is_word[:, :, None] & batch.is_word[:, None]).triu(1)
    spans = functional.binary_cross_entropy_with_logits(logits.spans[is_span], is_constituent[is_span], reduction="sum")
    return torch.stack([*sums, spans])


def _numbered(tags: Sequence[str], names: Sequence[str]) -> list[int]:
    numbers = {name: number for number, name in enumerate(names)}
    return [numbers.get(tag, _UNKNOWN) for tag in tags]


def _schedule(
    epochs: Sequence[Sequence[TreeExample]],
    second: Sequence[Sequence[DependencyExample]],
    pieces: WordPieces,
    settings: TransformerTraining,
) -> list[list[Any]]:
    """Every batch in turn. Each is of one task."""
    batches: list[list[Any]] = []
    for number, tasks in enumerate(zip_longest(epochs, second)):
        chance = random.Random(number)
        own = [batch for examples in tasks if examples for batch in _batches(examples, pieces, settings, chance)]
        chance.shuffle(own)
        batches += own
    return batches


def _batches(
    examples: Sequence[Any], pieces: WordPieces, settings: TransformerTraining, chance: random.Random
) -> Iterator[list[Any]]:
    shown = [
        example._replace(words=[word.lower() for word in example.words])
        if chance.random() < settings.lower_cased
        else example
        for example in chance.sample(examples, len(examples))
    ]
    batches = by_length([pieces.of(example.words) for example in shown], settings.batch_pieces)
    return ([shown[number] for number in batch] for batch in batches)


class _Progress:
    """Reports the losses and writes the checkpoint, every so often and at the end."""

    def __init__(
        self, path: Path, fingerprint: str, learnt: dict[str, nn.Parameter], optimiser: torch.optim.Optimizer
    ) -> None:
        self._path, self._fingerprint = path, fingerprint
        self._learnt, self._optimiser = learnt, optimiser
        self.snapshot: list[torch.Tensor] = []  # earlier weights, for the final average
        self._restart()

    def _restart(self) -> None:
        self._since, self._sums, self._counted, self._words = time.monotonic(), torch.zeros(4), 0, 0

    def resume(self) -> int:
        """How many batches the checkpoint has learnt from."""
        if not self._path.exists():
            return 0
        saved: dict[str, Any] = torch.load(self._path, map_location="cpu", weights_only=True)
        if saved["fingerprint"] != self._fingerprint:
            log.warning("%s is a checkpoint for other data or settings; starting afresh", self._path)
            return 0
        for name, parameter in self._learnt.items():
            parameter.data.copy_(saved["network"][name])
        self._optimiser.load_state_dict(saved["optimiser"])
        self.snapshot = saved["snapshot"]
        log.info("transformer: carrying on after batch %s", f"{saved['steps']:,}")
        return saved["steps"]

    def count(self, sums: torch.Tensor, words: int) -> None:
        """The losses of a batch of the first task."""
        self._sums += sums
        self._counted += words

    def note(self, steps: int, total: int, words: int) -> None:
        self._words += words
        seconds = time.monotonic() - self._since
        if seconds < CHECKPOINT_SECONDS and steps < total:
            return
        state = {"network": self._learnt, "optimiser": self._optimiser.state_dict()}
        draft = self._path.with_name(f"{self._path.name}.draft")
        torch.save({"fingerprint": self._fingerprint, "steps": steps, "snapshot": self.snapshot, **state}, draft)
        draft.replace(self._path)
        names = "categories {:.3f}, POS {:.3f}, heads {:.3f}, spans {:.3f}"
        means = names.format(*self._sums / self._counted) if self._counted else "none of the first task"
        log.info(
            "transformer: batch %d of %d, %.0f words a second; loss: %s", steps, total, self._words / seconds, means
        )
        self._restart()
