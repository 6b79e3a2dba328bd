import csv
import json
from dataclasses import replace

import pytest

from ccgpipe.formats import Format
from ccgpipe.formats.triples import as_json
from ccgpipe.semantics.discourse import read_document
from ccgpipe.semantics.triples import TripleReader, entities
from tests.semantics.sentences import LEXICON, parser_for
from tests.semantics.test_inferences import frozen, key

VP, ADVERB = "S[dcl]\\NP", "(S\\NP)\\(S\\NP)"
KINDS = LEXICON | {
    "TEST_NAME": ("NNP", "N", "Acme Austin Texas Rome"),
    "NAME_BEFORE": ("NNP", "N/N", ""),
    "NOUN_BEFORE": ("NN", "N/N", "poet"),
    "TEST_NOUN": ("NN", "N", "cook chairman farm purchase plant mayor"),
    "TEST_PLURAL": ("NNS", "N", "police cats"),
    "YEAR": ("CD", "N", "1867"),
    "HE": ("PRP", "NP", "he I they"),
    "OF": ("IN", "(NP\\NP)/NP", "of"),
    "BORN": ("VBN", "S[pss]\\NP", "born written"),
    "IS_PASSIVE": ("VBZ", f"({VP})/(S[pss]\\NP)", ""),
    "TAKES_PP": ("VBD", f"({VP})/PP", "served"),
    "WAS_IN": ("VBD", f"({VP})/PP", ""),
    "PP": ("IN", "PP/NP", "as"),
    "BETWEEN": ("IN", f"({ADVERB})/NP", "between"),
    "BLOCKED": ("VBD", f"({VP})/NP", "blocked"),
    "SAID": ("VBD", f"({VP})/S[dcl]", "said"),
    "SAY": ("VB", "(S[b]\\NP)/S[dcl]", "say"),
    "WANTED": ("VBD", f"({VP})/(S[to]\\NP)", "wanted began used"),
    "STOPPED": ("VBD", f"({VP})/(S[ng]\\NP)", "stopped"),
    "PREVENTED": ("VBD", f"(({VP})/PP)/NP", "prevented"),
    "FROM": ("IN", "PP/(S[ng]\\NP)", "from"),
    "ING": ("VBG", "(S[ng]\\NP)/NP", "chasing"),
    "BEFORE_VERB": ("RB", "(S\\NP)/(S\\NP)", "almost"),
    "NO": ("RB", "((S\\NP)/(S\\NP))/((S\\NP)/(S\\NP))", ""),
    "LONGER": ("RBR", "(S\\NP)/(S\\NP)", "longer"),
    "YESTERDAY": ("NN", ADVERB, "yesterday"),
    "RESPECTIVELY": ("RB", ADVERB, "respectively"),
    "ELIDED": ("VBD", VP, ""),
    "BEGIN": ("VB", "(S[b]\\NP)/(S[to]\\NP)", ""),
    "MET": ("VBD", VP, "met"),
    "DEMONSTRATIVE": ("DT", "NP", ""),
    "HER": ("PRP$", "NP[nb]/N", ""),
    "DASH": (":", "(S\\S)/S[dcl]", ""),
    "THIS": ("DT", "NP[nb]/N", ""),
    "PREDETERMINER": ("PDT", "NP/NP", ""),
    "EXPECTED": ("VBD", f"(({VP})/(S[to]\\NP))/NP", ""),
    "ARE": ("VBP", f"({VP})/NP", ""),
    "COUNT": ("CD", "N/N", ""),
    "OPEN_QUOTE": ("``", "LQU", "``"),
    "CLOSE_QUOTE": ("''", "RQU", "''"),
    "OPEN": ("-LRB-", "(NP\\NP)/NP", "("),
    "CLOSE": ("-RRB-", "RRB", ")"),
}
parsed = parser_for(KINDS)


def read(parses):
    reader = TripleReader()
    return [triple for meaning in read_document(parses) for triple in reader.read(meaning)]


def brief(triple):
    subject, other = (each.text if each else "" for each in (triple.subject, triple.object))
    context = "".join(f"{each}: " for each in triple.context)
    return f"{context}{'NOT ' * triple.negated}{subject}/{triple.predicate}/{other}"


