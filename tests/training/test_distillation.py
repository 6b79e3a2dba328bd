import pytest

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.training.distillation import labelling
from ccgpipe.training.distillation.labelling import identity, label, shards_of, teacher_targets
from ccgpipe.training.neural.targets import CERTAIN, Targets


def test_targets_keep_the_teachers_parse_and_probabilities(pipeline, tmp_path):
    words = [["She", "reads", "long", "books", "."], ["Hello"]]
    teacher_targets(Model(), words).save(tmp_path / "shard.npz")
    targets, parse = Targets.load(tmp_path / "shard.npz"), pipeline.parse(words[0])
    assert [targets.tagset[tag] for tag in targets.categories[:5, 0]] == list(map(str, parse.categories))
    assert targets.words == words and targets.heads[:, 0].tolist() == [1, 1, 3, 1, 1, 0]
    assert targets.category_probabilities[:5, 1:].sum(1) == pytest.approx(1, abs=0.05)
    spans = targets.spans[:25].reshape(5, 5, 2)
    assert spans[2, 3, 0] == CERTAIN and spans[2, 3, 1] > 200 and spans[1, 2, 0] == 0 and spans[1, 2, 1] < 50


def test_a_sentence_is_labelled_once_and_never_if_it_is_left_out():
    sentences = [["Rain", "fell", "."], ["rain", "fell"], ["It", "is", "n't", "."], ["word"] * 65, ["Go", "!"]]
    assert list(shards_of(sentences, [identity("It isn't!")])) == [[sentences[0], sentences[4]]]


def test_labelling_carries_on_where_it_stopped(tmp_path, monkeypatch):
    teacher, shards = Model(), [[["Rain", "fell", "."]], [["Go", "home", "!"]]]
    [first], labelled = label(teacher, shards[:1], tmp_path), []
    monkeypatch.setattr(
        labelling, "teacher_targets", lambda _, words, small: labelled.append(words) or teacher_targets(_, words)
    )
    paths = label(teacher, shards, tmp_path)
    assert paths[0] == first and labelled == shards[1:] and Targets.load(paths[1]).words == shards[1]


@pytest.mark.parametrize("kept", [0, 100])
def test_labels_that_were_cut_short_are_made_again(tmp_path, kept):
    [path] = label(Model(), [[["Rain", "fell", "."]]], tmp_path)
    path.write_bytes(path.read_bytes()[:kept])
    assert label(Model(), [[["Rain", "fell", "."]]], tmp_path) == [path]
    assert Targets.load(path).words == [["Rain", "fell", "."]]


def test_the_command_teaches_the_default_model_a_new_word(run, tmp_path):
    pytest.importorskip("transformers")
    subjects, objects = ["I", "We", "They", "You", "Dogs", "Cats", "Farmers"], ["it", "them", "us", "me", "him", "her"]
    text = [f"{one} will blorf {other} {day}." for one in subjects for other in objects for day in ("today", "again")]
    (tmp_path / "text").write_text("\n".join(text))
    options = ("--input", "lines", "--teacher", "default", "--epochs", 2, "--output", tmp_path / "model")
    code, _, messages = run("distil", tmp_path / "text", *options)
    assert code == 0 and "of the supertags were the teacher's" in messages and not (tmp_path / "model.work").exists()
    old, new = (Model(source).tagger("super").model for source in (None, tmp_path / "model"))
    assert len(new.index) > len(old.index) and new.embeddings[len(old.index)].any()
    parse = ccgpipe.load(tmp_path / "model").parse("We will blorf it.")
    assert parse.pos[2] == "VB" and str(parse.categories[2]) == r"(S[b]\NP)/NP"


@pytest.mark.parametrize(
    ("options", "cause"),
    [((), "too little"), (("--model", "classic"), "--model must be"), (("--teacher", "classic"), "--teacher must be")],
)
def test_what_cannot_be_distilled_is_one_line(run, tmp_path, options, cause):
    pytest.importorskip("transformers")
    (tmp_path / "text").write_text("")
    code, _, messages = run("distil", tmp_path / "text", *options, "--output", tmp_path / "model")
    assert code == 1 and cause in messages and [path.name for path in tmp_path.iterdir()] == ["text"]
