"""Networks with one hidden layer, which is the rectified sum of a vector for each feature (Chen and Manning 2014).

Features come as rows of `vectors`, and row 0, which is zero, stands for any that the network does not know.
"""

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, kernel


@inner_kernel
def add_vectors(vectors: np.ndarray, rows: np.ndarray, item: int, sums: np.ndarray, target: int) -> None:
    """Add the vectors of `rows[item]` to `sums[target]`."""
    for column in range(rows.shape[1]):
        row = rows[item, column]
        if row:
            for unit in range(vectors.shape[1]):
                sums[target, unit] += vectors[row, unit]


@kernel
def summed(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of each item's vectors, [items, width]."""
    sums = np.zeros((len(rows), vectors.shape[1]), np.float32)
    for item in range(len(rows)):
        add_vectors(vectors, rows, item, sums, item)
    return sums


@kernel
def arc_scores(
    sums: np.ndarray, as_dependent: np.ndarray, as_head: np.ndarray, arcs: np.ndarray, output: np.ndarray
) -> np.ndarray:
    """Each arc's score. `sums`, [arcs, width], has its own features' vectors, and is left as its hidden layer."""
    scores = np.empty(len(arcs), np.float32)
    for arc in range(len(arcs)):
        dependent, head, score = arcs[arc, 0], arcs[arc, 1], float32(0)
        for unit in range(len(output)):
            sums[arc, unit] = max(sums[arc, unit] + as_dependent[dependent, unit] + as_head[head, unit], float32(0))
            score += sums[arc, unit] * output[unit]
        scores[arc] = score
    return scores


@kernel
def class_scores(sums: np.ndarray, output: np.ndarray) -> np.ndarray:
    """Each item's score for each class, from its sums and `output`, [width, classes]."""
    scores = np.zeros((len(sums), output.shape[1]), np.float32)
    for item in range(len(sums)):
        for unit in range(len(output)):
            value = sums[item, unit]
            if value > 0:
                for label in range(output.shape[1]):
                    scores[item, label] += value * output[unit, label]
    return scores


@kernel
def best_labels(scores: np.ndarray, heads: np.ndarray, upos_of_tag: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Each word's best relation and tag together, [words, 2]. The classes are the relations, the UPOS, then the tags.

    `allowed`, [3, UPOS, relations], says what a word may be if it is the root, or after its head, or before it.
    """
    _, upos_count, relation_count = allowed.shape
    labels, tags = np.zeros((len(heads), 2), np.int64), np.zeros(upos_count, np.int64)
    first_tag = relation_count + upos_count
    for word in range(len(heads)):
        side, best = 0 if not heads[word] else 1 if heads[word] <= word else 2, -np.inf
        for tag in range(len(upos_of_tag)):
            tags[upos_of_tag[tag]] = tag
        for tag in range(len(upos_of_tag)):
            if scores[word, first_tag + tag] > scores[word, first_tag + tags[upos_of_tag[tag]]]:
                tags[upos_of_tag[tag]] = tag
        for upos in range(upos_count):
            of_tags = scores[word, relation_count + upos] + scores[word, first_tag + tags[upos]]
            for relation in range(relation_count):
                if allowed[side, upos, relation] and of_tags + scores[word, relation] > best:
                    best = of_tags + scores[word, relation]
                    labels[word, 0], labels[word, 1] = relation, tags[upos]
    return labels
