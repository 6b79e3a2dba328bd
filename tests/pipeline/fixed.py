"""A model whose scores no training changes: a table of words for its supertagger, and a frozen parser."""

import math
from collections import Counter

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.parsing.settings import Search
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pipeline import Pipeline
from ccgpipe.scores.batch import batch_from_probabilities
from ccgpipe.scores.given import padded
from ccgpipe.scores.pos import PosScores
from ccgpipe.scores.supertagger import Alternatives, Supertagger
from ccgpipe.tagging.alternatives import retagged_copies
from ccgpipe.tagging.kinds import JOINT, KINDS
from tests.storage.test_models import FORMAT_1

TRANSITIVE = r"(S[dcl]\NP)/NP"
# Each word's pairs of tag and category, with their probabilities.
WORDS = {
    "I": [("PRP", "NP", 1)],
    "saw": [("VBD", TRANSITIVE, 0.6), ("VBD", r"((S[dcl]\NP)/(S[b]\NP))/NP", 0.4)],
    "her": [("PRP$", "NP[nb]/N", 0.7), ("PRP", "NP", 0.3)],
    "duck": [("NN", "N", 0.9), ("VB", r"S[b]\NP", 0.1)],
    "Dogs": [("NNS", "N", 0.9), ("NNS", "N/N", 0.1)],
    "chase": [("VBP", TRANSITIVE, 0.999), ("NN", "N/N", 0.001)],
    "cars": [("NNS", "N", 1)],
    "must": [("MD", r"(S[dcl]\NP)/(S[b]\NP)", 1), ("VBP", TRANSITIVE, 1e-9)],
    "swim": [("VB", r"S[b]\NP", 0.99), ("NN", "N", 0.01)],
    "sleep": [("VBP", r"S[dcl]\NP", 1)],
    ".": [(".", ".", 1)],
}
TAGS = sorted({tag for entries in WORDS.values() for tag, _, _ in entries})
TAGSET = sorted({Category(text) for entries in WORDS.values() for _, text, _ in entries})
NUMBERS = {category: number for number, category in enumerate(TAGSET)}


class FixedSupertagger(Supertagger):
    """Like a network that is sure of a word, it takes a given tag as weak evidence."""

    def score(self, words, pos, beta, structure=True):
        given = padded(words, pos)
        scores = [[_likely(*pair, beta) for pair in zip(*both, strict=True)] for both in zip(words, given, strict=True)]
        scored = batch_from_probabilities(words, given, scores)
        numbers = np.array([NUMBERS[category] for category in scored.tagset], np.int32)
        likely = scored.distribution._replace(tags=numbers[scored.distribution.tags])
        by_word, by_category = np.full((len(likely.word_counts), len(TAGS)), -20.0), np.zeros((len(TAGSET), len(TAGS)))
        for row, word in zip(by_word, (word for sentence in words for word in sentence), strict=True):
            row[[TAGS.index(tag) for tag, _, _ in WORDS[word]]] = 0
        for tag, text, _ in (entry for entries in WORDS.values() for entry in entries):
            by_category[NUMBERS[Category(text)], TAGS.index(tag)] = 4
        pos_scores = PosScores(TAGS, by_word, by_category, TAGSET, NUMBERS, likely.tags[likely.word_starts[:-1]], pos)
        tags = pos_scores.best(likely.sentence_starts)
        return scored._replace(pos=tags, tagset=TAGSET, distribution=likely, pos_scores=pos_scores)

    def alternatives(self, scored, pos, beta, doubted, copies=0):
        return retagged_copies(self, scored, beta, copies) if copies else Alternatives(scored)


def _likely(word, given, beta):
    weights = Counter({Category(text): weight * (30 if tag == given else 1) for tag, text, weight in WORDS[word]})
    total, least = math.fsum(weights.values()), beta * max(weights.values())
    return {category: weight / total for category, weight in weights.items() if weight >= least}


class FixedModel(Model):
    kind, supertagger = KINDS[JOINT], FixedSupertagger()


def fixed_pipeline(**search):
    return Pipeline(FixedModel(FORMAT_1), Search(seen_rules=False, **search), False, False)
