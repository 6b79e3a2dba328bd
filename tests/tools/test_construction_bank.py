"""The construction bank is lawful, keeps its dev part apart, and can be parsed. Its frames are model-labelled."""

import shutil
from collections import Counter

import pytest

import ccgpipe
from ccgpipe.errors import InputError
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.parsing.training.gold import canonical_steps
from tools.data.construction_bank.building import PARTS, SOURCE, generate, write_bank
from tools.data.construction_bank.frames import Frames
from tools.data.construction_bank.report import ALL, by_construction, has_intended, mistakes, parse_entries, report

FRAMES = Frames(SOURCE)
GREETING = "[greeting] 12\nroot = named.person tv.person.past whom ; tv:1:named tv:2:whom\n"


@pytest.fixture(scope="module")
def training():
    return list(generate(FRAMES, "train", per_frame=2))


@pytest.fixture(scope="module")
def dev():
    return list(generate(FRAMES, "dev", per_frame=2))


@pytest.fixture(scope="module")
def model(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "bank.auto").write_text("".join(entry.parse.format("auto") for entry in training), "utf-8")
    ccgpipe.train(folder / "bank.auto", folder / "model", folds=0)
    return folder / "model"


def source_with(folder, frames):
    shutil.copytree(SOURCE, folder / "source")
    (folder / "source" / "frames.txt").write_text(frames, "utf-8")
    return folder / "source"


def test_every_frame_gives_derivations_as_the_parser_would_build_them(training, dev):
    for entry in [*training, *dev]:
        parse = entry.parse
        assert parse.grammar.is_root(parse.category), parse.text
        assert canonical_steps(parse.steps, parse.grammar) == list(parse.steps), parse.text
        assert has_intended(entry, parse), parse.text


def test_the_parts_share_no_frame_and_no_word_of_an_open_list(training, dev):
    def shapes(part):
        frames = [frame for construction in FRAMES.constructions for frame in construction.frames[part]]
        return {tuple((item.symbol, item.category) for item in frame.items) for frame in frames}

    def lemmas(entries):
        return {lemma for entry in entries for lemma in entry.lemmas}

    words = FRAMES.words
    closed = {
        word.partition("+")[0] for name in words.lists if not words.kind(name).is_open for word in words.lists[name]
    }
    assert all(construction.frames[part] for construction in FRAMES.constructions for part in PARTS)
    assert not shapes("train") & shapes("dev")
    assert len(lemmas(dev) - closed) > 50
    assert lemmas(training) & lemmas(dev) <= closed


def test_gold_categories_give_each_construction_its_intended_dependencies(model, dev):
    """A few sentences are ambiguous, or need a step that so small a sample lacks. The grammar must allow those."""
    entries = [*generate(FRAMES, "train", seed=1, per_frame=1), *dev]
    parses = parse_entries(ccgpipe.load(model), entries, gold_categories=True)
    wrong = [entry for entry, parse in zip(entries, parses, strict=True) if not has_intended(entry, parse)]
    assert len(wrong) <= len(entries) // 50, [entry.parse.text for entry in wrong]
    sizes = Counter(entry.construction for entry in entries)
    for name, count in Counter(entry.construction for entry in wrong).items():
        assert count <= max(1, sizes[name] // 10), name
    lists = parse_entries(ccgpipe.load(model, nbest=200, seen_rules=False), wrong, gold_categories=True)
    for entry, parse in zip(wrong, lists, strict=True):
        assert any(has_intended(entry, other) for other in parse.ranked), parse.text


def test_the_report_counts_a_wrong_sentence_under_its_construction(dev):
    entries = [entry for entry in dev if entry.construction in ("topicalisation", "imperatives")]
    parses = [entry.parse for entry in entries]
    parses[0] = ccgpipe.load().parse([(word, "NN", "N") for word in parses[0].words])
    counts = by_construction(entries, parses)
    assert {name: each.sentences - each.exact_sentences for name, each in counts.items()} == {
        "topicalisation": 1,
        "imperatives": 0,
        ALL: 1,
    }
    assert report(entries, parses).splitlines()[2].split() == ["imperatives", "6", "100.0", "100.0", "100.0"]
    assert mistakes(entries, parses).split("\t")[0] == "topicalisation.1"


def test_the_files_depend_only_on_the_seed_and_are_read_back(tmp_path):
    source = source_with(tmp_path, GREETING + "dev root = named.person iv.person.past ; iv:1:named\n")
    texts = []
    for folder, seed in (("first", 0), ("again", 0), ("other", 1)):
        assert write_bank(tmp_path / folder, source, seed) == {"train": 12, "dev": 12}
        texts.append([parse.text for parse in read_auto(tmp_path / folder / "constructions.train.auto")])
    assert texts[0] == texts[1] != texts[2]
    assert len(set(texts[0])) == 12


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("root = named.person tv.person.past whom ; tv:2:named", "the nearest lacks"),
        ("root = named.person tv.person.past", r"the grammar makes no S\[dcl\]"),
        ("root = named.person tv.person.past whom ; verb:1:named", "'verb', which is no item"),
        ("root = named.person sleeps", "sleeps is neither a phrase nor a word list"),
        ("root = named.Q iv.person.past", "the variable Q is not declared"),
        ("root = named.person iv.person.future", "no form 'future'"),
        ("root = named.food iv.food.past", "no new sentence"),
        ("root named.person", "expected a symbol"),
    ],
)
def test_a_faulty_frame_is_refused_with_its_line(tmp_path, frame, cause):
    with pytest.raises(InputError, match=rf"frames.txt, line 3: .*{cause}"):
        write_bank(tmp_path / "out", source_with(tmp_path, f"{GREETING}{frame}\n"))
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("kind", "lemma", "forms"),
    [
        ("tv", "carry", "carries carried carried carrying"),
        ("tv", "stop", "stops stopped stopped stopping"),
        ("tv", "visit", "visits visited visited visiting"),
        ("tv", "write", "writes wrote written writing"),
        ("tv", "fix", "fixes fixed fixed fixing"),
        ("iv", "begin", "begins began begun beginning"),
        ("iv", "die", "dies died died dying"),
        ("iv", "agree", "agrees agreed agreed agreeing"),
        ("n", "city", "cities"),
        ("n", "mouse", "mice"),
    ],
)
def test_inflection(kind, lemma, forms):
    names = ["pl"] if kind == "n" else ["s", "past", "pt", "ng"]
    assert [FRAMES.words.inflect(lemma, FRAMES.words.kinds[kind], name).text for name in names] == forms.split()
