import pickle
import random
from collections import Counter
from itertools import product

import pytest
from nltk.ccg import chart, lexicon

import ccgpipe
from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.ccg.own_grammar import LexiconGrammar
from ccgpipe.ccg.own_lexicon import read_lexicon
from ccgpipe.ccg.rules import Rule, rules_named
from ccgpipe.formats import FORMATS, Format
from ccgpipe.formats.auto_reader import parse_auto
from tests.oracles import all_derivations

NLTK = r"""
:- S, NP, N, VP   # the first is the sentence
Det :: NP/N
Verb :: S\NP/NP
the => Det
a => NP[sg,third]/N[sg]
I => NP {i}
she -> NP[sg,third]
paper => N[sg]
papers => N[pl]
sleeps => S\NP[sg]
filed => Verb
gave => Verb/NP
will => S\NP/VP
file => VP/NP
reading => VP[ing]/NP
which => (N\N)/(S/NP)
without => (VP\VP)/VP[ing]
today => (S\_NP)\(S\_NP)
only => NP/,NP
even => var/,var
and => var\.,var/.,var
"""
GAP = "I filed the paper which she will file without reading"
SENTENCES = [
    GAP,
    "I filed the paper which I will file without reading",
    "she sleeps",
    "I sleeps",
    "a paper sleeps",
    "a papers sleeps",
    "sleeps she",
    "I will file the paper today",
    "I filed only the paper",
    "I even filed the paper",
    "I and she filed the paper and the papers",
    "I filed and will file the paper",
    "I gave she the paper which I filed",
]
AS_NLTK = {
    "fa,ba,coordination": chart.ApplicationRuleSet,
    "fa,ba,coordination,fc,bc,fx,bx": chart.ApplicationRuleSet + chart.CompositionRuleSet[:2],
    "fa,ba,coordination,fc,bc,fx,bx,substitution": chart.ApplicationRuleSet
    + chart.CompositionRuleSet[:2]
    + chart.SubstitutionRuleSet,
}


@pytest.fixture
def write(tmp_path):
    def written(text):
        (tmp_path / "lexicon").write_text(text, "utf-8")
        return tmp_path / "lexicon"

    return written


def ours(pipeline, words):
    def shape(node):
        if node.is_leaf:
            return "conj" if words[node.start] == "and" else node.category.text
        return "conj" if node.rule is Rule.CONJ else node.category.text, *map(shape, node.children)

    parse = pipeline.parse(words)
    return Counter(shape(each.tree) for each in parse.ranked if each.status == "ok")


def theirs(rules, words):
    def shape(tree):
        token, rule = tree.label()
        if rule == "Leaf":
            return "conj" if tree.leaves() == ["and"] else text(token)
        children = tuple(map(shape, tree))
        return "conj" if children[0] == "conj" else text(token), *children

    def text(token):
        return Category(str(token.categ()).replace("'", "").replace("_var0", "var")).text

    return Counter(map(shape, chart.CCGChartParser(lexicon.fromstring(NLTK), rules).parse(words)))


@pytest.mark.parametrize("names", AS_NLTK)
def test_the_derivations_are_those_of_nltks_chart_parser(write, names):
    pipeline = ccgpipe.load(lexicon=write(NLTK), lexicon_only=True, normal_form=False, rules=names.split(","))
    rng, vocabulary = random.Random(0), sorted(set(GAP.split()) | {"sleeps", "today", "only", "a"})
    salads = [["she", *rng.choices(vocabulary, k=3)] for _ in range(40)]
    sentences = [
        *(each.split() for each in SENTENCES if "even" not in each),
        ["she", "will", "file", "without", "reading", "I"],
    ]
    found = [ours(pipeline, words) for words in sentences + salads]
    assert found == [theirs(AS_NLTK[names], words) for words in sentences + salads]
    assert sum(map(bool, found)) >= 5


