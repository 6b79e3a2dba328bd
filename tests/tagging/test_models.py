from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ccgpipe.kernels import kernel
from ccgpipe.kernels.matrices import add_product
from ccgpipe.kernels.ragged import running_total
from ccgpipe.maxent import Settings
from ccgpipe.tagging.features.attributes import LOWER, WORD
from ccgpipe.tagging.features.contexts import NO_TAG, ContextReader
from ccgpipe.tagging.features.corpus import extend_lexicon, read_corpus
from ccgpipe.tagging.features.lexicon import Lexicon, TagCounts, TagDictionary
from ccgpipe.tagging.features.predicates import TAG, window
from ccgpipe.tagging.features.raw_text import word_clusters, word_evidence
from ccgpipe.tagging.features.weights import WeightRows
from ccgpipe.tagging.linear.scoring import (
    WEIGHT_STEP,
    PackedRows,
    Sorter,
    add_row,
    add_scaled_row,
    find_rows,
    padded,
    score_word,
)
from ccgpipe.tagging.linear.training import Problem, _history_keys
from ccgpipe.tagging.recurrent.network import Layers
from ccgpipe.tagging.recurrent.training import Minibatch, Parameters, differentiate
from ccgpipe.tagging.sentences import Batch, Example
from ccgpipe.tagging.span_tasks import ENTITIES
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.task import MODELS, Options, Task
from ccgpipe.tagging.tasks import POS, SUPERTAGS
from ccgpipe.tagging.training import adapt_tagger, train_tagger
from ccgpipe.training.data import examples_of
from tests.oracles import assert_gradient, finite_difference

TOY = Task("toy", (*window(LOWER, -1, 0), TAG[-1], TAG[-2] & TAG[-1]))


def noisy_examples(count=60, seed=0):
    rng = np.random.default_rng(seed)
    return [Example(list(rng.choice(list("abcd"), 5)), list(rng.choice(list("XYZ"), 5))) for _ in range(count)]


@pytest.mark.parametrize("model", ["maxent", "crf"])
def test_gradient(model):
    examples, options = noisy_examples(), Options(model)
    lexicon = extend_lexicon(Lexicon("XYZ", TagCounts.empty(), TagCounts.empty(), {}), examples, False)
    corpus = read_corpus(TOY.predicates_for(options), lexicon, examples, 0.0, range(len(examples)))
    assert_gradient(Problem(corpus, TagDictionary(lexicon, None), options).objective)


def sequence_probabilities(tagger, words):
    reader, model = ContextReader(tagger.predicates, tagger.lexicon), tagger.model
    contexts, every = reader.read(Batch([words], None, None)), np.ones(len(words), bool)
    dense = np.zeros((len(model.index) + 1, 3))
    dense[np.repeat(np.arange(len(model.index)), np.diff(model.rows.starts)), model.rows.tags] = model.rows.weights
    weights = {}
    for tags in product(range(3), repeat=len(words)):
        last, second_last = (np.array([*[NO_TAG] * back, *tags[:-back]], np.int32) for back in (1, 2))
        history = _history_keys(reader.historical, reader.history_stems(contexts, every), last, second_last)
        scores = np.exp(dense[model.index.numbers(np.hstack([reader.keys(contexts, every), history]))].sum(axis=1))
        if model.kind == "maxent":
            scores /= scores.sum(axis=1, keepdims=True)
        weights[tags] = scores[range(len(words)), tags].prod()
    return {tags: weight / sum(weights.values()) for tags, weight in weights.items()}


@pytest.mark.parametrize("options", [Options(), Options(history=False), Options("crf")], ids=["history", "none", "crf"])
def test_search_and_forward_backward_equal_brute_force(options):
    tagger, words = train_tagger(TOY, noisy_examples(), options), list("abdca")
    exact = sequence_probabilities(tagger, words)
    assert tuple(tagger.tag([words]).ids) == max(exact, key=exact.get)
    for place, found in enumerate(tagger.tag([words], beta=0.0).probabilities()[0]):
        expected = {
            name: sum(p for tags, p in exact.items() if tags[place] == tag) for tag, name in enumerate(tagger.tags)
        }
        assert found == pytest.approx(expected, rel=1e-3)


