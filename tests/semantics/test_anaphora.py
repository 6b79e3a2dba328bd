"""Pronouns, definites, names and projection. Categories are given, so that no test hangs on the supertagger."""

import gc
import random
from functools import cache
from types import SimpleNamespace

import pytest

from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs import entities
from ccgpipe.semantics.drs.structure import (
    Equality,
    Implication,
    Predicate,
    Referent,
    all_conditions,
    boxes_of,
    merge,
    terms_of,
)
from ccgpipe.semantics.lexicon.templates import load_templates
from tests.semantics.sentences import parser_for

VP, ADVERB = "S[dcl]\\NP", "(S\\NP)\\(S\\NP)"
# kind: tag, category, and the words that have it unless a bar gives them another
LEXICON = {
    "NAME": ("NNP", "N", "Ann Sue Bob Tom Smith Turpin Rex Google Paris Bank England Organization WHO Corp License"),
    "SURNAME": ("NNP", "N", "Bush Ford Washington Texas France Hulk Warren ABC Okoye Academy Arts Sciences Inc. Wales"),
    "OFFICE": ("NNP", "N/N", "President Governor Henry George Elizabeth Swimmer Adaeze"),
    "DID": ("VBD", VP, ""),
    "TOO": ("RB", ADVERB, "too"),
    "FOR": ("IN", "(NP\\NP)/NP", "for"),
    "FIRST": ("NNP", "N/N", "Mr Mrs John Mary Louise World Health Acme GNU General Public"),
    "N": (
        "NN",
        "N",
        "dog cat donkey farmer boy student book car mother son company city mayor picture king girl"
        " governor club country",
    ),
    "NS": ("NNS", "N", "boys apples children"),
    "PRO": ("PRP", "NP", "he she it they I you we him them himself herself themselves me"),
    "THIS": ("DT", "NP", "this each"),
    "Q": ("NN", "NP", "someone something nobody"),
    "NUMBER": ("CD", "N", ""),
    "ONLY": ("RB", "(S/S)/(S/S)", "only"),
    "ALL": ("PDT", "NP/NP", "all"),
    "OWN": ("PRP$", "NP[nb]/N", "his her its their my"),
    "DET": ("DT", "NP[nb]/N", "a the every no"),
    "POSS": ("POS", "(NP[nb]/N)\\NP", "'s"),
    "ADJ": ("JJ", "N/N", "big small"),
    "LESSER": ("JJR", "N/N", "Lesser"),
    "PRED": ("JJ", "S[adj]\\NP", "red"),
    "IV": ("VBD", VP, "barked left slept woke rained sang"),
    "TV": ("VBD", f"({VP})/NP", "saw met bought sold chased liked owned had was found ate surprised"),
    "IS": ("VBZ", f"({VP})/NP", "is"),
    "IS_ADJ": ("VBZ", f"({VP})/(S[adj]\\NP)", ""),
    "BARE": ("VB", "S[b]\\NP", "bark leave rain"),
    "BARE_TV": ("VB", "(S[b]\\NP)/NP", "own see"),
    "AUX": ("VBD", f"({VP})/(S[b]\\NP)", "did"),
    "MODAL": ("MD", f"({VP})/(S[b]\\NP)", "might"),
    "NOT": ("RB", ADVERB, "not"),
    "SAYS": ("VBD", f"({VP})/S[dcl]", "said thought knew seemed"),
    "QUOTES": ("VBD", "(S[dcl]\\S[dcl])\\NP", "cried"),
    "SEEMS": ("VBZ", f"({VP})/S[em]", "seems"),
    "THAT": ("IN", "S[em]/S[dcl]", "that"),
    "IF": ("IN", "(S/S)/S[dcl]", "if"),
    "WHEN": ("WRB", "(S/S)/S[dcl]", "when"),
    "WHO": ("WP", f"(NP\\NP)/({VP})", "who"),
    "OF": ("IN", "(NP\\NP)/NP", "of"),
    "CONJ": ("CC", "conj", "and or"),
    "COMMA": (",", ",", ","),
    "OPEN": ("``", "LQU", "“"),
    "CLOSE": ("''", "RQU", "”"),
    "LRB": ("-LRB-", "(NP\\NP)/NP", "("),
    "RRB": ("-RRB-", "RRB", ")"),
}
parsed = cache(parser_for(LEXICON))


def read(text):
    discourse = Discourse()
    return [discourse.add(parsed(sentence)) for sentence in text.split(" . ")]