TRIPLES = {
    # Whole facts
    "the big dog chased a cat": ["the big dog/chased/a cat"],
    "a cat was seen": ["a cat/was seen/"],
    "Ann was born in Paris in 1867": ["Ann/was born in/Paris", "Ann/was born in/1867"],
    "Ann bought Acme in 1867": ["Ann/bought/Acme", "Ann/bought Acme in/1867"],
    "Ann served as mayor in 1867": ["Ann/served as/mayor", "Ann/served as mayor in/1867"],
    "Ann gave|TV Bob up": ["Ann/gave up/Bob"],
    "Ann left|TV Bob behind|RESPECTIVELY": ["Ann/left behind/Bob"],
    "Ann left yesterday": ["Ann/left/yesterday"],
    "Ann gave Bob a book": ["Ann/gave/a book", "Ann/gave a book to/Bob"],
    "Ann began to chase Rex": ["Ann/began to chase/Rex"],
    "Ann left without Bob": ["Ann/left without/Bob"],
    "Ann left in place|N of Bob": ["Ann/left in place of/Bob"],
    "Ann is|IS_ADJ tired": ["Ann/is/tired"],
    "Ann is|IS_ADJ tired in 1867": ["Ann/is/tired", "Ann/is tired in/1867"],
    "Ann bought and Bob sold a book": ["Ann/bought/a book", "Bob/sold/a book"],
    "Ann saw a town in|NOUN_PREP which Bob lived": ["Ann/saw/a town in which Bob lived", "Bob/lived in/a town"],
    "Ann is a cook who chased Rex": ["Ann/is/a cook who chased Rex", "Ann/chased/Rex"],
    "the plant opened|MET yesterday": ["the plant/opened/yesterday"],
    "all|PREDETERMINER the cats left": ["all the cats/left/"],
    "Ann slept from|BETWEEN 1867 to|BETWEEN 1870|YEAR": ["Ann/slept from/1867 to 1870"],
    "Ann bought Acme up until|BETWEEN 1867": ["Ann/bought/Acme", "Ann/bought Acme until/1867"],
    "Ann expected|EXPECTED Bob to leave": ["Ann/expected/Bob to leave"],
    "a book written in Rome left": ["a book/was written in/Rome", "a book written in Rome/left/"],
    # Passives with an agent
    "a cat was seen by the dog": ["the dog/saw/a cat"],
    "a book was not written by Ann": ["NOT Ann/did not write/a book"],
    "Rex is|IS_PASSIVE seen by Ann": ["Ann/sees/Rex"],
    "the purchase was undertaken|BORN by Ann": ["Ann/undertook/the purchase"],
    # What is not asserted
    "Ann did not see Bob": ["NOT Ann/did not see/Bob"],
    "Ann did not see Bob in Rome": ["in Rome: NOT Ann/did not see/Bob", "NOT Ann/did not see Bob in/Rome"],
    "nobody did not leave": ["nobody/did not leave/"],
    "no dog who barked left": ["NOT no dog who barked/left/"],
    "Ann did not see a town in|NOUN_PREP which Bob lived": ["NOT Ann/did not see/a town in which Bob lived"],
    "Ann did not leave and Bob did|ELIDED": ["NOT Ann/did not leave/", "Bob/did leave/"],
    "every dog who barked left": ["every dog who barked/left/"],
    "the plant no|NO longer sold books": ["NOT the plant/no longer sold/books"],
    "Ann almost bought Acme": ["almost: Ann/almost bought/Acme"],
    "Ann or Bob left": ["or: Ann/left/", "or: Bob/left/"],
    "Ann can leave": ["can: Ann/can leave/"],
    "Ann will leave": ["will: Ann/will leave/"],
    "Ann will begin|BEGIN to chase Rex": ["will: Ann/will begin to chase/Rex"],
    "Acme 's planned|ADJ purchase of Rex left": [
        "planned: Acme/planned purchase of/Rex",
        "Acme 's planned purchase of Rex/left/",
    ],
    "if Ann left , Bob slept": ["if: if Ann left: Bob/slept/"],
    "what did|INVERTED Ann see": ["?: Ann/see/what"],
    "police said Bob left": ["police/said/Bob left", "say: according to police: Bob/left/"],
    "Ann did not say Bob left": ["NOT Ann/did not say/Bob left"],
    "Ann knew Bob left": ["Ann/knew/Bob left", "Bob/left/"],
    "Ann wanted to see Bob": ["Ann/wanted/to see Bob", "want: Ann/wanted to see/Bob"],
    "Ann failed to see Bob": ["NOT Ann/failed to see/Bob"],
    "Ann stopped chasing Rex": ["Ann/stopped/chasing Rex", "stop: Ann/stopped chasing/Rex"],
    "Ann prevented Bob from chasing Rex": ["Ann/prevented Bob from/chasing Rex", "prevent from: NOT Bob/chased/Rex"],
    "Ann said the plant no|NO longer sold books in Rome": [
        "Ann/said/the plant no longer sold books in Rome",
        "say: according to Ann: in Rome: NOT the plant/no longer sold/books",
        "say: according to Ann: NOT the plant/no longer sold books in/Rome",
    ],
    "Ann did not leave :|DASH Bob slept": ["NOT Ann/did not leave/", "Bob/slept/"],
    "`` Ann saw Bob ''": ["quote: Ann/saw/Bob"],
    "Ann saw `` Rex ''": ["Ann/saw/Rex"],
    # What cannot stand alone
    "chase Rex": [],
    "Ann saw those|DEMONSTRATIVE who barked": ["Ann/saw/those who barked"],
    "Ann chased Rex in this|THIS way|N": ["Ann/chased/Rex"],
    "Ann chased Rex unlike|BETWEEN Bob": ["Ann/chased/Rex"],
    "Ann saw Bob as|BETWEEN a cook": ["Ann/saw Bob as/a cook"],
    "if Ann saw a dog who barked , Bob slept": ["if: if Ann saw a dog who barked: Bob/slept/"],
    # No verb
    "Ann , the chairman of Acme , left": ["Ann/is/the chairman of Acme", "Ann/is the chairman of/Acme", "Ann/left/"],
    "the poet Bob left": ["Bob/is a/poet", "the poet Bob/left/"],
    "Ann lived in Austin , Texas": ["Ann/lived in/Austin , Texas", "Austin/is in/Texas"],
    "Ann 's dog barked": ["Ann/has a/dog", "Ann 's dog/barked/"],
    "Ann saw Acme 's purchase of Rex": ["Ann/saw/Acme 's purchase of Rex", "Acme/purchase of/Rex"],
    "Ann blocked Acme 's purchase of Rex": ["Ann/blocked/Acme 's purchase of Rex", "block: Acme/purchase of/Rex"],
    "Ann used to chase Rex": ["used to: Ann/used to chase/Rex"],
    # Groups
    "Ann saw Tring|TEST_NAME and Dorr|TEST_NAME": ["Ann/saw/Tring and Dorr"],
    "Ann and Bob left": ["Ann/left/", "Bob/left/"],
    "Ann and Bob met": ["Ann and Bob/met/"],
    "Ann and Bob are|ARE the two|COUNT cats": ["Ann and Bob/are/the two cats"],
    "Rex slept between Ann and Bob": ["Rex/slept between/Ann and Bob"],
    "Ann and Bob saw Paris and Rome respectively": ["Ann/saw/Paris", "Bob/saw/Rome"],
}


