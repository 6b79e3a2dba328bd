import pytest

from tests.semantics.sentences import LEXICON, parser_for

ADVERB = "(S\\NP)\\(S\\NP)"
parsed = parser_for(
    LEXICON
    | {
        "PAST": ("VBD", "(S[dcl]\\NP)/NP", "wrecked"),
        "AS_ADJECTIVE": ("VBN", "N/N", "flooded burned dried"),
        "THINGS": ("NNS", "N", "boats roads barns figs"),
        "BEFORE_OF": ("IN", f"({ADVERB})/PP", "into out"),
        "OF_PP": ("IN", "PP/NP", "of"),
    }
)


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ann wrecked boats , flooded roads and burned barns", ["wreck boats", "flood roads", "burn barns"]),
        ("Ann bought boats , sold roads and dried figs", ["buy boats", "sell roads", "dry figs"]),
        ("Ann bought boats and dried figs", ["buy boats", "buy dried figs"]),
        ("Ann slept into and out of Paris", ["sleep into Paris", "sleep out of Paris"]),
    ],
)
def test_a_misread_list_is_repaired(text, facts):
    assert [f"{triple.relation} {triple.object.text}" for triple in parsed(text).triples] == facts
