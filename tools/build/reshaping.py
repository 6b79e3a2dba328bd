"""Making one joint network from others, between the rounds of the student's training."""

import numpy as np

from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.recurrent.network import EMBEDDING_STEP, Layers, RecurrentNetwork
from ccgpipe.tagging.recurrent.recurrence import GATES
from ccgpipe.tagging.recurrent.structure import StructureLayers
from ccgpipe.training.joint.network import random_layers


def grown(joint: JointTagger, sizes: tuple[int, int, int]) -> JointTagger:
    """A network of this greater width, memory and depth that gives the same scores.

    New weights are random, except where a new unit is written to the word's vector or read by an old unit.
    """
    old, heads = joint.network, joint.layers
    network, layers = random_layers(old.index, sizes, heads.pos, heads.pos_by_category)
    (depth, _, width), (new_width, new_memory, _) = old.layers.merges.shape, sizes
    memory = old.layers.merges.shape[1] // 2
    gates, merges, scores = network.layers
    cells = np.add.outer(np.arange(GATES) * new_memory, np.arange(memory))
    inputs = np.r_[:width, -1]
    gates[:depth, :, new_width:, cells.ravel()] = merges[:] = layers.outputs[width:] = 0
    gates[:depth, :, np.r_[:width, new_width : new_width + memory, -1][:, None], cells.ravel()] = old.layers.gates
    merges[:depth, cells[:2].ravel(), :width] = old.layers.merges
    scores[inputs], layers.hidden[inputs, :width], layers.outputs[inputs] = old.layers.scores, *heads[1:3]
    network.embeddings[:, :width] = old.embeddings
    return joint.with_network(network)._replace(layers=layers)


def shallower(joint: JointTagger, depth: int, vectors_of: JointTagger) -> JointTagger:
    """The first layers of one student, over the word vectors of another."""
    gates, merges, scores = joint.network.layers
    network = vectors_of.network.with_layers(Layers(gates[:depth], merges[:depth], scores).stored())
    return vectors_of.with_network(network)._replace(layers=joint.layers)


def averaged(earlier: JointTagger, later: JointTagger, earlier_share: float) -> JointTagger:
    """A mean of the weights after two rounds, which errs a little less than either."""

    def mean(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return earlier_share * one + (1 - earlier_share) * other

    old, new = earlier.network, later.network
    embeddings, layers = mean(old.embeddings, new.embeddings), Layers(*map(mean, old.layers, new.layers))
    network = RecurrentNetwork.rounded(new.index, embeddings * EMBEDDING_STEP, layers, len(later.tagger.tags))
    structure = StructureLayers(later.layers.pos, *map(mean, earlier.layers[1:], later.layers[1:]))
    return later.with_network(network)._replace(layers=structure)