@pytest.mark.parametrize("text", TRIPLES)
def test_who_did_what(text):
    assert sorted(map(brief, parsed(text).triples)) == sorted(TRIPLES[text])


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        ("Ann was born in Paris", ["be born in"]),
        ("Ann bought Acme in 1867", ["buy", "buy in"]),
        ("Ann gave|TV Bob up", ["give up"]),
        ("Ann was|WAS_IN in|PP Rome", ["be in"]),
        ("Ann is the mayor of Rome", ["be", "be mayor of"]),
        ("Ann saw Acme 's purchase of Rex", ["see", "purchase"]),
    ],
)
def test_a_relation_is_made_of_lemmas(text, relations):
    assert [triple.relation for triple in parsed(text).triples] == relations


@pytest.mark.parametrize("text", ["Ann gave Bob a book", "Bob was given a book by Ann"])
def test_a_passive_has_the_rows_and_roles_of_its_active(text):
    rows = [(t.subject.text, t.subject.role, t.predicate, t.object.text, t.object.role) for t in parsed(text).triples]
    assert rows == [
        ("Ann", "agent", "gave", "a book", "theme"),
        ("Ann", "agent", "gave a book to", "Bob", "recipient"),
    ]


def test_a_pronoun_gives_way_to_its_antecedent_and_keeps_its_offsets():
    *_, bought, sold = read(map(parsed, ["the poet Bob bought a book", "he sold it"]))
    assert (sold.subject.text, sold.subject.words, sold.subject.start, sold.subject.end) == ("Bob", "he", 0, 2)
    assert (sold.object.text, sold.object.words, sold.object.entity) == ("a book", "it", "a book")
    assert (sold.subject.id, sold.object.id) == (bought.subject.id, bought.object.id)
    assert (bought.sentence, sold.sentence) == (0, 1)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("her|HER dog barked", ["Ann's dog/barked/"]),
        ("Bob saw her|HER dog in Rome", ["Bob/saw/Ann's dog", "Bob/saw Ann's dog in/Rome"]),
        ("she saw her|HER dog in Rome", ["Ann/saw/Ann's dog", "Ann/saw her dog in/Rome"]),
        ("Bob said she slept", ["Bob/said/Ann slept", "say: according to Bob: Ann/slept/"]),
    ],
)
def test_a_pronoun_inside_a_phrase_is_spelled_out(text, rows):
    assert list(map(brief, read(map(parsed, ["Ann left", text]))))[1:] == rows


