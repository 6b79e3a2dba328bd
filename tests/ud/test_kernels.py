from itertools import product

import numpy as np
import pytest

from ccgpipe.ud.eisner import best_tree
from ccgpipe.ud.network import best_labels
from tools.build.ud_learning import UNKNOWN, arc_gradients, label_gradients


def is_projective_tree(heads):
    def ancestors(word):
        seen = []
        while word and word not in seen:
            seen.append(word)
            word = heads[word - 1]
        return [] if word else [*seen, 0]

    between = ((head, other) for word, head in enumerate(heads, 1) for other in range(*sorted((word, head))) if other)
    is_tree = heads.count(0) == 1 and all(map(ancestors, range(1, len(heads) + 1)))
    return is_tree and all(head in ancestors(other) for head, other in between)


def all_arcs(length):
    return np.array([(word, head) for word in range(1, length + 1) for head in range(length + 1) if head != word])


@pytest.mark.parametrize("length", range(1, 6))
def test_the_best_tree_is_the_best_of_all(length):
    trees = [heads for heads in product(range(length + 1), repeat=length) if is_projective_tree(heads)]
    assert len(trees) == [1, 2, 7, 30, 143][length - 1]
    rng, arcs = np.random.default_rng(length), all_arcs(length)
    for _ in range(20):
        scores = rng.normal(size=len(arcs)).astype(np.float32)
        weights = dict(zip(map(tuple, arcs.tolist()), scores.tolist(), strict=True))
        totals = [sum(weights[arc] for arc in enumerate(heads, 1)) for heads in trees]
        assert tuple(best_tree(length, arcs, scores)) == trees[np.argmax(totals)]


def test_there_is_a_tree_even_if_no_arc_is_listed():
    assert is_projective_tree(best_tree(6, np.zeros((0, 2), np.int64), np.zeros(0, np.float32)).tolist())


def test_the_best_labels_are_the_best_that_are_allowed():
    rng, upos_of_tag, heads = np.random.default_rng(0), np.array([0, 0, 1, 2, 2]), np.array([2, 0, 2])
    for _ in range(20):
        scores, allowed = rng.normal(size=(3, 4 + 3 + 5)).astype(np.float32), rng.random((3, 3, 4)) < 0.6
        for row, side, best in zip(scores, (2, 0, 1), best_labels(scores, heads, upos_of_tag, allowed), strict=True):
            totals = row[:4, None] + row[4:7][upos_of_tag] + row[7:]
            assert totals[tuple(best)] == totals[allowed[side, upos_of_tag].T].max()


def slopes(loss, weights, step=2e-3):
    found = np.zeros_like(weights)
    for place in np.ndindex(weights.shape):
        middle = weights[place]
        for sign in (1, -1):
            weights[place] = middle + sign * step
            found[place] += sign * loss() / (2 * step)
        weights[place] = middle
    return found


def random_vectors(rng):
    """Odd halves, so that no sum of an odd number of them is near the rectifier's bend."""
    return (rng.integers(-2, 2, (9, 4)) + 0.5).astype(np.float32) / 2


def check_gradients(gradients, vectors, output, rows):
    _, of_output, of_sums = gradients()
    of_vectors = np.zeros_like(vectors)
    for block, sums in zip(rows, of_sums, strict=True):
        np.add.at(of_vectors, block, sums[:, None])
    assert np.abs(of_vectors).max() > 0.1
    assert of_output == pytest.approx(slopes(lambda: gradients()[0], output), abs=0.01)
    assert of_vectors == pytest.approx(slopes(lambda: gradients()[0], vectors), abs=0.01)


def test_the_attachers_gradient_matches_finite_differences():
    rng, arcs, gold = np.random.default_rng(0), all_arcs(4), np.array([2, 0, UNKNOWN, 2])
    vectors, output = random_vectors(rng), rng.normal(size=4).astype(np.float32)
    rows = tuple(rng.integers(1, 9, (count, 3), np.int32) for count in (len(arcs), 5, 5))
    check_gradients(lambda: arc_gradients(vectors, output, arcs, rows, gold, 0.0), vectors, output, rows)


def test_the_labellers_gradient_matches_finite_differences():
    rng, bounds, gold = np.random.default_rng(0), np.array([0, 2, 5]), np.array([[0, 4], [UNKNOWN, 2], [1, 3]])
    vectors, output = random_vectors(rng), rng.normal(size=(4, 5)).astype(np.float32)
    rows = rng.integers(1, 9, (3, 3), np.int32)

    def gradients():
        loss, of_output, of_sums = label_gradients(vectors, output, rows, bounds, gold)
        return loss, of_output, [of_sums]

    check_gradients(gradients, vectors, output, [rows])
