import json
import random
import time

import pytest

from ccgpipe import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.text.forms import model_forms
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.sentence import Sentence
from tools.figures.check_text import Ledger

SPLITTER = Model().splitter

IMAGE = "![chart](data:image/png;base64," + "iVBOR+w0KGgo/AAA" * 20_000 + "==)"


def words(text, kind="text"):
    return " | ".join(" ".join(sentence.words) for sentence in sentences_in(text, kind, SPLITTER))


def forms(text, kind="text"):
    return " | ".join(" ".join(sentence.forms) for sentence in sentences_in(text, kind, SPLITTER))


@pytest.mark.parametrize("apostrophe", "’‘´`ʼ′＇")
def test_any_apostrophe_gives_the_same_forms(apostrophe):
    clean = "I can't say he's seen O'Neil's dog, but we'll keep lookin' for the boys' cat."
    assert forms(clean) == "I ca n't say he 's seen O'Neil 's dog , but we 'll keep looking for the boys ' cat ."
    assert forms(clean.replace("'", apostrophe)).replace("boys `", "boys '") == forms(clean)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Type 'd' or 'm' now", "Type ' d ' or ' m ' now"),
        ("An 'em dash' is long", "An ' em dash ' is long"),
        ("The ‘re-entry’ failed", "The ‘ re-entry ’ failed"),
        ("Say 'til' twice", "Say ' til ' twice"),
        ("Get 'em while they're goin' cheap", "Get 'em while they 're goin' cheap"),
        ("In the '80s the girls' team won", "In the '80s the girls ' team won"),
        ("We call it 'the cabin' here", "We call it ' the cabin ' here"),
        ("'I was jokin' then,' he said", "' I was jokin' then , ' he said"),
        ("John 's dog is n't here", "John 's dog is n't here"),
        ("Hawaiʻi has 5 km² of it¹, they say.²", "Hawaiʻi has 5 km² of it¹ , they say . ²"),
        ("The theory³ failed.[4][5]", "The theory ³ failed . [4] [5]"),
        ("Use a[0][1] and x² here", "Use a [ 0 ] [ 1 ] and x² here"),
    ],
)
def test_quotation_marks_apostrophes_and_footnotes(text, expected):
    assert words(text, "lines") == expected


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("We couldn 't go and can 't stay", "tokens", "We could n't go and ca n't stay"),
        ("Ann pays iff Bob signs", "text", "Ann pays if Bob signs"),
        ("It doesn ’t matter", "text", "It does n't matter"),
        ("»Go home«, he said.", "text", "`` Go home '' , he said ."),
        ("He said «go home».", "text", "He said `` go home '' ."),
        ("He said « go home » twice", "text", "He said `` go home '' twice"),
        ("He said „go home“ twice", "text", "He said `` go home '' twice"),
        ("The theory³ failed.⁴", "text", "The theory , failed . ."),
    ],
)
def test_forms_are_the_treebanks(text, kind, expected):
    assert forms(text, kind) == expected
    assert model_forms(expected.split()) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the govern-\nment fell", "the government fell"),
        ("the govern-\r\n   ment fell", "the government fell"),
        ("the govern\xad\nment fell", "the government fell"),
        ("we left with-\nout them", "we left without them"),
        ("some flabber-\ngasted guests", "some flabbergasted guests"),
        ("a long-\nterm plan", "a long-term plan"),
        ("a blue-\neyed child", "a blue-eyed child"),
        ("his mother-in-\nlaw came", "his mother-in-law came"),
        ("the pro-\nEuropean side", "the pro-European side"),
        ("on pages 12-\n15 of it", "on pages 12-15 of it"),
        ("both short-\nand long-term plans", "both short - and long-term plans"),
        ("\u200bShe \u200e sings\u2060 so\xadngs.\u200b\ufeff We\u200c listen.", "She sings songs . | We listen ."),
        ("She reads\u200bbooks in the lib\u200brary", "She reads books in the library"),
        ("\u200b\n\nYes\n\n\u200b \u200b", "Yes"),
        ("می\u200cروم", "می\u200cروم"),
        (
            "> The ferry was late and the\n> bus had gone.\n>\n> > Who told you?",
            "The ferry was late and the bus had gone . | Who told you ?",
        ),
        ("\uf0b7\tBuy milk\n\uf0a7 Sell eggs\no\tFeed hens\n•Rest", "Buy milk | Sell eggs | Feed hens | Rest"),
        ("## Plans\n1. Dig it.\n2) Fill it.\n- [x] Rest\n* Eat", "Plans | Dig it . | Fill it . | Rest | Eat"),
        ("she will re-\nsign the lease", "she will re-sign the lease"),
        ("we re-\ncovered the sofa", "we re-covered the sofa"),
        ("his re-\nsignation and re-\nturn", "his resignation and return"),
        ("- 12 is the answer.\nIt is.", "- 12 is the answer . | It is ."),
        ("> + 3 points", "+ 3 points"),
        ("- 2 pears\n- 3 plums", "2 pears | 3 plums"),
        ("- 20 came.\n- Ann left.\n- 4 stayed.", "20 came . | Ann left . | 4 stayed ."),
        ("Then: a) Dig it b) Fill it\n\n• Tea • Milk", "Then : | Dig it | Fill it | Tea | Milk"),
        ("We went to ikea. it was packed.", "We went to ikea . it was packed ."),
        ("The mgmt. signed subpara. 4 of it.", "The mgmt. signed subpara. 4 of it ."),
        ("> 5 people came, and 3 > 2.", "> 5 people came , and 3 > 2 ."),
    ],
)
def test_typesetting_and_layout_leave_the_words_alone(text, expected):
    assert words(text) == expected