def test_with_type_raising_ours_include_nltks(write):
    names = ["application", "composition", "fx", "substitution", "raising", "coordination"]
    pipeline = ccgpipe.load(lexicon=write(NLTK), lexicon_only=True, normal_form=False, rules=names, nbest=9999)
    for sentence in SENTENCES:
        own, nltks = ours(pipeline, sentence.split()), theirs(chart.DefaultRuleSet, sentence.split())
        # We spell out variables, and NLTK takes S/NP for the S\_NP that "today" wants.
        assert "even" in sentence or "today" in sentence or own.keys() >= nltks.keys(), sentence
        assert bool(own) == bool(nltks) or sentence == GAP  # NLTK cannot compose a raised atom that has features


@pytest.mark.parametrize("eisner", [True, False])
def test_every_derivation_is_listed_once(write, eisner):
    path, names = write(NLTK), ["application", "composition", "substitution", "raising", "coordination"]
    own = read_lexicon(path)
    grammar = LexiconGrammar(default_grammar().texts, rules_named(names), own)
    expected = all_derivations(grammar, [own.entries[word] for word in GAP.split()], eisner)
    parse = ccgpipe.load(lexicon=path, lexicon_only=True, normal_form=eisner, nbest=9999).parse(GAP)
    assert Counter(tuple(each.steps) for each in parse.ranked) == Counter(tuple(each.steps()) for each in expected)
    assert parse.derivation_count == len(expected) > 0


def test_a_parasitic_gap_needs_substitution(write):
    settings = {"lexicon": write(NLTK), "lexicon_only": True}
    assert ccgpipe.load(**settings, rules=["application", "composition", "tr"]).parse(GAP).status == "fragments"
    parse = pickle.loads(pickle.dumps(ccgpipe.load(**settings, distinct=True))).parse(GAP)
    fillers = {(parse.words[each.head], parse.words[each.argument]) for each in parse.dependencies if each.link == "U"}
    assert fillers == {("file", "paper"), ("reading", "paper")}
    assert parse.dependencies == find_dependencies(parse.steps, parse.grammar, parse.words)
    assert Rule.BSX in [step.rule for step in parse_auto(parse.format("auto"), parse.words).steps]
    assert "<Sx" in parse.format()
    assert all(parse.format(name) for name in FORMATS if not Format(name).needs_meanings)


def test_both_gaps_have_one_referent(write):
    path = write("without ((S\\NP)\\(S\\NP))/(S[ng]\\NP)\nreading (S[ng]\\NP)/NP\nfiled (S[dcl]\\NP)/NP\n")
    pipeline = ccgpipe.load(lexicon=path, rules=["model", "substitution"], seen_rules=False)
    parse = pipeline.parse(ccgpipe.marked("{NP papers which { Ann { filed without reading } } } vanished"))
    assert Rule.BSX in [step.rule for step in parse.steps] and not parse.unmet and not parse.logic.free()
    assert {(each.relation, each.object.text) for each in parse.triples if each.object} >= {
        ("file", "papers"),
        ("read", "papers"),
    }


@pytest.mark.parametrize(
    ("left", "right", "rule", "result"),
    [
        ("(X/Y)/Z", "Y/Z", "fs", "X/Z"),
        ("Y\\Z", "(X\\Y)\\Z", "bs", "X\\Z"),
        ("(X/Y)\\Z", "Y\\Z", "fsx", "X\\Z"),
        ("Y/Z", "(X\\Y)/Z", "bsx", "X/Z"),
    ],
)
def test_each_substitution_shares_its_argument(write, left, right, rule, result):
    path = write(f"a {left}\nb {right}\nc Z\n")
    words = ["a", "b", "c"] if "/" in result else ["c", "a", "b"]
    parse = ccgpipe.load(lexicon=path, lexicon_only=True, rules=["application", rule], roots=["X"]).parse(words)
    assert (rule, result) in [(step.rule, step.category.text) for step in parse.steps]
    assert {words[each.head] for each in parse.dependencies if words[each.argument] == "c"} == {"a", "b"}


