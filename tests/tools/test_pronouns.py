"""The tools that fit the pronouns' ranker and count its selectional preferences."""

import numpy as np
import pytest

from ccgpipe.semantics.drs.pronoun_features import Features
from ccgpipe.semantics.drs.ranking import Ranker, Vocabulary
from ccgpipe.semantics.drs.selection import UNKNOWN, standard_selection
from tools.build.pronoun_network import Batch, fit
from tools.build.pronoun_readings import Example
from tools.build.selection import filled_slots
from tools.data.gum import read_gum
from tools.data.pronoun_labels import annotated

PRONOUNS, CANDIDATES = Vocabulary([["he", "it"]]), Vocabulary([[0, 1], [("a", True), "b"]])
EXAMPLES = [
    Example(Features(("he",), [(0, ("a", True)), (1, "b")]), [True, True, False], 1.0),
    Example(Features(("it",), [(1, "unknown")]), [False, True], 0.3),
]
FLOOR = np.array([-np.inf, 0, 0])


def test_the_gradient_agrees_with_finite_differences():
    batch = Batch(EXAMPLES, PRONOUNS, CANDIDATES)
    weights = np.random.default_rng(0).normal(size=(batch.matrix.shape[1] + 1, 3))
    steps = np.eye(weights.size).reshape(-1, *weights.shape) * 1e-6
    slopes = [(batch.loss(weights + step, FLOOR)[0] - batch.loss(weights - step, FLOOR)[0]) / 2e-6 for step in steps]
    assert batch.loss(weights, FLOOR)[1].ravel() == pytest.approx(slopes, abs=1e-5)
    assert np.count_nonzero(np.round(slopes, 4)) > 10


def test_a_stored_ranker_has_learnt_what_depends_on_both_pronoun_and_candidate():
    rows = [(("person", 1),), (("thing", 1),)]
    rights = {"he": [True, False, False], "it": [False, True, False], "this": [False, False, True]}
    examples = [Example(Features((word,), rows), right, 1.0) for word, right in rights.items()] * 600
    ranker = Ranker.from_arrays(fit(examples, networks=2).arrays())
    for word, right in rights.items():
        probabilities = ranker.probabilities(None, [], Features((word,), rows))
        assert sum(probabilities) == pytest.approx(1) and np.argmax(probabilities) == right.index(True)


def test_the_slots_that_nouns_fill():
    words, tags = ["His", "dogs", "were", "fed", "on", "red", "meat"], ["PRP$", "NNS", "VBD", "VBN", "IN", "JJ", "NN"]
    arcs = [(0, "NP[nb]/N", 1, 1), (2, r"(S[dcl]\NP)/(S[pss]\NP)", 1, 1), (3, r"(S[pss]\NP)/PP", 1, 1)]
    arcs += [(3, r"(S[pss]\NP)/PP", 2, 4), (4, "PP/NP", 1, 6), (5, "N/N", 1, 6)]
    expected = [("he", "of dog"), ("dog", "object feed"), ("meat", "on feed"), ("meat", "is red")]
    assert list(filled_slots(words, tags, arcs)) == expected


def test_the_stored_preferences():
    selection = standard_selection()
    water, law = (selection.word(noun).row for noun in ("water", "law"))
    drunk, passed = (selection.fits([water, law], selection.word(f"object {verb}").row) for verb in ("drink", "pass"))
    assert drunk[0] > drunk[1] and passed[0] < passed[1]
    assert selection.word("no such noun") is UNKNOWN and selection.fits([water], UNKNOWN.row) == [0]


def test_reading_labels():
    text = "Ann met Bob. She said it rained, so they took his car. Ann liked it."
    document = annotated("raw_x", text, ["0:3", "-", "0:3+8:3", "?", "*"])
    at = {word: document.entities_at(text.rindex(word), text.rindex(word) + 2) for word in text.split()}
    assert at["She"] == at["Ann"] != at["Bob."] and not at["it"]
    assert document.parts[min(at["they"])] == at["Ann"] | at["Bob."]
    assert (document.outside, document.unclear) == ({text.index("his")}, {text.rindex("it")})


def test_reading_coreference_annotation(tmp_path):
    rows = [("Her", 2, "Entity=(1-animal(2-person)"), ("dog", 3, "Entity=1)"), ("barked", 0, "_")]
    lines = [f"{n}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{notes}" for n, (form, head, notes) in enumerate(rows, 1)]
    path = tmp_path / "one.conllu"
    path.write_text("\n".join(["# newdoc id = GUM_news_x", "# text = Her dog barked", *lines, "", ""]))
    (document,) = read_gum([path])
    spans = {phrase.entity: document.text[phrase.start : phrase.end] for phrase in document.phrases}
    assert spans == {1: "Her dog", 2: "Her"}
    assert document.entities_at(document.text.index("dog"), document.text.index(" barked")) == {1}