def links(text):
    """Each anaphor that the DRS equates or sums, as `form>antecedent`, and each open pronoun, as `form>?`."""
    found = []
    for meaning in read(text):
        conditions = list(all_conditions(meaning.drs))
        for referent, antecedent, _, is_open in meaning.mentions:
            own = [item for item in conditions if item.anchor is referent.anchor]
            terms = [item.right for item in own if type(item) is Equality and item.left is referent]
            assert "rain" in text or terms in ([], [] if is_open else [antecedent])
            if referent.anchor.tag.startswith("PRP"):
                terms += [item[1][0] for item in own if item[0] == "Member" and item[1][1] is referent]
            names = "+".join(term.anchor.form if isinstance(term, Referent) else term for term in terms)
            if names or is_open:
                found.append(f"{referent.anchor.form}>{names or '?'}".replace(" ", "_"))
    return " ".join(dict.fromkeys(found))


def asserted(text):
    """The words' predicates in the outermost box of the last sentence."""
    conditions = read(text)[-1].drs.conditions
    return {item.name for item in conditions if type(item) is Predicate and item.name.islower()}


def constants(text):
    named = (item for meaning in read(text) for item in all_conditions(meaning.drs) if item[0] == "Named")
    return sorted(item.arguments[1] for item in named)


def free_in(box, seen=frozenset()):
    """The referents that are used where they are not accessible."""
    seen = seen | set(box.referents)
    for condition in box.conditions:
        yield from (term for term in terms_of(condition) if isinstance(term, Referent) and term not in seen)
        outer = seen | set(condition.antecedent.referents) if type(condition) is Implication else seen
        for inner in boxes_of(condition):
            yield from free_in(inner, outer)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann met Bob . he liked her|PRO", "he>Bob her>Ann"),
        ("Ann bought a book . she liked it", "she>Ann it>book"),
        ("Bob left . he sang . the mayor , Tom , said he slept", "he>Bob he>Tom"),
        ("every boy liked his mother", "his>boy"),
        ("each of the boys liked his mother", "his>boys"),
        ("every student liked their book", "their>student"),
        ("every farmer who owned a donkey liked it", "it>donkey"),
        ("if a farmer owned a donkey , he liked it", "he>farmer it>donkey"),
        ("every farmer who owned a donkey had a picture for it", "it>donkey"),
        ("the Hulk woke . he sang", "he>Hulk"),
        ("Smith owned a car . it chased him", "it>car him>Smith"),
        ("Bob saw a picture of himself", "himself>Bob"),
        ("Ann saw her|PRO", "her>?"),
        ("Bob left . she slept . she woke", "she>? she>she"),
        ("every boy left . he slept", "he>?"),
        ("Ann did not own a car . it is|IS_ADJ red", "it>?"),
        ("when she woke , Ann left", "she>Ann"),
        ("Ann and Bob left . they slept", "they>Ann+Bob"),
        ("Ann met Bob . they sang", "they>Ann+Bob"),
        ("Ann met Bob and they sang", "they>Ann+Bob"),
        ("the children found apples . they ate them", "they>children them>apples"),
        ("Ann bought a car . it rained", "it>?"),
        ("Ann bought a car . it seems that Bob left", "it>?"),
        ("Ann sold a car . it surprised Bob . this surprised Tom", "it>? this>?"),
        ("if it rained , the dog barked . it did not rain", "it>? it>it"),
        ("Bob saw himself and Ann did|DID too", "himself>Bob himself>Ann"),
        ("Bob saw himself . the big small girl did|DID too", "himself>Bob himself>girl"),
        ("every boy liked his mother and every girl did|DID too", "his>boy his>girl"),
        ("every boy liked his mother . every girl did|DID too", "his>boy his>girl"),
        ("Bob left . Ann liked him . Tom did|DID too", "him>Bob"),
        ("I saw you", "I>speaker you>hearer"),
        ("“ I left ” Ann cried", "I>Ann"),
        ("Bob left . “ I liked my dog . I sang ” he cried", "I>? my>I he>Bob I>Bob"),
        ("Bob said “ I left . I sang ” . I slept", "I>Bob I>speaker"),
        ("Bob said “ he left ”", "he>?"),
        ("Bob said “ I Saw|TV Tom ”", "I>?"),
        ("Tom left . Bob said Ann sang . “ he slept ”", "he>Tom"),
        ("Ann 's mother left . her mother slept", "her>Ann mother>mother"),
        ("Elizabeth Warren left . Warren sold her car", "Warren>Elizabeth_Warren her>Elizabeth_Warren"),
        ("Google sold their car", "their>Google"),
        ("Swimmer Adaeze Okoye left . she slept", "she>Adaeze_Okoye"),
        ("Google sold each of its apples", "its>Google"),
        ("he sold his car", "he>? his>he"),
        ("Bob left . when she woke , Ann sang", "she>Ann"),
        ("only when she woke , Ann sang", "she>Ann"),
        ("Ann left . nobody thought she slept", "she>Ann"),
        ("nobody sold their car", "their>nobody"),
    ],
)
def test_pronouns(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize("group", ["all the boys", "each of the boys"])
def test_they_is_in_the_chain_of_a_group_that_was_quantified_over(group):
    [pronoun] = read(f"{group} left . they sang")[-1].mentions
    assert pronoun.is_open and pronoun.antecedent.anchor.form in ("all", "boys")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("if something chased the cat , it liked the dog", "it>something"),
        ("if someone liked the cat and they saw the dog , they sang", "they>someone"),
        ("if the donkey slept , it barked", "it>donkey"),
        ("if Tom slept , he sang", "he>Tom"),
    ],
)
def test_a_rule_is_not_about_what_the_premises_made_salient(rule, expected):
    premises = " . ".join(["the cat chased the dog", "Bob liked the cat", "the cat slept", "Bob sang"] * 7)
    assert [link for link in links(f"{premises} . {rule}").split() if link.startswith(("it", "they", "he"))] == [
        expected
    ]