@pytest.mark.parametrize(
    "text",
    ["they chased Rex", "this|DEMONSTRATIVE chased Rex", "this|THIS cook chased Rex", "what did|INVERTED Ann see"],
)
def test_a_row_that_needs_its_context_is_given_only_for_a_sentence_alone(text):
    assert len(parsed(text).triples) == 1
    assert list(map(brief, read(map(parsed, ["Rex left", text])))) == ["Rex/left/"]


def test_a_long_sentence_keeps_its_specific_rows_or_else_its_best():
    named = "the dog chased the cat and the cook slept and Ann bought a big farm"
    assert list(map(brief, read([parsed(named)]))) == ["Ann/bought/a big farm"]
    unnamed = "the dog chased the cat and the cook slept and the big mayor bought a big farm"
    assert list(map(brief, read([parsed(unnamed)]))) == ["the big mayor/bought/a big farm"]
    assert len(parsed(unnamed).triples) == 3


def test_an_antecedent_that_no_row_had_is_named_by_its_phrase():
    *_, triple = read(map(parsed, ["they chased a big farm", "Ann bought it"]))
    assert brief(triple) == "Ann/bought/a big farm"


def test_a_quotation_keeps_its_speaker_in_later_sentences():
    *_, triple = read(map(parsed, ["Ann said `` Bob left", "Rex barked ''"]))
    assert brief(triple) == "quote: according to Ann: Rex/barked/"


def test_an_elided_verb_phrase_of_the_last_sentence_gives_no_wrong_row():
    triples = read(map(parsed, ["the big dog chased a cat in Paris", "Bob did|ELIDED"]))
    assert {triple.sentence for triple in triples} == {0}


def test_two_things_with_the_same_words_have_two_ids():
    first, second = read(map(parsed, ["Ann bought a book", "Ann sold a book"]))
    assert first.subject.id == second.subject.id and first.object.id != second.object.id


def test_an_entity_type_passes_to_a_pronoun():
    first = replace(parsed("Ann left"), entities=["B-PER", "O"])
    [_, triple] = read([first, replace(parsed("she saw a dog"), entities=["O"] * 4)])
    assert (triple.subject.type, triple.subject.head_word, triple.object.type) == ("PER", "she", "")


def test_the_memory_of_entities_is_bounded(monkeypatch):
    monkeypatch.setattr(entities, "_REMEMBERED", 4)
    reader = TripleReader()
    for meaning in read_document(map(parsed, ["Ann left", *["a dog chased a cat"] * 9, "Ann slept"])):
        triples = reader.read(meaning)
    assert len(reader._entities._known) == 4 and triples[0].subject.entity == "Ann"


def doubted(text, probability, is_doubted):
    parse = parsed(text, probabilities=True)
    arcs = [arc._replace(probability=probability if is_doubted(arc) else 1.0) for arc in parse.dependencies]
    return replace(parse, known_dependencies=parse.known_dependencies._replace(dependencies=arcs))


