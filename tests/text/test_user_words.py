import json
import pickle
import re
import unicodedata
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.user_words import read_user_words

SPLITTER = Model().splitter

MANUAL = re.search(r"```ini\n(.*?)```", (Path(__file__).parents[2] / "docs/text.md").read_text("utf-8"), re.DOTALL)[1]
TEXT = "Brig. Lee likes Wham! and octopodes. The Na+/K+ pump of this subsp. works."
WORDS = ["Brig. Lee likes Wham! and octopodes .", "The Na+/K+ pump of this subsp. works ."]


@pytest.fixture
def saved(tmp_path):
    def save(content=MANUAL, encoding="utf-8"):
        (tmp_path / "words.txt").write_bytes(content.encode(encoding))
        return tmp_path / "words.txt"

    return save


def split(text, splitter=SPLITTER):
    return " | ".join(" ".join(sentence.words) for sentence in sentences_in(text, splitter=splitter))


@pytest.mark.parametrize(
    ("content", "text", "expected"),
    [
        ("[titles]\nDipl.-Ing.", "Ask Dipl.-Ing. Weber now.", "Ask Dipl.-Ing. Weber now ."),
        ("[titles]\nDipl.Ing", "Ask Dipl.Ing. Weber now.", "Ask Dipl.Ing. Weber now ."),
        ("[titles]\nbrig", "Ask BRIG.\nLee now.", "Ask BRIG. Lee now ."),
        ("[titles]\nHon'ble.", "Ask Hon’ble. Rao now.", "Ask Hon’ble. Rao now ."),
        ("[titles]\nPast.", "Ask Past. Lee about the past. He knows.", "Ask Past. Lee about the past . | He knows ."),
        ("[abbreviations]\ndoz.", "Buy a doz. eggs or two doz. We pay.", "Buy a doz. eggs or two doz. | We pay ."),
        ("[tokens]\nfun.", "We heard fun. and left.", "We heard fun. and left ."),
        ("[tokens]\nWham!", "The ex-Wham! star sang Wham!'s hit.", "The ex-Wham! star sang Wham! 's hit ."),
        ("[tokens]\nP!nk\n!!!", "We saw (P!nk) and !!! live.", "We saw ( P!nk ) and !!! live ."),
        ("[tokens]\ncannot\ndon't", "Cannot, I don’t.", "Cannot , I don’t ."),
        ("[tokens]\n'n'\n#1\n[MASK]", "Rock 'n' roll is #1 for [MASK].", "Rock 'n' roll is #1 for [MASK] ."),
        ("[tokens]\n(a|b)*", "Match (a|b)* or ab.", "Match (a|b)* or ab ."),
    ],
)
def test_an_entry_changes_the_split_and_only_for_its_own_splitter(saved, content, text, expected):
    splitter = read_user_words(saved(content)).added_to(SPLITTER)
    assert split(text, pickle.loads(pickle.dumps(splitter))) == expected != split(text)


@pytest.mark.parametrize(("listed", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_match_however_they_are_composed(saved, listed, typed):
    words = read_user_words(saved(unicodedata.normalize(listed, "[titles]\nGén.\nAbbé.")))
    text = unicodedata.normalize(typed, "Ask Gén. Roux or Abbé. Faria")
    assert split(text, words.added_to(SPLITTER)) == text


def test_the_lemma_with_the_most_of_the_tag_wins(saved):
    words = read_user_words(saved("[lemmas]\naxes ax\naxes axis NNS NNPS\naxes axe VB\nAIDS AIDS\nma'ams madam"))
    typed, pos = ["Axes", "axes", "axes", "aids", "AIDS", "ma'ams"], ["NNS", "VBZ", "JJ", "NNS", "NNS", "NNS"]
    found = words.lemmas_in(typed, typed, pos)
    assert list(map(found.get, zip(typed, pos, strict=True))) == ["axis", "axe", "ax", None, "AIDS", "madam"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_as_people_save_it(saved, encoding):
    clean = read_user_words(saved())
    typed = "#mine\n\n" + MANUAL.replace("[titles]", " [Titles]").replace("s o", "s\to").replace("\n", " \r\n\r\n")
    assert read_user_words(saved(typed, encoding)) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Brig.", "line 1: .*needs a heading"),
        ("[tokens]\nWham!\n[lemma]", "line 3: unknown heading"),
        ("[tokens]\nNew York", "line 2: .*has a space"),
        ("[tokens]\n" + "a," * 60, "line 2: .*one entry a line"),
        ("[titles]\n.", "line 2: .*not a word"),
        ("[lemmas]\nkine=cow", "line 2: expected a word, its lemma"),
        ("[lemmas]\ntook off take", "line 2: expected a word, its lemma"),
        ("[lemmas]\naxes axe\naxes axis", "line 3: .*already has"),
        ("[titles]\nGén.", "line 2: .*save it as UTF-8"),
    ],
)
def test_a_faulty_line_is_named(saved, content, message):
    with pytest.raises(InputError, match=f"words.txt, {message}"):
        read_user_words(saved(content, "latin-1"))


@pytest.mark.parametrize("words", [5, ["Brig."], "-", "no-such-file"])
def test_load_refuses_what_is_no_file(words):
    with pytest.raises(InputError, match="file"):
        ccgpipe.load(words=words)


def test_a_pipeline_carries_its_words(saved):
    path = saved()
    pipeline = ccgpipe.load(words=path)
    path.unlink()
    for each in (pipeline, pickle.loads(pickle.dumps(pipeline))):
        assert [" ".join(parse.words) for parse in each.parse_text(TEXT)] == WORDS
        assert each.parse("Wham! sang.").words == next(each.pipe(["Wham! sang."])).words == ["Wham!", "sang", "."]
        assert next(each.tag(["Wham! sang."]))[0][0] == "Wham!"
    tagged = [("Octopodes", "NNS", "N"), ("swim", "VBP", "S[dcl]\\NP")]
    parse = pipeline.parse(tagged)
    assert parse.tokens[0].lemma == "octopus" != ccgpipe.load().parse(tagged).tokens[0].lemma
    assert "octopus" in parse.format("logic")


@pytest.mark.parametrize("kind", ["text", "lines"])
def test_the_commands_take_the_file(run, saved, pipe_of, tmp_path, kind):
    (tmp_path / "in.txt").write_text(TEXT.replace(" The", "\nThe"))
    code, output, _ = run("parse", tmp_path / "in.txt", "-i", kind, "--words", pipe_of(MANUAL), "--format", "json")
    results = [json.loads(line)["tokens"] for line in output.splitlines()]
    assert (code, [" ".join(token["word"] for token in tokens) for tokens in results]) == (0, WORDS)
    assert results[0][-2]["lemma"] == "octopus"
    assert "Wham!|" in run("tag", "pos", tmp_path / "in.txt", "-i", kind, "--words", saved())[1]


def test_the_output_cannot_replace_the_file(run, saved, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    path = saved()
    code, _, message = run("tag", "pos", tmp_path / "in.txt", "--words", path, "--output", path)
    assert code and "overwrite" in message and path.read_text("utf-8") == MANUAL
