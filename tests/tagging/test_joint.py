import shutil
from itertools import islice

import numpy as np
import pytest

import ccgpipe
from ccgpipe.errors import ModelError
from ccgpipe.kernels.ragged import running_total, runs_of
from ccgpipe.parsing.settings import Search
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.taggers import pos_tags
from ccgpipe.scores.distribution import margin_of
from ccgpipe.scores.pos import _pair_scores
from ccgpipe.storage.arrays import load_stage, save_stage
from ccgpipe.tagging.entries import Entries
from ccgpipe.tagging.features.index import distinct_rows
from ccgpipe.tagging.joint import JointSupertagger
from ccgpipe.tagging.recurrent.output import COMMON, choose_tags, output_matrix
from ccgpipe.tagging.sentences import Batch
from tests.conftest import SAMPLE


@pytest.fixture(scope="module")
def model():
    return Model()


def test_a_sentence_gets_the_same_scores_in_any_batch(model, sample):
    words = [parse.words for parse in sample]
    together, alone = (model.supertagger.score(own, [None] * len(own), 0.01) for own in (words, words[3:4]))
    assert together.pos[3] == alone.pos[0] and together.likely(3, 1) == alone.likely(0, 1)
    assert np.array_equal(together.heads[3], alone.heads[0]) and np.array_equal(together.spans[3], alone.spans[0])


@pytest.mark.parametrize("lengths", [(1, 1), (3, 9, 1), (5, 5, 5, 5), (2, 30, 7, 1, 12, 8, 3) * 3])
def test_sentences_that_share_a_tile_get_the_vectors_that_each_gets_alone(model, sample, lengths):
    tagger, words = model.tagger("super"), (word for parse in sample for word in parse.words)

    def vectors(sentences):
        return tagger.model.vectors(tagger.reader, tagger.reader.read(Batch(sentences, None, None)))

    sentences = [list(islice(words, length)) for length in lengths]
    assert np.array_equal(vectors(sentences), np.concatenate([vectors([sentence]) for sentence in sentences]))


def test_words_share_their_first_vectors_only_if_all_their_keys_and_amounts_are_the_same():
    rng = np.random.default_rng(0)
    keys, amounts = rng.integers(3, size=(300, 3)), rng.integers(2, size=(300, 2)).astype(np.float32)
    rows, (firsts, types) = np.hstack([keys, amounts]), distinct_rows(keys, amounts)
    assert np.array_equal(rows[firsts][types], rows) and len(firsts) == len(np.unique(rows, axis=0))