def test_a_reflexive_equals_a_name_that_a_template_made_a_constant(tmp_path):
    path = tmp_path / "constants.txt"
    path.write_text("NP : NNP+ : \\R P.(R(WORD) & P(WORD))\n")
    (mention,) = Discourse(load_templates(path)).add(parsed("Bob saw himself")).mentions
    assert mention.antecedent == "bob" and not mention.is_open


def test_an_inaccessible_antecedent_is_in_the_chain_and_not_in_the_drs():
    text = "Ann said a boy left . he slept"
    assert links(text) == "he>?"
    assert read(text)[-1].mentions[0].antecedent.anchor.form == "boy"


def test_each_copy_of_a_pronoun_has_its_own_copy_of_the_antecedent():
    mentions = read("Ann and Bob saw a car and sold it")[0].mentions
    assert len({mention.antecedent for mention in mentions if mention.referent.anchor.form == "it"} - {None}) == 2


def test_a_pronoun_with_two_equal_antecedents_stays_open():
    discourse = Discourse()
    discourse.ranker = SimpleNamespace(probabilities=lambda *_: [0.45, 0.45, 0.1])
    discourse.add(parsed("Ann met Sue"))
    (mention,) = discourse.add(parsed("she left")).mentions
    assert mention.is_open and mention.antecedent is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a dog barked . the dog slept", "dog>dog"),
        ("a big dog barked . the dog slept", "dog>dog"),
        ("a dog barked . the big dog slept", ""),
        ("a big dog met a small dog . the dog barked", ""),
        ("the dog barked . Rex is a dog", ""),
        ("Rex is not a dog . the dog barked", ""),
        ("Ann did not see a dog . the dog barked", ""),
        ("Bob was the mayor . the mayor left", ""),
        ("Ann had a dog . Bob 's dog barked", ""),
        ("Ann had a dog . Ann 's dog barked", "Ann>Ann dog>dog"),
        ("Ann 's mother left . the mother of Ann slept", "Ann>Ann mother>mother"),
        ("the dog who barked left . the dog who did not bark slept", ""),
        ("the dog who chased a big cat left . the dog who chased a small cat slept", ""),
        ("the boy who liked his mother left . the boy who liked his mother slept", "his>boy boy>boy mother>mother"),
        ("Google bought a car . the company sold it", "company>Google it>car"),
        ("Ann liked Paris . the city slept", "city>Paris"),
        ("Ann left . the company slept", ""),
        ("some|THIS of the boys left . the boys slept", ""),
        ("ABC bought a car . the club sold it", "club>ABC it>car"),
        ("Okoye bought a car . the club sold it", "it>car"),
        ("the king of Wales left . the country slept", ""),
    ],
)
def test_definites(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John Smith left . Smith slept . John|NAME sang", ["john_smith"]),
        ("John Smith met Mary Smith . Smith left", ["john_smith", "mary_smith", "smith"]),
        ("John Smith met Mary Smith . Mrs Smith left", ["john_smith", "mary_smith"]),
        ("John Smith left . Mrs Smith slept", ["john_smith", "smith"]),
        ("Mr and Mrs Smith left . Mrs Smith slept . Mr Smith sang", ["smith", "smith_female"]),
        ("Bob|FIRST and Louise Turpin left", ["bob", "louise_turpin"]),
        ("the World Health Organization left . WHO slept", ["world_health_organization"]),
        ("the World Health Organization ( WHO ) left", ["world_health_organization"]),
        ("Acme Corp left . Acme|NAME slept", ["acme_corp"]),
        ("the Bank of England 's governor saw England", ["bank_of_england", "england"]),
        ("Ann saw the GNU General Public License", ["ann", "gnu_general_public_license"]),
        ("the GNU Lesser General Public License left", ["gnu_lesser_general_public_license"]),
        ("this|DET Bank of England left", ["england"]),
        ("Ann saw Paris , Texas . Bob saw Paris , France", ["ann", "bob", "france", "paris", "paris_france", "texas"]),
        ("Ann saw Paris , Texas . Ann liked Paris . Ann saw Paris , Texas", ["ann", "paris", "texas"]),
        (
            "Room|FIRST 4|NUMBER of the club left . Room|FIRST 4|NUMBER of the city slept",
            ["room_4", "room_4_city"],
        ),
        ("President Bush left . Governor Bush slept . President Bush sang", ["bush", "bush_governor"]),
        ("Governor George Bush left . President George Bush slept . Mr Bush sang", ["george_bush"]),
        ("the Academy of Arts and Sciences left", ["academy_of_arts_and_sciences"]),
        ("Acme|FIRST ,|COMMA Inc. left . Acme|NAME slept", ["acme_inc"]),
        ("Swimmer Adaeze Okoye left . Okoye slept", ["adaeze_okoye"]),
        ("Henry Ford bought Ford", ["ford", "henry_ford"]),
        ("Henry Ford left . Ford is a company", ["ford", "henry_ford"]),
        ("George Washington left . Washington is a city", ["george_washington", "washington"]),
        ("George Washington left . Washington is a farmer", ["george_washington"]),
    ],
)
def test_names(text, expected):
    assert constants(text) == expected


