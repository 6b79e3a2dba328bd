import json
import os
import pickle
import shutil
import socket
import subprocess
import sys

import pytest

import ccgpipe
from ccgpipe.formats import FORMATS
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.pipeline.model import Model
from tests.conftest import AWKWARD, SAMPLE
from tests.pipeline.test_steering import check_steering
from tests.tagging.transformer.conftest import make_encoder


def command(*words, stdin="Dogs chase cars.", before="pass", **environment):
    script = f"import sys; {before}; from ccgpipe.cli.main import main; sys.exit(main(sys.argv[1:]))"
    words = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(words, input=stdin, capture_output=True, text=True, env=os.environ | environment, timeout=200)


def test_it_learns_its_treebank_and_the_parser_weighs_its_scores(model):
    scores = ccgpipe.evaluate(SAMPLE, ccgpipe.load(model))
    assert scores.f1 > 95 and set(Model(model).stages) == {"splitter", "super", "parser"}
    assert all(weight < 0 for weight in ParsingModel.load(model / "parser").cost_weights)


def test_nbest_lists_marginals_and_every_format(model):
    parses = list(ccgpipe.load(model, nbest=3, probabilities=True).pipe(["Dogs chase cars.", *AWKWARD]))
    assert [each.probability for each in parses[0].dependencies] == pytest.approx([1, 1], abs=0.2)
    assert any(parse.alternatives for parse in parses)
    for name in FORMATS:
        assert all(parse.format(name) for parse in parses[:3])


def test_a_sentence_longer_than_the_window(model):
    parse = ccgpipe.load(model).parse("Dogs chase cars and " * 70 + "dogs chase cars.")
    assert len(parse.categories) == len(parse.pos) == 284


def test_given_tags_stay_and_steer_the_categories(model):
    def probability(pos):
        scored = Model(model).supertagger.score([["Dogs", "chase", "cars"]], [pos], 0.0)
        first, end = scored.distribution.word_starts[1:3]
        categories = [scored.tagset[tag].text for tag in scored.distribution.tags[first:end]]
        assert pos is None or scored.pos == [pos]
        return scored.distribution.log_probabilities[first + categories.index("N")]

    assert probability(["NNS", "NN", "NNS"]) > probability(None) + 2
    assert probability(["X", "Y", "Z"]) == pytest.approx(probability(None), abs=1e-4)
    parse = ccgpipe.load(model).parse([("Dogs", None, "N/N"), ("chase", None, "N/N"), ("cars", None, "N")])
    assert (parse.category.text, len(parse.pos)) == ("NP", 3)


def test_the_tag_command(model, run, tmp_path):
    (tmp_path / "text").write_text("Dogs chase cars.")
    assert run("tag", "pos", tmp_path / "text", "--model", model)[1] == "Dogs|NNS chase|VBP cars|NNS .|.\n"
    assert "chase|VBP|(S[dcl]\\NP)/NP" in run("tag", "super", tmp_path / "text", "--model", model)[1]
    code, printed, _ = run("tag", "pos", tmp_path / "text", "--model", model, "--beta", 0.1)
    word, pos, _, best, probability = printed.splitlines()[1].split()[:5]
    assert (code, word, pos, best) == (0, "chase", "VBP", "VBP") and 0.5 < float(probability) <= 1


@pytest.mark.parametrize(("task", "tag"), [("pos", "VBP"), ("super", r"(S[dcl]\NP)/NP")])
def test_a_very_long_sentence_is_tagged_in_pieces(model, monkeypatch, task, tag):
    from ccgpipe.tagging.transformer.tagger import TransformerSupertagger

    lengths, score = [], TransformerSupertagger.score

    def watched(self, words, *others, **options):
        lengths.extend(map(len, words))
        return score(self, words, *others, **options)

    monkeypatch.setattr(TransformerSupertagger, "score", watched)
    long, short = ccgpipe.load(model).tag(["Dogs chase cars and " * 150, "Dogs chase cars."], task)
    assert max(lengths) <= 250 and sum(lengths) == 604
    assert len(long) == 600 and short[1] == ("chase", tag)


def test_a_lone_surrogate_gets_an_answer(model):
    assert len(ccgpipe.load(model).parse(["Dogs", "\ud800"]).categories) == 2


