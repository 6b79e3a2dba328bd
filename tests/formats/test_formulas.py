"""The formats logic and tptp, and the terms of the pictures."""

import json
import random
import re
from dataclasses import replace

import pytest
from nltk.sem import Expression
from nltk.sem.logic import read_logic

from ccgpipe import Document, FormulaTooLarge, InputError
from ccgpipe.drs import Box, Negation, Predicate, Referent, Sort
from ccgpipe.formats.shared.layout import cell_count, wrap_term
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.formulas import Notation, checked_text, to_expression, to_text
from ccgpipe.semantics.step_terms import step_terms
from tests.formats.random_boxes import random_box
from tests.formats.test_consumers import output_of
from tests.semantics.sentences import parsed
from tools.figures.drt_agreement import agrees
from tools.figures.semantics import has_agreeing_formula


@pytest.fixture
def records(tmp_path):
    texts = {"r1": "A dog barked. It left.", "é\n2": "She saw the man with a telescope.", "r3": ""}
    (tmp_path / "records").write_text("".join(json.dumps({"id": id, "text": texts[id]}) + "\n" for id in texts))
    return "parse", tmp_path / "records", "-i", "jsonl"


def test_formulas_agree_with_nltks_translation(sample, awkward):
    rng, discourse = random.Random(0), Discourse()
    assert all(agrees(to_expression(box), box) for box in (random_box(rng, 3) for _ in range(60)))
    assert all(has_agreeing_formula(discourse, parse) for parse in [*rng.sample(sample, 20), *awkward])


@pytest.mark.parametrize(
    "fault",
    [{"universal": "exists"}, {"implication": "&"}, {"equivalence": "->"}, {"negated": lambda _, formula: formula},
     {"atom": lambda self, name, arguments: Notation.atom(self, name, arguments[::-1])},
     {"quantified": lambda self, kind, names, body: Notation.quantified(self, kind, names[-1:], body)}],
)  # fmt: skip
def test_a_wrong_translation_does_not_agree(fault):
    rng, wrong = random.Random(0), type("Wrong", (Notation,), fault)
    boxes = (random_box(rng, 3) for _ in range(60))
    assert not all(agrees(Expression.fromstring(wrong().formula(box)), box) for box in boxes)


def test_logic_says_that_it_drops_ids_and_gives_them_on_request(run, records):
    _, plain, messages = run(*records, "-f", "logic")
    assert len(list(map(Expression.fromstring, plain.splitlines()))) == 3 and "--ids" in messages
    _, labelled, messages = run(*records, "-f", "logic", "--ids")
    assert labelled.splitlines()[::2] == ["# sentence r1:0", "# sentence r1:14", "# sentence é_2:0"]
    assert read_logic(labelled) == read_logic(plain) and "--ids" not in messages


def test_tptp_has_each_id_in_a_comment(run, records):
    comments = [line for line in run(*records, "-f", "tptp")[1].splitlines() if line.startswith("%")]
    assert [line.split()[1] for line in comments] == ["r1:0.", "r1:14.", "\\u00e9_2:0."]


def test_a_runner_up_follows_a_comment_that_names_its_sentence():
    parse = replace(parsed("Ann left"), alternatives=[parsed("Bob left")])
    text = Document([parse, parsed("Rex left"), parse]).format("logic")
    firsts = [line if line[0] == "#" else re.search("ann|bob|rex", line)[0] for line in text.splitlines()]
    assert firsts == ["ann", "# sentence 1, rank 2", "bob", "rex", "ann", "# sentence 3, rank 2", "bob"]
    assert len(read_logic(text)) == 5


def test_each_document_may_have_one_formula(run, records):
    first, _, empty = run(*records, "-f", "logic", "--per-document")[1].splitlines()
    assert first.count("dog(") == 1 and not Expression.fromstring(first).free() and empty == "True"


def test_a_documents_formula_keeps_its_sentences_about_one_thing(tmp_path):
    document = Document(map(parsed, ["a dog barked", "it left"]))
    goal = "fof(goal, conjecture, ? [X,E,F] : (bark(E) & 'Agent_2'(E,X) & leave(F) & 'Agent_2'(F,X))).\n"
    (tmp_path / "whole.p").write_text(document.format("tptp", per_document=True) + goal)
    assert "SZS status Theorem" in output_of("eprover", "--auto", "--cpu-limit=20", "whole.p", folder=tmp_path)[0]


def test_scope_readings_are_given_on_request():
    parse = parsed("every dog chased a cat")
    assert [str(reading).split()[0] for reading in parse.readings] == ["all", "exists"]
    assert parse.readings[0] == parse.logic and parsed("a dog chased a cat").readings[1:] == []
    assert read_logic(text := parse.format("logic", readings=True)) == parse.readings and "reading 2" in text
    assert "% fof(sentence_1_reading_2, axiom, ? [" in parse.format("tptp", readings=True)
    assert "(reading 2)" in parse.format("drs", readings=True)
    assert len(parsed("every dog chased a cat the the").readings) == 1  # in fragments
    with pytest.raises(InputError, match="not for whole documents"):
        parse.format("logic", readings=True, per_document=True)


@pytest.mark.parametrize("size", [30, 60, 90, 140, 400])
def test_a_formula_is_refused_unless_nltk_can_read_and_print_it(size):
    deep = Box((), (Predicate("rain", ()),))
    for _ in range(min(size, 140)):
        deep = Box((), (Predicate("rain", ()), Negation(deep)))
    referents = tuple(Referent(Sort.ENTITY) for _ in range(3 * size))
    for box in (deep, Box(referents, tuple(Predicate("dog", (referent,)) for referent in referents))):
        try:
            text = checked_text(to_text(box))
        except FormulaTooLarge:
            assert size > 30
        else:
            assert size < 400 and str(Expression.fromstring(text))


def test_a_deep_sentence_keeps_its_line(caplog):
    deep = parsed("Ann thought " * 60 + "Rex left")
    lines = Document([deep, parsed("Rex left")]).format("logic").splitlines()
    assert lines[0] == "Refused" and "rex" in lines[1] and "sentence 1 is refused" in caplog.text
    with pytest.raises(FormulaTooLarge):
        deep.logic  # noqa: B018


def test_the_terms_end_in_the_formula_and_a_name_has_a_nouns_type():
    parse = parsed("Ann and Bob saw every dog")
    terms = step_terms(parse)
    assert Expression.fromstring(terms[-1]) == parse.logic and terms[:2] == ["\\x.Named(x,ann)", "\\p q.(p & q)"]


@pytest.mark.parametrize("width", range(8, 40, 3))
def test_no_line_of_a_term_ends_inside_a_binder(width):
    term = "λQ x F.Q(Any,λx2 x3.¬∃e t x4 x5 x6 e2 t2.(internationalise(e) ∧ Agent(e,x) ∧ ¬(∀w w2.F(e))))"
    lines = wrap_term(term, width)
    assert max(map(cell_count, lines)) <= width and not any(re.search(r"[λ∃∀][^.]*$", line) for line in lines)
    assert re.sub(r"[λ∃∀. ]", "", "".join(lines)) == re.sub(r"[λ∃∀. ]", "", term)
