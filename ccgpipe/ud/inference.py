"""Features, networks and search joined, so that a sentence costs two calls from Python."""

import numpy as np

from ccgpipe.kernels import kernel
from ccgpipe.kernels.table import expect, find
from ccgpipe.ud.eisner import best_tree
from ccgpipe.ud.features import arc_keys, survey, word_keys
from ccgpipe.ud.guide import GUIDE
from ccgpipe.ud.network import arc_scores, best_labels, class_scores, summed

Network = tuple[np.ndarray, np.ndarray, np.ndarray]  # the slots of its features' table, its vectors, its output layer
# For a word as a dependent and as a head, for each of them in a pair, and the pair's attributes.
CompiledTemplates = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@kernel
def known_rows(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The row of each feature's vector."""
    rows = np.empty(keys.shape, np.int32)
    for item in range(len(keys)):
        for column in range(keys.shape[1]):
            expect(slots, keys[min(item + 1, len(keys) - 1), column])
        for column in range(keys.shape[1]):
            rows[item, column] = find(slots, keys[item, column])
    return rows


@kernel
def attachment_keys(
    attributes: np.ndarray, templates: CompiledTemplates
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The possible arcs and their features, and each position's features as a dependent and as a head."""
    table, links = survey(attributes, attributes[:, GUIDE].copy())
    of_dependents, of_heads = word_keys(table, links, templates[2]), word_keys(table, links, templates[3])
    arcs, keys = arc_keys(table, links, of_dependents, of_heads, templates[4])
    return arcs, keys, word_keys(table, links, templates[0]), word_keys(table, links, templates[1])


@kernel
def attach(attributes: np.ndarray, templates: CompiledTemplates, network: Network) -> np.ndarray:
    """Each word's head, from 1, or 0 for the root."""
    slots, vectors, output = network
    arcs, of_arcs, of_dependents, of_heads = attachment_keys(attributes, templates)
    as_dependent, as_head = (
        summed(vectors, known_rows(slots, of_dependents)),
        summed(vectors, known_rows(slots, of_heads)),
    )
    scores = arc_scores(summed(vectors, known_rows(slots, of_arcs)), as_dependent, as_head, arcs, output)
    return best_tree(len(attributes), arcs, scores)


@kernel
def label_keys(attributes: np.ndarray, heads: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """Each word's features in a tree."""
    table, links = survey(attributes, heads)
    return word_keys(table, links, templates)[1:]


@kernel
def label(
    attributes: np.ndarray,
    heads: np.ndarray,
    templates: np.ndarray,
    network: Network,
    upos_of_tag: np.ndarray,
    allowed: np.ndarray,
) -> np.ndarray:
    """The numbers of each word's relation and tag, [words, 2]."""
    slots, vectors, output = network
    sums = summed(vectors, known_rows(slots, label_keys(attributes, heads, templates)))
    return best_labels(class_scores(sums, output), heads, upos_of_tag, allowed)