def test_any_atoms_and_their_dependencies_through_raising(write):
    path = write(":- t, e\nAnn => e\nBo => e\nsaw => t\\e/e\n")
    parse = ccgpipe.load(lexicon=path, lexicon_only=True, normal_form=False).parse("Ann saw Bo")
    assert len(parse.ranked) > 2 and len({tuple(each.dependencies) for each in parse.ranked}) == 1
    assert [each[2:4] for each in parse.dependencies] == [(1, 0), (2, 2)]


def test_the_modes_of_slashes(write):
    for modes, rule in product(["", ".", ","], ["fc", "fx"]):
        path = write(f"a S/{modes}Y\nb Y{'/' if rule == 'fc' else chr(92)}Z\n")
        roots = ["S/Z", "S\\Z"]
        parse = ccgpipe.load(lexicon=path, lexicon_only=True, rules=[rule], roots=roots).parse("a b")
        assert (parse.status == "ok") == (modes == "" or (modes, rule) == (".", "fc"))


def test_over_a_model_only_its_words_change(write, run, tmp_path):
    path = write("# mine\nfrobs (S[dcl]\\NP)/Név[3sg]   # a verb\nfrobs\tN\n\nwidgets Név[3sg]\n")
    (tmp_path / "text").write_text("The dog frobs Widgets.")
    output = run("parse", tmp_path / "text", "--lexicon", path, "-f", "deps")[1]
    assert "frobs_3 (S[dcl]\\NP)/Név[3sg] 2 Widgets_4" in output and "The|DT|NP[nb]/N" in output
    assert "'név':'3sg'" in run("parse", tmp_path / "text", "--lexicon", path, "-f", "prolog")[1].replace(
        "\\xe9\\", "é"
    )
    assert run("parse", tmp_path / "text", "--lexicon", path, "-o", path)[0] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a N\nb\n", "line 2: expected a word"),
        ("a N\n\nb S/(N\n", "line 3: .* not a category"),
        (":- S\na => S\nb => NP\nc => S\n", "line 3: .*'NP' is neither"),
        (":- S\na S\n", "line 2: expected"),
        ("the NP/N\nhot dog N\n", "line 2: this would give 'hot' the category 'dog'"),
        ("New York\tNP\n", "line 1: this would give 'New' the category 'York'"),
        ("in spite of PP/NP\n", "line 1: .*'spite'"),
        ("hot dog\n", "line 1: .*'dog'"),
        ("dog : N\n", "line 1: expected only white space"),
        ("dog: N\n", "line 1: expected only white space"),
        (":- S, N\nhot dog => N\n", "line 2: "),
        ("# nothing\n", "no words"),
    ],
)
def test_a_fault_names_its_line(write, text, message):
    with pytest.raises(ccgpipe.InputError, match=f"lexicon.*{message}"):
        ccgpipe.load(lexicon=write(text))


def test_an_atom_of_the_users_own_is_no_second_word(write):
    entries = read_lexicon(write("she np N\nsleeps s\\np\nyes Answer\n, , conj\n")).entries
    assert {word: " ".join(map(str, categories)) for word, categories in entries.items()} == {
        "she": "np N",
        "sleeps": "s\\np",
        "yes": "Answer",
        ",": ", conj",
    }


def test_other_faults(write, run, tmp_path):
    (tmp_path / "text").write_text("she sleeps.\nshe snores.\n")
    code, output, messages = run("parse", tmp_path / "text", "--lexicon", write(NLTK), "--lexicon-only")
    assert code == 0 and "line 2: the lexicon lacks 'snores'" in messages and output.count("STATUS=fragments") == 1
    for settings in ({"lexicon_only": True}, {"rules": ["fa", "magic"]}, {"lexicon": {"a": "N"}}):
        with pytest.raises(ccgpipe.InputError):
            ccgpipe.load(**settings)
