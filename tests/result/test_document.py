import json
import pickle
from itertools import count, islice

import pytest

from ccgpipe import Document, InputError
from ccgpipe.drs import Equality, all_conditions
from ccgpipe.formats.tptp import Tptp
from ccgpipe.semantics.drs.logic import basic
from tests.formats.test_consumers import output_of
from tests.semantics.sentences import parsed


def document_of(*sentences):
    return Document(map(parsed, sentences))


def test_chains_have_whole_phrases_and_their_places():
    document = document_of("Ann saw a big dog", "it barked", "she chased the dog")
    assert [[(mention.text, mention.sentence) for mention in chain] for chain in document.chains] == [
        [("Ann", 0), ("she", 2)],
        [("a big dog", 0), ("it", 1), ("the dog", 2)],
    ]
    mention = document.chains[1][2]
    assert (document.text[mention.start : mention.end], mention.tokens) == ("the dog", range(2, 4))
    assert mention.referent in document.drs.referents


def test_a_mention_that_distribution_copies_counts_once():
    [chain] = document_of("a dog barked", "Ann and Bob saw it").chains
    assert [mention.text for mention in chain] == ["a dog", "it"]


def test_a_title_and_its_name_or_a_part_and_its_whole_are_one_mention():
    chains = document_of("Ann bought a pair|N of|NOUN_PREP books", "doctor|ADJ Bob left", "Bob slept").chains
    assert [[mention.text for mention in chain] for chain in chains] == [["doctor Bob", "Bob"]]


def test_offsets_index_the_text_as_it_was_given(pipeline):
    text = "\n  Ann Smith  left.\n\nShe\nslept."
    for document in (pipeline.document(text), Document(pipeline.parse_text(text))):
        assert [text[mention.start : mention.end] for mention in document.chains[0]] == ["Ann Smith", "She"]
    assert pipeline.document(text).text == text


def test_the_drs_is_tied_to_the_words():
    drs = document_of("a book barked", "it left", "she slept").drs
    [link] = [condition for condition in all_conditions(drs) if type(condition) is Equality]
    assert (link.left.anchor[:3], link.right.anchor[:3]) == ((1, (0,), "it"), (0, (1,), "book"))
    assert [referent.anchor.form for referent in drs.open_pronouns] == ["she"]
    assert [referent.anchor.form for referent in parsed("it left").drs.open_pronouns] == ["it"]


def test_the_formula_is_equivalent_to_that_of_the_merged_box(tmp_path):
    document = document_of("Ann bought a dog", "Bob left", "she did not see it")
    whole = document.format("tptp", per_document=True).partition("axiom, ")[2].strip().removesuffix(").")
    merged = Tptp().formula(basic(document.drs))
    for premise, goal in [(whole, merged), (merged, whole)]:
        (tmp_path / "same.p").write_text(f"fof(premise, axiom, {premise}). fof(goal, conjecture, {goal}).")
        assert "SZS status Theorem" in output_of("eprover", "--auto", "--cpu-limit=5", "same.p", folder=tmp_path)[0]


def test_triples_have_their_pronouns_resolved_here_and_in_json(pipeline, run, tmp_path):
    (tmp_path / "text").write_text(text := "Marie Curie left Warsaw. She liked Paris.")
    triples = pipeline.document(text).triples
    assert [(triple.sentence, triple.subject.entity) for triple in triples] == [(0, "Marie Curie"), (1, "Marie Curie")]
    first, second = map(json.loads, run("parse", tmp_path / "text", "-f", "json", "--triples")[1].splitlines())
    assert second["triples"][0]["subject"]["entity"] == "Marie Curie" and 0 < first["probability"] <= 1
    assert "triples" not in json.loads(pipeline.parse(text).format("json", triples=False))


def test_a_long_text_has_a_closed_formula_that_nltk_can_hold():
    formula = Document([parsed("a dog barked"), parsed("it left")] * 200).logic
    assert not formula.free() and str(formula).count("dog(") == 200


def test_many_texts_give_a_document_each(pipeline):
    documents = list(pipeline.documents(["It rained. We left.", "", ("r3", "Dogs bark."), (4, None)]))
    assert [(document.id, len(document)) for document in documents] == [(None, 2), (None, 0), ("r3", 1), (4, 0)]
    assert (str(documents[1].logic), documents[1].chains, documents[1].triples) == ("True", [], [])
    endless = pipeline.documents((number, "Dogs bark.") for number in count())
    assert [document.id for document in islice(endless, 2)] == [0, 1]


@pytest.mark.parametrize("name", ["auto", "json", "svg", "html", "drs", "logic", "tptp"])
def test_it_prints_as_the_command_does(pipeline, run, tmp_path, name):
    (path := tmp_path / "text").write_text(text := "A dog barked. It left.")
    assert pipeline.document(text, str(path)).format(name) == run("parse", path, "-f", name)[1]


def test_its_sbn_is_the_formats_line():
    document = document_of("a dog barked", "it left")
    assert f"{document.sbn}\n" == document.format("sbn") and "dog" in document.sbn


def test_it_pickles_and_so_does_its_drs():
    document = document_of("a book barked", "it left", "she slept")
    drawn = str(document.drs)
    assert str(pickle.loads(pickle.dumps(document)).drs) == drawn == str(pickle.loads(pickle.dumps(document.drs)))


def test_mistakes_are_named(pipeline):
    for call, given in [(Document, "A text."), (Document, 3), (pipeline.documents, "A text."), (pipeline.document, [])]:
        with pytest.raises(InputError):
            call(given)
    with pytest.raises(InputError, match="lacks the sentence"):
        Document([parsed("Ann left")], text="Bob left")
