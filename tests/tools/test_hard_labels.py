import numpy as np
import pytest

from ccgpipe.pipeline.model import Model
from ccgpipe.training.distillation import labelling
from ccgpipe.training.neural.targets import Targets
from tools.build import hard_labels
from tools.build.hard_labels import disagreements, hardest

TEXT = ["Dogs bark .", "She sold the old house .", "We left early .", "Time flies like an arrow ."]


def scored_by(supertagger):
    words, unknown = [line.split() for line in TEXT], [None] * len(TEXT)
    scored = supertagger.score(words, unknown, 0.003)
    return Targets.of(words, scored.pos, unknown, scored)


@pytest.fixture(scope="module")
def supertagger():
    return Model().supertagger


def test_the_numbering_of_categories_is_no_disagreement(supertagger):
    labels = scored_by(supertagger)
    renumbered = labels._replace(tagset=labels.tagset[::-1], categories=len(labels.tagset) - 1 - labels.categories)
    assert disagreements(labels, renumbered) == pytest.approx([0] * len(TEXT))


def test_disagreement_is_the_probability_that_is_not_shared(supertagger):
    labels = scored_by(supertagger)
    halved = labels._replace(head_probabilities=labels.head_probabilities / 2)
    assert disagreements(labels, halved) == pytest.approx([len(words) / 2 for words in labels.words], rel=0.01)


def test_the_hardest_sentence_is_the_one_that_the_teacher_reads_otherwise(supertagger):
    labels = scored_by(supertagger)
    sold = labels.categories[4]
    sold[1:] = np.roll(sold[1:], 1)
    labels.head_probabilities[:3] *= 1.1  # a smaller difference
    hard = hardest(labels, supertagger)
    assert [" ".join(sentence.words[0]) for sentence in hard] == [TEXT[1]]


def test_a_wrong_head_weighs_more_in_a_short_sentence(supertagger):
    labels = scored_by(supertagger)
    for word in (0, 3):  # the first of the first two sentences
        labels.heads[word, 1:] = 9
    assert disagreements(labels, scored_by(supertagger)) == pytest.approx([1, 1, 0, 0], abs=0.01)
    assert [" ".join(sentence.words[0]) for sentence in hardest(labels, supertagger)] == [TEXT[0]]


def test_shards_keep_every_sentence_in_order(supertagger, monkeypatch):
    monkeypatch.setattr(labelling, "SHARD_WORDS", 9)
    labels = scored_by(supertagger)
    for count, sizes in ((4, [2, 2]), (3, [2, 1])):
        shards = list(hard_labels._shards(list(labels.sentences())[:count]))
        assert [len(shard.words) for shard in shards] == sizes
        assert [words for shard in shards for words in shard.words] == labels.words[:count]