@pytest.mark.parametrize("beta", [1.0, 0.01])
@pytest.mark.parametrize("tag_count", [5, COMMON, 500])
def test_every_likely_tag_is_found_however_rare(tag_count, beta):
    rng = np.random.default_rng(0)
    scores = np.zeros((129, -(-tag_count // 32) * 32), np.float32)
    scores[:, :tag_count] = rng.normal(size=(129, tag_count))
    # Each word leans to a common tag, and some lean further to the last one, as they may after adaptation.
    vectors = np.float32(0.2 * scores[:-1, rng.integers(5, size=70)].T)
    vectors[::3] += 0.3 * scores[:-1, tag_count - 1]

    def likely(beta):
        entries = Entries.allocate(len(vectors), len(vectors) * tag_count)
        choose_tags(vectors, output_matrix(scores, tag_count), margin_of(beta), entries)
        best, sizes, tags, logs = entries.trimmed()
        assert np.array_equal(best, (vectors @ scores[:-1] + scores[-1]).argmax(1)) and tag_count - 1 in best
        return [dict(word) for word in runs_of(list(zip(tags, np.exp(logs), strict=True)), running_total(sizes))]

    for some, every in zip(likely(beta), likely(0.0), strict=True):
        assert len(every) == tag_count and sum(every.values()) == pytest.approx(1, abs=1e-3)
        assert some == pytest.approx({tag: p for tag, p in every.items() if p >= beta * max(every.values())}, rel=0.01)


@pytest.mark.parametrize("tag_count", [1, 32, 45])
def test_the_scores_of_pairs_of_word_and_category_are_numpys(tag_count):
    rng = np.random.default_rng(0)
    own, by_category = (rng.normal(-9, 3, (rows, tag_count)).astype(np.float32) for rows in (7, 11))
    words, categories = rng.integers(7, size=50), rng.integers(11, size=50, dtype=np.int32)
    sums = own[words] + by_category[categories]
    assert np.array_equal(_pair_scores(own, by_category, words, categories), sums - sums.max(1, keepdims=True))


@pytest.mark.parametrize(
    ("text", "word", "pos", "lemma"),
    [
        ("The leaves||N .", 1, "NNS", "leaf"),
        (r"The train leaves||S[dcl]\NP .", 2, "VBZ", "leave"),
        (r"Autumn leaves||S[dcl]\NP .", 1, "VBZ", "leave"),
        ("Autumn leaves||N .", 1, "NNS", "leaf"),
    ],
)
def test_the_pos_tag_and_the_lemma_follow_the_category(pipeline, text, word, pos, lemma):
    token = pipeline.parse(ccgpipe.marked(text)).tokens[word]
    assert (token.pos, token.lemma) == (pos, lemma)


def test_each_reading_has_its_own_pos_tags():
    ranked = ccgpipe.load(nbest=8, distinct=True).parse("We watched her dance.").ranked
    assert {(parse.pos[3], parse.categories[3].text) for parse in ranked} >= {("NN", "N"), ("VB", r"S[b]\NP")}


@pytest.mark.parametrize("text", ["They saw his wife cook.", "Time flies like an arrow.", "Yes", "Farm workers strike"])
def test_readings_under_other_tags_make_a_proper_list(pipeline, text):
    ranked = ccgpipe.load(nbest=4, distinct=True).parse(text).ranked
    probabilities = [parse.probability for parse in ranked]
    assert ranked[0].steps == pipeline.parse(text).steps and len(ranked) <= 4
    assert probabilities == pytest.approx(sorted(probabilities, reverse=True)) and 0 < sum(probabilities) <= 1 + 1e-6
    assert len({frozenset((d.head, d.slot, d.argument) for d in parse.dependencies) for parse in ranked}) == len(ranked)


@pytest.mark.parametrize(("tags", "root"), [("NNS VBP .", "S[dcl]"), ("NNS NN .", "NP")])
def test_given_pos_tags_stay_and_steer(pipeline, tags, root):
    parse = pipeline.parse(list(zip(["Sales", "drop", "."], tags.split(), strict=True)))
    assert list(parse.pos) == tags.split() and parse.category.text == root


def test_a_given_tag_stays_against_its_category(pipeline):
    assert pipeline.parse(ccgpipe.marked(r"She sings|NN|S[dcl]\NP .")).pos[1] == "NN"


def test_pos_probabilities_sum_over_the_categories(model):
    [[_, verb]] = pos_tags(model, [["Prices", "rise"]], [None], 0.0).probabilities()
    assert sum(verb.values()) == pytest.approx(1, abs=0.02) and next(iter(verb)) == "VBP" and verb["NN"] > 0


def test_a_users_pos_tagger_leads(run, tmp_path):
    (tmp_path / "tags").write_text("She|PRON reads|VERB books|NOUN .|STOP\n" * 3)
    assert run("train", "pos", tmp_path / "tags", "--output", tmp_path / "model")[0] == 0
    parse = ccgpipe.load(tmp_path / "model").parse("She reads books.")
    assert list(parse.pos) == ["PRON", "VERB", "NOUN", "STOP"] and parse.category.text == "S[dcl]"


def test_readings_have_their_own_tags_after_a_pos_tagger_too(run, tmp_path):
    assert run("train", "pos", SAMPLE, "--adapt", "--max-iterations", 1, "--output", tmp_path / "model")[0] == 0
    ranked = ccgpipe.load(tmp_path / "model", nbest=8, distinct=True).parse("We watched her dance.").ranked
    assert {parse.pos[3] for parse in ranked if parse.categories[3].text == r"S[b]\NP"} == {"VB"}


def test_a_new_parser_still_weighs_heads_and_spans(run, model, tmp_path):
    assert run("train", "parser", SAMPLE, "--folds", 0, "--output", tmp_path / "model")[0] == 0
    new = Model(tmp_path / "model")
    assert new.parser.model.joint == model.parser.model.joint and new.search_defaults["span_beta"]


def test_beside_another_supertagger_the_parser_gives_plain_shares(model):
    scored = model.supertagger.score([["She", "reads", "books"]], [None], 0.01)
    search = Search(nbest=1000)
    joint, plain = (model.parser.parse(each, search)[0] for each in (scored, scored._replace(heads=None, spans=None)))
    totals = [sum(each.probability for each in output.candidates) for output in (joint, plain)]
    assert totals[0] < 0.999 and totals[1] == pytest.approx(1)


def test_an_nbest_list_skips_no_span():
    text = "She ate soup with bread in Rome on Monday."
    assert len({ccgpipe.load(nbest=10, span_beta=beta).parse(text).derivation_count for beta in (0.0, 0.5)}) == 1


def test_an_adapted_supertagger_still_scores_heads_and_pos_tags(run, tmp_path):
    assert run("train", "super", SAMPLE, "--adapt", "--epochs", 1, "--output", tmp_path / "model")[0] == 0
    scored = Model(tmp_path / "model").supertagger.score([["She", "reads", "books"]], [None], 1.0)
    assert scored.pos == [["PRP", "VBZ", "NNS"]] and scored.heads[0].argmax(1).tolist() == [1, 1, 1]


@pytest.mark.parametrize("damage", [lambda own: own[:-1], lambda own: own * np.nan, lambda own: own.astype(float)])
def test_layers_that_do_not_fit_are_refused(model, tmp_path, damage):
    shutil.copy(model.stages["super"].folder / "structure.npz", tmp_path)
    settings, arrays = load_stage(tmp_path, "structure")
    save_stage(tmp_path, "structure", settings, arrays | {"outputs": damage(arrays["outputs"])})
    with pytest.raises(ModelError, match="do not fit"):
        JointSupertagger(tmp_path, model.tagger("super"))


def test_the_fast_preset_scores_with_the_small_network(model):
    assert model.small_supertagger is not model.supertagger
    text = "The committee, which met on Monday, has yet to publish its findings."
    small, large = (ccgpipe.load(preset="fast", probabilities=True, **own) for own in ({}, {"small_network": False}))
    assert small.parse(text).steps == large.parse(text).steps
    assert small.parse(text).probability != large.parse(text).probability
    classic = Model("classic")
    assert classic.small_supertagger is classic.supertagger