def test_spans_cover_a_mended_word_as_it_was_typed():
    text = "Yes.\n> The govern-\n> ment\u200b fell > 3 times."
    sentence = list(sentences_in(text, splitter=SPLITTER))[1]
    typed = [text[sentence.offset + start : sentence.offset + end] for start, end in sentence.spans]
    assert typed == ["The", "govern-\n> ment", "fell", ">", "3", "times", "."] and sentence.line == 2


def test_a_list_with_blank_lines_has_no_signs():
    assert words("- Buy milk\n\n- 3 eggs\n\n- 2 figs", "text") == "Buy milk | 3 eggs | 2 figs"
    assert words("- 5 degrees\n\n- 3 degrees", "text") == "- 5 degrees | - 3 degrees"


def test_a_lone_sentence_is_mended_too():
    assert Sentence.from_text("• Dogs\u200b bark").words == ["Dogs", "bark"]
    assert words("> Dogs bark\n>\n- 5 is less", "lines") == "Dogs bark | > | - 5 is less"


def test_every_character_of_random_text_is_accounted_for():
    parts = [
        *"\n\n\r\t    .?!'’\"«»-\xad\u200b\u200d>•#*()[]¹…é1aI",
        "the",
        "Dog",
        "in'",
        "n't",
        "U.S.",
        "> ",
        "-\n",
        ":)",
        *("1) ", " 2) ", "- 5"),
    ]
    for seed in range(600):
        text = "".join(random.Random(seed).choices(parts, k=seed % 40))
        ledger = Ledger([text])
        for sentence in sentences_in(text, splitter=SPLITTER):
            ledger.enter(sentence.offset, sentence.text, sentence.words, sentence.spans)
            assert len(sentence.forms) == len(sentence.words)
        ledger.close()


@pytest.mark.parametrize(
    ("text", "tokens"), [("Dogs bark", ["Dogs"]), ("bark", ["bark"]), ("Dogs bark", ["Dogs", "bork"])]
)
def test_the_ledger_notices_a_loss(text, tokens):
    ledger = Ledger(["Dogs bark"])
    with pytest.raises(ValueError, match="offset"):
        ledger.enter(9 - len(text), text, tokens, [(0, 4), (5, 9)][: len(tokens)])
        ledger.close()


@pytest.mark.parametrize("kind", ["text", "lines", "tokens"])
def test_a_token_over_the_limit_costs_only_its_sentence(run, tmp_path, kind):
    (tmp_path / "page.md").write_text(f"Dogs bark .\nSee {IMAGE} here .\n\n{IMAGE}\n\nCats purr .\n")
    code, output, messages = run("parse", tmp_path / "page.md", "--input", kind, "--format", "json")
    results = [json.loads(line) for line in output.splitlines()]
    assert (code, [result["status"] for result in results]) == (0, ["ok", "fragments", "fragments", "ok"])
    assert [token["word"] for token in results[1]["tokens"]] == ["See", IMAGE, "here", "."]
    assert "line 2" in messages


def test_a_huge_line_with_no_stop_is_refused_after_the_sentences_before_it():
    sentences = sentences_in("Dogs bark.\n" + "and so on " * 100_000, splitter=SPLITTER)
    assert next(sentences).text == "Dogs bark."
    with pytest.raises(InputError, match=r"line 2: .*no stop"):
        next(sentences)


@pytest.mark.parametrize("pos", ["NNS", "NN", "JJ", "VBP"])
@pytest.mark.parametrize("case", ["oxen ox", "teeth tooth", "gurus guru", "grandchildren grandchild", "cacti cactus"])
def test_an_irregular_plural_is_found_whatever_its_tag(case, pos):
    word, lemma = case.split()
    assert lemmatise(word, pos) == lemma


@pytest.mark.parametrize(
    "case",
    [
        *("slice NN slice", "police NNS police", "pumice NN pumice", "leaves VBZ leave", "leaves NNS leaf"),
        *("circuses NNS circus", "causes NNS cause", "excuses NNS excuse", "houses NNS house", "bus NN bus"),
        *("prognoses NNS prognosis", "tableaux NNS tableau", "firemen NNS fireman", "singin' VBG sing", "iff IN iff"),
    ],
)
def test_plurals_by_rule(case):
    word, tag, lemma = case.split()
    assert lemmatise(word, tag) == lemma


@pytest.mark.parametrize(
    "part",
    [
        "'a ",
        "'tis in' ",
        "a.B",
        "a. ",
        ". ",
        ">",
        "> ",
        "a-\n",
        "\u200b",
        "[1]",
        ":) ",
        "- ",
        " ",
        "¹",
        ": 1) A 2) ",
        ": a. B ",
        "Ab. ",
        "A. (",
        "? - ",
    ],
)
def test_time_is_linear_in_awkward_text(part):
    started = time.process_time()
    assert list(sentences_in(f"So.{part * 3000}x {part * 6000}x", splitter=SPLITTER))
    assert time.process_time() - started < 3
