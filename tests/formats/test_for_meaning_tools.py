"""What Boxer and ccg2lambda need of our output. `tools.figures.semantics` runs the programs themselves."""

from xml.etree import ElementTree

from ccgpipe import Category, Derivation, Parse
from ccgpipe.ccg.rules import Rule
from tests.semantics.sentences import parsed


def test_a_modifier_has_the_feature_of_what_it_modifies_in_prolog():
    printed = parsed("Rex was not seen loudly").format("prolog")
    assert "t((s:dcl\\np)\\(s:dcl\\np), 'not'" in printed
    assert "t((s:b\\np)\\(s:b\\np), 'loudly'" in parsed("chase Rex loudly").format("prolog")
    assert "tr(s:dcl/(s:dcl\\np)" in parsed("a dog that Ann saw left").format("prolog")


def test_a_mark_goes_with_the_noun_in_jigg_and_is_spelt_as_ccg2lambda_spells_it():
    adjective, comma, noun = (Derivation(Category.parse(text), index=at) for at, text in enumerate(["N/N", ",", "N"]))
    tree = Derivation(noun.category, Rule.FA, [Derivation(adjective.category, Rule.RP, [adjective, comma]), noun])
    spans = ElementTree.fromstring(Parse.from_tree(["big", ",", "dog"], ["JJ", ",", "NN"], tree).format("jigg"))
    found = {(span.get("rule"), span.get("category"), span.get("begin")) for span in spans.iter("span")}
    assert found == {("fa", "N", "0"), (None, "N/N", "0"), ("lp", "N", "1"), (None, "=true,", "1"), (None, "N", "2")}
