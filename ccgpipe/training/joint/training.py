"""Training a student on shards that stream from disk."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import torch

from ccgpipe.storage.manifest import checksum
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.transformer.hardware import has_bfloat16
from ccgpipe.training.joint.batches import Batches
from ccgpipe.training.joint.network import Inputs, JointNetwork
from ccgpipe.training.joint.students import Student
from ccgpipe.training.neural.loop import Learner, Step, fit
from ccgpipe.training.neural.loss import Answers, Losses, cross_entropies
from ccgpipe.training.neural.muon import Muon
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets

_FIRST_SQUARES = 1e-3  # Adagrad's
_LONGEST_GRADIENT = 2.0  # for each word of a batch


def train_student(
    student: Student, windows: Sequence[Sequence[Path]], settings: StudentTraining, checkpoint: Path
) -> JointTagger:
    """The student's supertagger after it has learnt from each window of shards in turn."""
    joint = student.joint
    precision = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else None
    pretrained = torch.from_numpy(student.pretrained)
    network = JointNetwork(joint.network, joint.layers, pretrained, settings.dropout, precision)
    dense = [weights for weights in network.parameters() if weights is not network.embeddings]
    optimisers = (
        Muon(dense, settings.rate, settings.decay, precision),
        torch.optim.Adagrad([network.embeddings], settings.embedding_rate, initial_accumulator_value=_FIRST_SQUARES),
    )

    def steps(window: int) -> list[Step]:
        batches = Batches(list(map(Targets.load, windows[window])), student, settings, window)
        return [partial(lambda at: student_losses(network, *batches[at]), at) for at in range(len(batches))]

    learner = Learner(dict(network.named_parameters()), optimisers, _LONGEST_GRADIENT * settings.batch_words)
    checksums = {path: checksum(path) for path in set(chain.from_iterable(windows))}
    data = [[checksums[path] for path in window] for window in windows], joint.network.index.keys.tolist()
    fit(learner, [partial(steps, window) for window in range(len(windows))], settings, checkpoint, data)
    trained, layers = network.exported(joint.network.index)
    return joint.with_network(trained)._replace(layers=layers)


def student_losses(network: JointNetwork, inputs: Inputs, answers: Answers) -> Losses:
    """The losses of a batch. A word's POS tag is scored given its likeliest true category."""
    logits = network(inputs)
    likeliest = answers.categories.gather(1, answers.category_weights.argmax(1, keepdim=True))[:, 0]
    return cross_entropies(logits._replace(pos=logits.pos + network.pos_by_category[likeliest]), answers)
