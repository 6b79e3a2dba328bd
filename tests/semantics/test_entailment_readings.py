"""Reading a problem's sentences alike."""

from dataclasses import replace

from ccgpipe.semantics.inference.hints import missed
from ccgpipe.semantics.inference.readings import agreeing, consistent
from tests.semantics.sentences import parsed


def readings(text, probabilities):
    best, other = (parsed(text.format(kind)) for kind in ("PREP", "NOUN_PREP"))
    return [replace(each, probability=own) for each, own in zip((best, other), probabilities, strict=True)]


def test_like_phrases_get_like_readings():
    on_verb, on_noun = readings("Ann saw a big dog in|{} Paris", (0.05, 0.95))
    first, second = readings("Ann saw a dog in|{} Paris", (0.6, 0.4))
    chosen = agreeing([replace(on_noun, alternatives=[on_verb]), replace(first, alternatives=[second])])
    assert [each.steps for each in chosen] == [on_noun.steps, second.steps]


def test_an_improbable_reading_is_never_taken():
    on_verb, on_noun = readings("Ann saw a big dog in|{} Paris", (0.01, 0.99))
    hypothesis, _ = readings("Ann saw a dog in|{} Paris", (1.0, 0.0))
    assert agreeing([replace(on_noun, alternatives=[on_verb]), hypothesis])[0].steps == on_noun.steps


def test_a_made_up_plural_is_that_of_its_singular():
    _, plural = consistent([parsed("a zorpus|N barked"), parsed("zorpuses|N barked")])
    assert (plural.tokens[0].pos, plural.tokens[0].lemma) == ("NNS", "zorpus")


def test_a_first_word_is_no_name_if_it_is_a_noun_elsewhere():
    opener = parsed("Tofu|NAME slept")
    assert consistent([opener, parsed("Ann saw tofu|N")])[0].pos[0] == "NN"
    assert consistent([opener, parsed("Ann saw tofu|N"), parsed("Ann saw Tofu|NAME")])[0].pos[0] == "NNP"


def test_a_first_word_is_a_name_if_it_is_one_elsewhere():
    assert consistent([parsed("Kofi|N slept"), parsed("Ann saw Kofi|NAME")])[0].pos[0] == "NNP"


def test_a_first_word_is_an_adjective_if_it_is_one_after_a_verb():
    opener = replace(parsed("Tired|ADJ dogs barked"), pos=["NN", "NNS", "VBD"])
    assert consistent([opener, parsed("Ann is|IS_ADJ tired")])[0].pos[0] == "JJ"


def test_an_adjective_is_a_participle_if_it_is_a_passive_elsewhere():
    adjective = parsed("Ann is|IS_ADJ tired")
    assert consistent([adjective, parsed("Bob was tired|PASSIVE")])[0].pos[2] == "VBN"
    assert consistent([adjective, parsed("Bob was seen")])[0].pos[2] == "JJ"


def test_a_modifier_gets_the_tag_that_it_has_most_often():
    adjective = parsed("a fat|ADJ dog barked")
    noun = replace(adjective, pos=["DT", "NN", "NN", "VBD"])
    assert [parse.pos[1] for parse in consistent([adjective, noun, adjective])] == ["JJ"] * 3


def test_either_and_or_must_bracket_a_constituent():
    flat = parsed("Ann saw a dog or a cat")
    words, tags = ["Ann", "either", "saw", "dogs", "or", "saw", "cats"], ["NNP", "CC", "VBD", "NNS", "CC", "VBD", "NNS"]
    assert missed(flat, set()) is None and missed(replace(flat, words=words, pos=tags), set()) is None
    words, tags = ["either", "saw", "a", "dog", "or", "saw", "cat"], ["CC", "VBD", "DT", "NN", "CC", "VBD", "NN"]
    assert missed(replace(flat, words=words, pos=tags), set()).constituents == [(1, 4)]