def test_jobs_and_pickling(model, encoder, sample, tmp_path):
    pipeline = ccgpipe.load(model, encoder=shutil.copytree(encoder, tmp_path / "moved"))
    expected = [parse.format("deps") for parse in pipeline.pipe(parse.words for parse in sample)]
    copy = pickle.loads(pickle.dumps(pipeline))
    assert [parse.format("deps") for parse in copy.pipe(parse.words for parse in sample)] == expected
    text = "".join(parse.text + "\n" for parse in sample * 6)
    options = ["--input", "tokens", "--format", "deps", "--jobs", 2]
    done = command("parse", "--model", model, *options, stdin=text, OMP_NUM_THREADS="2")
    assert done.stdout == "".join(expected * 6)


def test_the_encoder_is_checked(model, sample, tmp_path):
    other = make_encoder(tmp_path / "other", [parse.text for parse in sample], seed=1)
    for folder, cause in [(other, "not the encoder that"), (tmp_path, "cannot read"), (tmp_path / "no", "no such")]:
        with pytest.raises(ccgpipe.ModelError, match=cause):
            ccgpipe.load(model, encoder=folder).parse("Dogs bark.")


def test_adapting_adds_categories_and_keeps_what_was_learnt(model, run, tmp_path):
    leaves = "(<L Thing/Other XX XX zip Thing/Other>) (<L Other YY YY zap Other>)"
    (tmp_path / "new.auto").write_text("".join(f"ID={n}\n(<T Thing 0 2> {leaves} )\n" for n in (1, 2)))
    options = ["--adapt", "--model", model, "--epochs", 10, "--output", tmp_path / "new"]
    assert run("train", "super", tmp_path / "new.auto", *options)[0] == 0
    adapted = Model(tmp_path / "new")
    assert "Thing/Other" in map(str, adapted.supertagger.score([["zip"]], [None], 1.0).tagset)
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(tmp_path / "new")).f1 > 90
    assert adapted.stages["super"].data == ["sample.auto", "new.auto"]


def test_the_parser_alone_is_fitted_to_the_transformer(model, run, tmp_path):
    assert run("train", "parser", SAMPLE, "--model", model, "--parser-model", "hybrid", "-o", tmp_path / "new")[0] == 0
    parser = ParsingModel.load(tmp_path / "new" / "parser")
    assert parser.kind == "hybrid" and parser.cost_weights.head < 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["pos", SAMPLE, "--tagger", "transformer"], "at once"),
        (["super", SAMPLE, "--tagger", "transformer", "--adapt"], "--model accurate"),
        ([SAMPLE, "--tagger", "transformer", "--no-history"], "--history is not"),
        ([SAMPLE, "--encoder", "some/name"], "goes with"),
    ],
)
def test_options_that_do_not_fit(run, tmp_path, words, cause):
    code, _, message = run("train", *words, "--output", tmp_path / "model")
    assert code and cause in message


def test_one_line_says_what_to_do_with_no_network(encoder, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        done = command("train", SAMPLE, "--tagger", "transformer", "--output", tmp_path / "model", **hub)
    [line] = done.stderr.splitlines()
    assert done.returncode and "cannot download" in line and "ry run" not in line and "--encoder" in line


def test_the_default_model_needs_no_torch_and_a_transformer_says_how_to_get_it(tmp_path):
    without = "sys.modules.update(torch=None, transformers=None, huggingface_hub=None)"
    assert json.loads(command("parse", "--format", "json", before=without).stdout)["status"] == "ok"
    done = command("train", SAMPLE, "--tagger", "transformer", "--output", tmp_path / "model", before=without)
    [line] = done.stderr.splitlines()
    assert done.returncode and "[train]" in line


def test_parsing_needs_no_torch_unless_it_is_on_a_gpu(model):
    without = "sys.modules.update(torch=None, transformers=None)"
    assert "chase_2" in command("parse", "--model", model, "--format", "deps", before=without).stdout
    [line] = command("parse", "--model", model, "--device", "cuda", before=without).stderr.splitlines()
    assert "the device 'cuda' needs torch" in line and "[train]" in line


def test_parsing_says_which_extra_it_needs(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ccgpipe.CcgpipeError, match=r"needs onnxruntime.*\[accurate\]"):
        ccgpipe.load(model).parse("Dogs bark.")


def test_it_can_be_steered(model):
    check_steering(model)