def test_mr_and_mrs_keep_their_genders():
    (first, second) = read("Mr and Mrs Smith left . she slept")
    names = {item.arguments[0]: item.arguments[1] for item in first.drs.conditions if item[0] == "Named"}
    assert names[second.mentions[0].antecedent] == "smith_female"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann did not see the king", {"king"}),
        ("if the king left , Ann slept", {"king"}),
        ("Ann might see her dog", {"dog", "dog_of"}),
        ("if Bob had a son , his son slept", set()),
        ("if Bob had a son , Tom 's son slept", {"son", "son_of"}),
        ("every boy liked his mother", set()),
        ("Ann did not own a dog or Bob did not see her dog", set()),
        ("if Ann knew Bob left , Tom slept", {"leave"}),
        ("if Bob left , Ann knew he left", set()),
        ("Tom thought Ann knew Bob left", {"think"}),
    ],
)
def test_projection(text, expected):
    assert asserted(text) == expected


def noun_phrase(rng, depth):
    noun = rng.choice(["dog", "boy", "farmer", "mother"])
    simple = [rng.choice(["Ann", "Bob", "Smith", "he", "she", "it", "they", "himself", "I", "someone"])]
    simple += [f"{rng.choice(['a', 'the', 'the', 'every', 'no', 'his', 'their'])} {noun}"]
    if depth == 0 or rng.random() < 0.6:
        return rng.choice(simple)
    inner = noun_phrase(rng, depth - 1)
    return rng.choice(
        [f"{simple[1]} who saw {inner}", f"{simple[1]} of {inner}", f"{simple[0]} and {inner}", f"{inner} 's {noun}"]
    )


def clause(rng, depth):
    subject, other = noun_phrase(rng, depth), noun_phrase(rng, depth)
    if depth == 0 or rng.random() < 0.4:
        return f"{subject} {rng.choice(['saw', 'had', 'did not see', 'might see', 'is'])} {other}"
    first, second = clause(rng, depth - 1), clause(rng, 0)
    shapes = [
        f"if {first} , {second}",
        f"when {first} , {second}",
        f"{first} or {second}",
        f"“ {first} ” {subject} cried",
    ]
    return rng.choice([*shapes, f"{subject} knew {first}", f"{subject} said {first}"])


def test_resolved_documents_are_closed():
    rng, bound = random.Random(0), 0
    for _ in range(80):
        text = " . ".join(clause(rng, 2) for _ in range(4))
        meanings = read(text)
        assert not list(free_in(merge(meaning.drs for meaning in meanings))), text
        assert not any(list(free_in(merge([meaning.background, meaning.drs]))) for meaning in meanings), text
        bound += sum(isinstance(mention.antecedent, Referent) for meaning in meanings for mention in meaning.mentions)
    assert bound > 300


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(entities, "_REMEMBERED_WORDS", 30)
    discourse, counts = Discourse(), []
    for number in range(400):
        discourse.add(parsed("Ann said “ I met a boy and his mother ”"))
        discourse.add(parsed(f"Ann 's noun{number % 50}|N is a dog{number % 50}|N"))
        if number in (199, 399):
            gc.collect()
            counts.append(sum(isinstance(item, (Referent, entities.Entity)) for item in gc.get_objects()))
    assert counts[1] <= counts[0] + 10
