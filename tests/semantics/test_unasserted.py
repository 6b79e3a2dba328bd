import pytest

import ccgpipe
from tests.semantics.sentences import LEXICON, parser_for

VP, ADVERB = "S[dcl]\\NP", "(S\\NP)\\(S\\NP)"
parsed = parser_for(
    LEXICON
    | {
        "OPENS": ("IN", "(S/S)/NP", "By From To On"),
        "AS": ("IN", "(S/S)/S[dcl]", "As"),
        "AS_LATE": ("IN", f"({ADVERB})/S[dcl]", "as"),
        "THE": ("DT", "(S/S)/N", "The"),
        "WAY": ("NN", "N/S[dcl]", "way"),
        "SEES": ("VBZ", f"({VP})/NP", "sees tells"),
        "NOUNS": ("NN", "N", "account reckoning perspective mind house boat"),
        "PROGRESSIVE": ("VBZ", f"({VP})/(S[ng]\\NP)", ""),
        "DOING": ("VBG", "(S[ng]\\NP)/NP", "building writing chasing"),
        "BEING": ("VBG", "(S[ng]\\NP)/(S[pss]\\NP)", "being"),
        "DONE": ("VBN", "S[pss]\\NP", "built"),
        "ECHO": ("RB", "S[adj]\\NP", "neither"),
        "ECHOED": ("VBD", "(S[dcl]\\(S[adj]\\NP))/NP", ""),
        "AMOUNT": ("JJ", "N/N", "little nought fresh hard"),
        "STUFF": ("NN", "N", "bread pair worker dragon Weather"),
        "PERMITTING": ("VBG", "S[ng]\\NP", "permitting"),
        "IS_PP": ("VBZ", f"({VP})/PP", ""),
        "AGAINST": ("IN", "PP/NP", "against"),
        "TO_HEAR": ("VB", "((S[b]\\NP)/(S[b]\\NP))/NP", "hear"),
        "TELLS": ("VBD", f"({VP})/S[dcl]", ""),
        "EARLIER": ("RB", ADVERB, ""),
        "COULD": ("MD", f"({VP})/(S[b]\\NP)", "could"),
    }
)
IS, THERE_IS = "is|PROGRESSIVE", "there is|IS_THERE"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("As Ann sees it , Bob left", "Bob left", "neutral"),
        ("Bob did not leave , as Ann tells it", "Bob did not leave", "neutral"),
        ("The way Ann tells it , Bob left", "Bob left", "neutral"),
        ("As Ann saw Rex , Bob left", "Bob left", "entailment"),
        ("Ann murmured|TELLS before|EARLIER Bob left", "Bob left", "neutral"),
        ("Bob left as Ann saw it", "Bob left", "entailment"),
        ("By Ann 's account , Bob left", "Bob left", "neutral"),
        ("Bob left , by Ann 's reckoning", "Bob left", "neutral"),
        ("From Ann 's perspective , Bob left", "Bob left", "neutral"),
        ("To Ann 's mind , Bob left", "Bob left", "neutral"),
        ("By Ann 's house , Bob slept", "Bob slept", "entailment"),
        (f"Ann {IS} building a house", f"{THERE_IS} a house", "neutral"),
        (f"Ann {IS} building a house and a boat", f"{THERE_IS} a boat", "neutral"),
        (f"a house {IS} being built", f"{THERE_IS} a house", "neutral"),
        (f"Ann {IS} writing two books", f"{THERE_IS} a book", "neutral"),
        (f"Ann {IS} writing a book", f"Ann {IS} writing two books", "neutral"),
        (f"Ann {IS} building a big house", f"a house {IS} being built", "entailment"),
        (f"Ann {IS} building a house", f"Ann {IS} building no house", "contradiction"),
        (f"Ann {IS} building a house and Bob saw the house", f"Ann {IS} building a house that Bob saw", "entailment"),
        (f"Ann {IS} chasing a dog", f"{THERE_IS} a dog", "entailment"),
        ("to hear Ann tell|BARE_TV it , Bob left", "Bob left", "neutral"),
        ("Weather permitting , Bob left", "Bob left", "neutral"),
        ("Ann did not sleep and neither did|ECHOED Bob", "Bob slept", "contradiction"),
        ("Ann bought nought books", "Ann bought a book", "contradiction"),
        ("Ann bought little fresh bread", "Ann bought little bread", "neutral"),
        ("Ann and Bob made|TV a pair", "Bob made|TV a pair", "neutral"),
        ("Ann is a hard worker", "Ann is|IS_ADJ hard|PRED", "neutral"),
        ("Ann drew|TV a dragon", f"{THERE_IS} a dragon", "neutral"),
        ("Ann is|IS_PP against big dogs", "Ann is|IS_PP against dogs", "neutral"),
        ("Ann could sleep", "Ann can sleep", "neutral"),
        ("Ann could not sleep", "Ann can sleep", "neutral"),
        ("Ann could not sleep", "Ann could sleep", "contradiction"),
    ],
)
def test_only_what_is_asserted_is_proved(premise, hypothesis, label):
    pytest.importorskip("z3")
    assert ccgpipe.entails([parsed(premise)], parsed(hypothesis), strict=True, seconds=60) == label