def test_the_history_can_overturn_a_words_strong_preference():
    tagger, words = train_tagger(Task("toy", (LOWER[0], TAG[-1])), noisy_examples()), list("abdca")
    reader, model = ContextReader(tagger.predicates, tagger.lexicon), tagger.model
    of_words = model.index.numbers(reader.keys(reader.read(Batch([words], None, None)), np.ones(len(words), bool)))
    is_of_word = np.repeat(np.isin(np.arange(len(model.index)), of_words), np.diff(model.rows.starts))
    model.rows.weights[:] = np.where(
        is_of_word, 9 / of_words.shape[1] * (model.rows.tags == 0), 12 * (model.rows.tags == 1)
    )
    tagger.model = model.rounded(model.index, model.rows, 3, is_crf=False)
    exact = sequence_probabilities(tagger, words)
    assert tuple(tagger.tag([words]).ids) == max(exact, key=exact.get) == (1,) * len(words)


def test_the_matrix_product():
    rng = np.random.default_rng(0)
    left, right = (rng.normal(size=shape).astype(np.float32) for shape in ((13, 200), (200, 64)))
    out = np.ones((13, 64), np.float32)
    add_product(out, left, right)
    np.testing.assert_allclose(out, 1 + left @ right, atol=1e-4)


def test_the_network_gradient():
    rng, shapes = np.random.default_rng(0), Layers.shapes(32, 32, 2, 5)
    weights, gradient = Parameters(shapes), Parameters(shapes)
    start = np.append(rng.normal(0, 0.15, len(weights.flat)), rng.normal(size=7 * 32))
    gold, masks = (
        rng.integers(0, 5, 7).astype(np.int32),
        rng.uniform(0.5, 1, (3, 7, 32)).astype(np.float32),
    )

    def evaluate(point):
        weights.flat[:], gradient.flat[:] = point[: len(weights.flat)], 0
        vectors = point[len(weights.flat) :].reshape(7, 32).astype(np.float32)
        loss, vector_gradient = differentiate(
            weights.layers, Minibatch(vectors, np.array([4, 3]), gold, masks), 5, gradient.layers
        )
        return loss, np.append(gradient.flat, vector_gradient)

    slope = evaluate(start)[1]
    for direction in rng.normal(size=(3, len(start))):
        assert finite_difference(lambda p: evaluate(p)[0], start, direction, 1e-3) == pytest.approx(
            slope @ direction, rel=0.02
        )


@pytest.mark.parametrize("model", MODELS)
def test_each_kind_learns_and_is_stored_whole(sample, tmp_path, model):
    examples = examples_of(sample, "super")
    tagger = train_tagger(SUPERTAGS, examples, replace(SUPERTAGS.options, model=model, tag_cutoff=1))
    tagger.save(tmp_path)
    found = tagger.tag(*Batch.of(examples)).sentences()
    assert Tagger.load(tmp_path, SUPERTAGS).tag(*Batch.of(examples)).sentences() == found
    assert (
        np.mean([a == b for e, own in zip(examples, found, strict=True) for a, b in zip(e.tags, own, strict=True)])
        > 0.9
    )


def test_a_needed_conjunction_is_discovered():
    rng = np.random.default_rng(0)
    sentences = [list(rng.choice(list("ab"), 6)) for _ in range(150)]
    examples = [Example(s, [str(a == b) for a, b in zip(["", *s], s, strict=False)]) for s in sentences]
    tagger = train_tagger(Task("same", window(WORD, -1, 1)), examples, Options(conjunctions=1))
    assert str(tagger.predicates[-1]) == "word[-1] & word[0]"
    assert tagger.tag(sentences).sentences() == [example.tags for example in examples]


def test_adaptation_learns_a_new_use_and_keeps_the_old(sample):
    tagger = train_tagger(POS, examples_of(sample, "pos"))
    new = [Example(["We", "zork", "zorks", "."], ["PRP", "MD", "VB", "."])] * 20
    tags = adapt_tagger(tagger, new).tag([new[0].words, ["The", "dog", "slept", "."]]).sentences()
    assert tags == [new[0].tags, ["DT", "NN", "VBD", "."]]


def test_raw_text_groups_words_by_their_company():
    text = [["see", "the", noun] for noun in ("cat", "dog")] * 3 + [["we", "can", "run"]] * 3
    clusters, evidence = word_clusters(text), word_evidence(text)
    assert clusters["cat"] == clusters["dog"] != clusters["run"]
    assert evidence["cat"][:2] == [0.75, 0] and evidence["run"][:2] == [0, 0.75]


