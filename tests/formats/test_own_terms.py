"""The {semantics} of an NLTK lexicon."""

import pickle

import pytest
from nltk.ccg import chart, lexicon
from nltk.sem import Expression
from nltk.sem.logic import read_logic

import ccgpipe
from ccgpipe.semantics.step_terms import step_terms

LEXICON = r"""
:- S, NP, N, VP
Det :: (S/(S\NP))/N  # a family has no semantics
Ann => NP {ann}
Bob => NP {bob}
every => Det {\P Q.all x.(P(x) -> Q(x))}
a => ((S\NP)\((S\NP)/NP))/N {\P R x.exists y.(P(y) & R(y,x))}
dog => N {\x.dog(x)}
book => N {\x.book(x)}
old => N/N {\P x.(old(x) & P(x))}
which => (N\N)/(S/NP) {\Q P x.(P(x) & Q(x))}
sleeps => S\NP {\x.sleep(x)}
likes => (S\NP)/NP {\y x.like(x,y)}
filed => (S\NP)/NP {\y x.file(x,y)}
might => (S\NP)/VP {\P x.might(P(x))}
read => VP/NP {\y x.read(x,y)}
without => ((S\NP)\(S\NP))/VP {\Q P x.(P(x) & -Q(x))}
with => (N\N)/NP {\y P x.(P(x) & with(x,y))}
and => var\.,var/.,var {\Q P x.(P(x) & Q(x))}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text=LEXICON, **settings):
        (tmp_path / "lexicon").write_text(text)
        return ccgpipe.load(lexicon=tmp_path / "lexicon", lexicon_only=True, **settings)

    return loaded


@pytest.mark.parametrize("normal_form", [True, False])
def test_the_formulas_are_nltks(load, normal_form):
    pipeline = load(normal_form=normal_form)
    theirs = chart.CCGChartParser(lexicon.fromstring(LEXICON, True), chart.DefaultRuleSet)
    for sentence in [
        "Ann likes Bob",
        "every dog likes a book",
        "Ann might read Bob",
        "Ann sleeps and likes Bob",
        "every old dog with Ann sleeps",
        "every book which Ann filed without read sleeps",
    ]:
        wanted = [tree.label()[0].semantics() for tree in theirs.parse(sentence.split())]
        parse = pipeline.parse(sentence)
        formulas = [ranked.logic for ranked in parse.ranked]
        assert wanted and all(formula in wanted for formula in formulas), sentence
        assert all(formula in formulas for formula in wanted), sentence
        assert set(map(str, read_logic(parse.format("logic")))) == set(map(str, wanted))


def test_each_step_has_its_term(load):
    parse = load().parse("Ann likes Bob.")
    assert step_terms(parse)[1:4] == [r"\y x.like(x,y)", "bob", r"\x.like(x,bob)"]
    assert step_terms(parse)[-1] == "like(ann,bob)" and "λy x.like(x,y)" in parse.format("draw", terms=True)
    assert pickle.loads(pickle.dumps(parse)).logic == parse.logic


def test_a_comma_in_a_list_is_its_conjunction(load):
    assert str(load().parse("Ann sleeps, likes Bob and sleeps").logic) == "(sleep(ann) & like(ann,bob) & sleep(ann))"


def test_a_bare_constant_composes_and_so_does_a_function_of_two_arguments(load):
    text = ":- S, A, B, C\nf => S/A {neg}\ng => (A/B)/C {give}\nb => B {ann}\nc => C {bob}\n"
    parse = load(text, normal_form=False, rules=["application", "composition", "generalised"]).parse("f g c b")
    assert {"gfc", "fc"} <= {step.rule for ranked in parse.ranked for step in ranked.steps}
    assert {str(ranked.logic) for ranked in parse.ranked} == {"neg(give(bob,ann))"}


def test_a_second_entry_with_the_same_category_is_another_reading(load):
    parse = load(LEXICON + "sleeps => S\\NP {\\x.dormant(x)}").parse("Ann sleeps")
    assert parse.readings == list(map(Expression.fromstring, ["sleep(ann)", "dormant(ann)"]))


def test_fragments_say_nothing(load):
    assert load().parse("Ann snores").format("logic") == "Fragments\n"


def test_a_term_with_no_normal_form_is_refused(load):
    parse = load(":- S, A\nf => S/A {\\F.F(F)}\na => A {\\F.F(F)}\n").parse("f a")
    assert parse.format("logic") == "Refused\n" and "S/A" in parse.format("draw", terms=True)


def test_faults_are_named(load, run, tmp_path):
    with pytest.raises(ccgpipe.InputError, match="line 3: NLTK cannot read the semantics"):
        load(":- S, NP\nAnn => NP {ann}\nsleeps => S\\NP {\\x.sleep(x}\n")
    with pytest.raises(ccgpipe.InputError, match="only by the format logic"):
        load().parse("Ann sleeps").drs  # noqa: B018
    parse = load(LEXICON + "snores => S\\NP").parse("Ann snores")
    with pytest.raises(ccgpipe.InputError, match=r"no {semantics} for 'snores'"):
        parse.format("logic")
    (tmp_path / "text").write_text("Ann sleeps")
    for name, cause in [("logic", "'snores' has no {semantics}"), ("tptp", "only by the format logic")]:
        code, output, messages = run(
            "parse", tmp_path / "text", "--lexicon", tmp_path / "lexicon", "--lexicon-only", "-f", name
        )
        assert code and not output and cause in messages


def test_a_brace_may_be_a_word_in_a_lexicon_with_no_semantics(load):
    parse = load(":- S, A\n{ => S/A\n} => A  # closes\n").parse(["{", "}"])
    assert parse.status == "ok" and parse.own_terms is None