def test_a_doubtful_dependency_lowers_the_confidence_of_its_row_alone():
    text = "Ann bought Acme in 1867"
    sure, doubtful = (doubted(text, share, lambda arc: arc.head == 3).triples for share in (1.0, 0.85))
    assert sure[0].confidence == doubtful[0].confidence and sure[1].confidence > doubtful[1].confidence


def test_a_doubtful_attachment_stays_in_the_phrase_before_it():
    parse = doubted("Ann saw a farm in Rome", 0.7, lambda arc: arc.head == 4)
    assert list(map(brief, parse.triples)) == ["Ann/saw/a farm in Rome"]


def test_a_doubtful_list_stays_whole():
    [triple] = doubted("Ann saw Bob and Rex", 0.5, lambda arc: arc.argument == 4).triples
    assert (brief(triple), triple.object.id) == ("Ann/saw/Bob and Rex", None)


def test_a_participle_whose_attachment_is_doubtful_has_no_row():
    for probability, predicates in ((1.0, ["was written in", "left"]), (0.05, ["left"])):
        parse = doubted("a book written in Rome left", probability, lambda arc: True)
        assert [triple.predicate for triple in parse.triples] == predicates


def test_fragments_are_marked_and_assert_nothing():
    [row] = csv.DictReader(
        replace(parsed("Ann saw Bob"), status="fragments").format("triples").splitlines(), delimiter="\t"
    )
    assert (row["status"], row["context"]) == ("fragments", "fragment")


def test_the_table_resolves_within_a_document_and_names_it():
    texts = [("a.txt", 0, "Ann left"), ("a.txt", 9, "she slept"), ("b.txt", 0, "she slept")]
    parses = [replace(parsed(text), document=name, offset=offset) for name, offset, text in texts]
    rows = csv.DictReader(Format("triples").document(parses).splitlines(), delimiter="\t")
    assert [(row["document"], row["subject_entity"]) for row in rows] == [("a.txt", "Ann")] * 2 + [("b.txt", "she")]


def test_the_table_has_the_offsets_of_its_phrases(awkward, sample):
    count = 0
    for parse in [*awkward, *sample]:
        for row in csv.DictReader(parse.format("triples").splitlines(), delimiter="\t"):
            count += 1
            assert 0 <= float(row["confidence"]) <= 1
            for side in ("subject", "object"):
                words = parse.text[int(row[f"{side}_start"] or 0) : int(row[f"{side}_end"] or 0)]
                assert row[f"{side}_words"] == "'" * words.startswith(("=", "+", "-", "@")) + words
    assert count > len(sample)


def test_a_triple_in_json():
    [triple] = json.loads(json.dumps(list(map(as_json, parsed("Ann left").triples))))
    assert (triple["subject"]["text"], triple["predicate"], triple["object"]) == ("Ann", "left", None)


@pytest.mark.parametrize("sign", "=+-@")
def test_no_cell_is_a_formula_in_a_spreadsheet(sign):
    words = [f"{sign}A1", f"{sign}saw", f"{sign}SUM(B2)"]
    parse = replace(parsed("Ann saw Bob"), words=words, text="", spans=None, id=f"{sign}1", document=f"{sign}a.txt")
    [row] = csv.DictReader(parse.format("triples").splitlines(), delimiter="\t")
    assert not any(cell.startswith(sign) for cell in row.values())
    assert (row["sentence"], row["subject"], row["object"]) == (f"'{sign}1", f"'{words[0]}", f"'{words[2]}")
    assert parse.triples[0].object.text == parse.text[int(row["object_start"]) : int(row["object_end"])] == words[2]


def test_a_phrase_has_none_of_the_words_that_it_elides_from_the_sentence_before():
    first = parsed("Ann and Bob and the big dog and the small cat saw the doctor in the town")
    second = parsed("Rex chased the dog who did|IV")
    reader = TripleReader()
    rows = [row for meaning in read_document([first, second]) for row in reader.read(meaning)]
    assert "the dog who did" in [row.object.text for row in rows]


def test_a_list_that_holds_its_own_pronouns_has_a_name():
    parse = frozen()[key("Rosa said that she knew shops and homes that sold their goods and not their land.")]
    assert "say" in [row.relation for row in parse.triples]