def test_the_entity_tagger_remembers_a_word_within_its_document():
    examples = []
    for number in range(80):
        name, (cue, tag) = (
            f"Name{chr(97 + number % 26)}{chr(97 + number // 26)}",
            [("Mr.", "B-PER"), ("in", "B-LOC")][number % 2],
        )
        examples += [Example([c, name], ["O", tag], ["X", "NNP"], number) for c in (cue, "so")]
    tagger = train_tagger(ENTITIES, examples, Options(estimation=Settings(sigma=2.0, tolerance=1e-4)))
    for cue, tag in (("Mr.", "B-PER"), ("in", "B-LOC")):
        unseen = [Example([c, "Zed"], [], ["X", "NNP"], "new") for c in (cue, "so")]
        assert tagger.tag(*Batch.of(unseen)).sentences()[1] == ["O", tag]


def test_a_tag_that_leaves_the_beam_is_still_listed():
    tagger, words = train_tagger(Task("toy", (LOWER[0], TAG[-1])), noisy_examples()), list("abdca")
    weights, tags = tagger.model.rows.weights, tagger.model.rows.tags
    weights[:] = np.where(tags == 2, -4, weights / 4)
    tagger.model = tagger.model.rounded(tagger.model.index, tagger.model.rows, 3, is_crf=False)
    exact = sequence_probabilities(tagger, words)
    for place, found in enumerate(tagger.tag([words], beta=1e-6).probabilities()[0]):
        expected = sum(p for own, p in exact.items() if own[place] == 2)
        assert expected < 0.02 and found[tagger.tags[2]] == pytest.approx(expected, rel=0.3)
        assert sum(found.values()) == pytest.approx(1)
    assert all(len(found) == 2 for found in tagger.tag([words], beta=0.1).probabilities()[0])


@kernel
def packed_scores(packed, rows, tags, places, sorter, whole, scaled, chosen):
    score_word(packed, rows, 0, tags, sorter, whole)
    for row in rows[0]:
        add_scaled_row(packed, np.int64(row), np.float32(0.5), scaled)
        add_row(packed, np.int64(row), tags, places, chosen)


@pytest.mark.parametrize("tag_count", [16, 70, 400, 2100])
def test_packing_the_rows_changes_no_score(tag_count):
    rng = np.random.default_rng(0)
    sizes = np.minimum([3, 0, 69, 8, 9, 17, 26, 30, 31, tag_count, 1, 40], tag_count)
    tags = np.concatenate([np.sort(rng.permutation(tag_count)[:size]) for size in sizes]).astype(np.uint16)
    weights, keys = np.float32(rng.integers(-300, 300, len(tags)) * WEIGHT_STEP), np.arange(len(sizes) + 2)
    packed = PackedRows.of(keys[2:], WeightRows(running_total(sizes).astype(np.uint32), tags, weights), tag_count)
    wanted, places = rng.permutation(tag_count)[:9].astype(np.int32), np.full(tag_count, 9, np.int32)
    places[wanted] = range(9)
    (whole, scaled), chosen = np.ones((2, padded(tag_count)), np.float32), np.zeros(10, np.float32)
    rows = find_rows(packed, keys[None])
    packed_scores(packed, rows, wanted, places, Sorter.with_room(len(keys)), whole, scaled, chosen)
    expected = np.bincount(tags, weights, tag_count)
    assert whole[wanted].tolist() == chosen[:9].tolist() == expected[wanted].tolist()
    assert scaled[:tag_count].tolist() == (1 + expected / 2).tolist()


@pytest.mark.parametrize("count", [0, 4, 35, 4600])
def test_each_key_finds_its_own_row_though_buckets_overflow_and_keys_are_alike(count):
    # As those of real-valued predicates: a small value, and one of a few seeds.
    keys = (np.arange(2 * count + 3) // 3 << 31) ^ np.resize([0x1234567, 0x7654321, 0x2468ACE], 2 * count + 3)
    rows = WeightRows(np.arange(count + 1), np.zeros(count, np.uint16), np.ones(count, np.float32))
    [found] = find_rows(PackedRows.of(keys[:count], rows, 2), keys[None])
    assert np.all(np.diff(found[:count].astype(int), prepend=0) > 0) and not found[count:].any()


def test_a_word_is_counted_in_every_case():
    words = ["mcdonald", "McDonald", "MCDONALD", "Mcdonald", "anti-war", "Anti-war", "Anti-War", "É", "é", "1A", "ǅ"]
    entries = np.array([[row, row % 3, row + 1] for row in range(len(words))])
    counts = TagCounts({word: row for row, word in enumerate(words)}, entries)
    lexicon = Lexicon("ABC", counts, TagCounts.empty(), {})
    for word in [*words, "1a", "ǆ", "other"]:
        rows = [row for row, known in enumerate(words) if known.lower() == word.lower()]
        assert lexicon.folded_count(word) == entries[rows, 2].sum()
    assert lexicon.folded_tags("mcDONALD") == ["A", "C", "B"]
