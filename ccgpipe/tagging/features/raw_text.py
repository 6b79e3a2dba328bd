"""Word features from untagged text: the company that they keep, as amounts and as clusters."""

import itertools
from collections import Counter

import numpy as np

from ccgpipe.tagging.features.attributes import CUES
from ccgpipe.tagging.sentences import Sentences, Tagging

_FEWEST_USES = 2
_CONTEXT_WORDS = 500
_DIMENSIONS = 48
_CLUSTERS = 256


def word_evidence(sentences: Sentences) -> dict[str, list[float]]:
    """The share of each word's uses that follow each kind of cue, and that are capitalised mid-sentence."""
    kinds = {word: kind for kind, words in enumerate(CUES) for word in words}
    uses: Counter[str] = Counter()
    cued: Counter[tuple[str, int | None]] = Counter()
    for sentence in sentences:
        for previous, word in itertools.pairwise(sentence):
            lower = word.lower()
            uses[lower] += 1
            cued[lower, kinds.get(previous.lower())] += 1
            cued[lower, len(CUES)] += word != lower
    return {
        word: [round(cued[word, kind] / (count + 1), 2) for kind in range(len(CUES) + 1)]
        for word, count in uses.items()
        if count >= _FEWEST_USES
    }


def word_clusters(sentences: Sentences) -> dict[str, str]:
    """Word clusters, by k-means over a factorisation of how often each word has the commonest words beside it."""
    from scipy import sparse
    from scipy.cluster.vq import kmeans2

    text = Tagging.from_strings([["", *(word.lower() for word in sentence)] for sentence in sentences])
    counts = np.bincount(text.ids, minlength=1)
    words = np.flatnonzero(counts > _FEWEST_USES)
    if len(words) < 2:
        return {}
    ones, shape = np.ones(len(text.ids) - 1), (len(counts), len(counts))
    pairs = sparse.csr_array((ones, (text.ids[:-1], text.ids[1:])), shape)
    contexts = np.argsort(-counts, kind="stable")[:_CONTEXT_WORDS]
    profiles = sparse.hstack([pairs[:, contexts], pairs.T.tocsr()[:, contexts]], format="csr")[words]
    profiles = sparse.diags_array(counts[words] ** -0.5) @ profiles.sqrt()
    axes = np.linalg.eigh((profiles.T @ profiles).toarray())[1][:, -_DIMENSIONS:]
    vectors = profiles @ axes
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    _, firsts = np.unique(vectors.round(6), axis=0, return_index=True)
    seeds = vectors[firsts[np.argsort(-counts[words][firsts], kind="stable")][:_CLUSTERS]]
    clusters = kmeans2(vectors, seeds, minit="matrix")[1]
    return {text.names[word]: str(cluster) for word, cluster in zip(words, clusters, strict=True)}
