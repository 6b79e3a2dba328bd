import csv
from dataclasses import replace

import pytest

from ccgpipe.formats import Format
from tests.semantics.sentences import parsed

TRIPLES = {
    "the big dog chased a cat": ["the big dog/chase/a cat"],
    "a cat was seen by the dog": ["the dog/see/a cat"],
    "a cat was seen": ["/see/a cat"],
    "Ann slept in Paris": ["Ann/sleep in/Paris"],
    "Ann gave|TV Bob up": ["Ann/give up/Bob"],
    "Ann and Bob left": ["Ann/leave/", "Bob/leave/"],
    "Ann bought and Bob sold a book": ["Ann/buy/a book", "Bob/sell/a book"],
    "the dog that Ann thought Bob saw left": [
        "Ann/think/Bob saw",
        "think: Bob/see/the dog",
        "the dog that Ann thought Bob saw/leave/",
    ],
    "Ann saw a town in|NOUN_PREP which Bob lived": ["Ann/see/a town in which Bob lived", "Bob/live in/a town"],
    "Ann gave Bob a book and Rex a bone": ["Ann/give/Bob", "Ann/give/Rex", "Ann/give/a book", "Ann/give/a bone"],
    "Ann did not see Bob": ["not Ann/see/Bob"],
    "nobody did not leave": ["nobody/leave/"],
    "no dog who barked left": ["no dog/bark/", "not no dog who barked/leave/"],
    "Ann left without Bob": ["Ann/leave without/Bob"],
    "Ann can leave": ["can: Ann/leave/"],
    "if Ann left , Bob slept": ["if: Ann/leave/", "if: Bob/sleep/"],
    "what did|INVERTED Ann see": ["?: Ann/see/what"],
    "chase Rex": ["!: /chase/Rex"],
}


def brief(triple):
    subject, other = (each.text if each else "" for each in (triple.subject, triple.object))
    context = "".join(f"{each}: " for each in triple.context)
    return f"{context}{'not ' * triple.negated}{subject}/{triple.relation}/{other}"


@pytest.mark.parametrize("text", TRIPLES)
def test_who_did_what(text):
    assert list(map(brief, parsed(text).triples)) == TRIPLES[text]


@pytest.mark.parametrize("text", ["Ann gave Bob a book", "Bob was given a book by Ann"])
def test_a_passive_has_the_roles_of_its_active(text):
    roles = {each.text: each.role for triple in parsed(text).triples for each in (triple.subject, triple.object)}
    assert roles == {"Ann": "agent", "Bob": "recipient", "a book": "theme"}


def test_the_table_has_the_offsets_of_its_phrases(awkward, sample):
    parses = [*awkward, *sample]
    rows = list(csv.DictReader(Format("triples").document(parses).splitlines(), delimiter="\t"))
    texts = [parse.text for parse in parses for _ in parse.triples]
    assert len(rows) > len(sample)
    for row, text in zip(rows, texts, strict=True):
        for side in ("subject", "object"):
            words = text[int(row[f"{side}_start"] or 0) : int(row[f"{side}_end"] or 0)]
            assert row[side] == "'" * words.startswith(("=", "+", "-", "@")) + words


@pytest.mark.parametrize("sign", "=+-@")
def test_no_cell_is_a_formula_in_a_spreadsheet(sign):
    words = [f"{sign}A1", f"{sign}saw", f"{sign}SUM(B2)"]
    parse = replace(parsed("Ann saw Bob"), words=words, text="", spans=None, id=f"{sign}1")
    [row] = csv.DictReader(parse.format("triples").splitlines(), delimiter="\t")
    assert not any(cell.startswith(sign) for cell in row.values())
    assert (row["sentence"], row["subject"], row["object"]) == (f"'{sign}1", f"'{words[0]}", f"'{words[2]}")
    assert parse.triples[0].object.text == parse.text[int(row["object_start"]) : int(row["object_end"])] == words[2]
