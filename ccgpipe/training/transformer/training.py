"""Fine-tuning one network on a pretrained encoder."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, compress, count, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ccgpipe.result import Parse
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.hardware import chosen_device, has_bfloat16
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.network import Logits, Network
from ccgpipe.tagging.transformer.pieces import Pieces, WordPieces, by_length
from ccgpipe.tagging.transformer.weights import TransformerWeights
from ccgpipe.training.neural.loop import Learner, Step, fit
from ccgpipe.training.neural.loss import AnswerKey, Losses, cross_entropies
from ccgpipe.training.neural.muon import Muon
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.transformer.second_task import DependencyExample, SecondTask

_INNER_MATRICES = (".down", ".up", ".0.weight")  # the adapters, and the hidden layers under the outputs


def train_transformer(
    epochs: Sequence[Sequence[Parse]],
    settings: TransformerTraining,
    checkpoint: Path,
    base: TransformerWeights | None = None,
    second: Sequence[Sequence[DependencyExample]] = (),
    device: str | None = None,
) -> TransformerWeights:
    """The weights after fine-tuning on `epochs`, which has the sentences of each pass.

    With `base`, training starts from those weights and keeps their tags. `second` has the sentences of a second task,
    to mix with each pass in turn.
    """
    hardware, architecture = chosen_device(device), base.architecture if base else settings.architecture
    revision = base.encoder.revision if base and base.encoder.source == settings.encoder else None
    encoder = load_encoder(settings.encoder, architecture.layers, revision)
    numbers = dict(zip(dict.fromkeys(chain.from_iterable(epochs)), count()))
    targets, (labels, tag_counts) = Targets.of_treebank(list(numbers)), _labels(numbers, settings, base)
    key, others = AnswerKey([targets], *labels), list(chain.from_iterable(second))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        if base:
            network = Network.restored(base, encoder, labels, settings.dropout)
        else:
            network = Network(encoder.module, architecture, labels, settings.dropout)
        task = SecondTask(network.encoder.config.hidden_size, architecture, others).to(hardware) if others else None
    if has_bfloat16(hardware):
        network.use_bfloat16()
    network.to(hardware).start_training(settings.encoder_dropout)

    def first_task(parses: Sequence[Parse], pieces: Sequence[Pieces]) -> Losses:
        sentences = np.array([numbers[parse] for parse in parses])
        with network.precision():
            logits = Logits(*(scores.float() for scores in network(encoder.pieces.batch(pieces))))
        return cross_entropies(logits, key.answers(sentences, key.lengths[sentences], hardware))

    def second_task(examples: Sequence[DependencyExample], pieces: Sequence[Pieces]) -> Losses:
        assert task
        batch = encoder.pieces.batch(pieces)
        with network.precision():
            loss = task(network.word_vectors(batch), network.tensor(batch.is_word), examples)
        return Losses({"second task": loss}, len(batch.firsts))

    steps: list[Step] = []
    for epoch, (parses, examples) in enumerate(zip_longest(epochs, second)):
        rng, cutter = random.Random(epoch), encoder.pieces
        mixed = [partial(first_task, *batch) for batch in _batches(parses or (), cutter, settings, rng)]
        mixed += [partial(second_task, *batch) for batch in _batches(examples or (), cutter, settings, rng)]
        steps += rng.sample(mixed, len(mixed))
    weights = network.learnt() | dict(task.named_parameters("second") if task else ())
    order = [[numbers[parse] for parse in epoch] for epoch in epochs]
    digests = [hashlib.sha256(array.data).hexdigest() for array in targets[3:]]
    data = encoder.identity.fingerprint, targets[:3], digests, order, second
    fit(_learner(weights, settings, hardware), [lambda: steps], settings, checkpoint, data)
    identity = base.encoder if base else encoder.identity
    return TransformerWeights(identity, architecture, labels, tag_counts, network.stored())


def _learner(weights: Mapping[str, torch.Tensor], settings: TransformerTraining, hardware: torch.device) -> Learner:
    """Muon trains the inner matrices, and AdamW the output layers, the biases and the gains."""
    inner = [values for name, values in weights.items() if name.endswith(_INNER_MATRICES)]
    others = [values for name, values in weights.items() if not name.endswith(_INNER_MATRICES)]
    optimisers = (
        Muon(inner, settings.rate, settings.decay, torch.bfloat16 if has_bfloat16(hardware) else None),
        torch.optim.AdamW(others, settings.rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
    )
    return Learner(weights, optimisers, settings.batch_pieces)


def _labels(
    gold: Iterable[Parse], settings: TransformerTraining, base: TransformerWeights | None
) -> tuple[Labels, np.ndarray]:
    """The tags to assign, and how often each category has each POS tag."""
    pairs = base.tag_pairs() if base else Counter()
    pairs.update(pair for parse in gold for pair in zip(map(str, parse.categories), parse.pos, strict=True))
    categories, pos = (sorted(set(column)) for column in zip(*pairs, strict=True))
    counts = np.array([[pairs[category, tag] for tag in pos] for category in categories], np.int32)
    is_kept = counts.sum(1) >= min(settings.tag_cutoff, counts.sum(1).max())
    is_kept |= np.isin(categories, base.labels.categories if base else [])
    return Labels(list(compress(categories, is_kept)), pos), counts[is_kept]


def _batches(
    examples: Sequence[Any], cutter: WordPieces, settings: TransformerTraining, rng: random.Random
) -> Iterator[tuple[list[Any], list[Pieces]]]:
    """Batches of one task's examples, with their pieces. As augmentation, a few are in lower case."""
    examples = rng.sample(examples, len(examples))
    pieces = [
        cutter.of(list(map(str.lower if rng.random() < settings.lower_cased else str, example.words)))
        for example in examples
    ]
    for batch in by_length(pieces, settings.batch_pieces):
        yield [examples[number] for number in batch], [pieces[number] for number in batch]
