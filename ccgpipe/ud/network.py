"""Networks with one hidden layer, which is the rectified sum of a vector for each feature (Chen and Manning 2014).

Features come as rows of `vectors`, and row 0, which is zero, stands for any that the network does not know.
"""

import numpy as np

from ccgpipe.kernels import float32, int64, kernel, prefetch, uint32


@kernel
def summed(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of each item's vectors, [items, width]."""
    count, width = rows.shape[1], vectors.shape[1]
    sums, last = np.zeros((len(rows), width), np.float32), len(rows) - 1
    for item in range(len(rows)):
        for column in range(count):
            start = int64(rows[min(item + 1, last), column]) * width
            prefetch(vectors, start)
            prefetch(vectors, start + width - 1)
        for at in range(0, count - 5, 6):  # six at a time, to save passes over the sums
            a, b, c = uint32(rows[item, at]), uint32(rows[item, at + 1]), uint32(rows[item, at + 2])
            d, e, f = uint32(rows[item, at + 3]), uint32(rows[item, at + 4]), uint32(rows[item, at + 5])
            for unit in range(width):
                half = vectors[a, unit] + vectors[b, unit] + vectors[c, unit]
                sums[item, unit] += float32(half + vectors[d, unit] + vectors[e, unit] + vectors[f, unit])
        for at in range(count - count % 6, count):
            row = rows[item, at]
            for unit in range(width):
                sums[item, unit] += vectors[row, unit]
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
    labels, first_tag = np.zeros((len(heads), 2), np.int64), relation_count + upos_count
    for word in range(len(heads)):
        side, best, ceiling = 0 if not heads[word] else 1 if heads[word] <= word else 2, -np.inf, scores[word, 0]
        for relation in range(relation_count):
            ceiling = max(ceiling, scores[word, relation])
        for tag in range(len(upos_of_tag)):
            upos = uint32(upos_of_tag[tag])
            of_tags = scores[word, relation_count + upos] + scores[word, first_tag + tag]
            for relation in range(relation_count if of_tags + ceiling > best else 0):
                if allowed[side, upos, relation] and of_tags + scores[word, relation] > best:
                    best = of_tags + scores[word, relation]
                    labels[word, 0], labels[word, 1] = relation, tag
    return labels
