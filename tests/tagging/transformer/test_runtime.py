"""The graphs on onnxruntime, held to the networks in torch."""

import json
import shutil
import sys

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

import safetensors.numpy
import tokenizers

import ccgpipe
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.hub import find_encoder
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.network import Network
from ccgpipe.tagging.transformer.runtime.ensemble import OnnxEnsemble
from ccgpipe.tagging.transformer.runtime.pretrained import read_pretrained
from ccgpipe.tagging.transformer.settings import Architecture
from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
from ccgpipe.tagging.transformer.torch_ensemble import TorchEnsemble
from ccgpipe.tagging.transformer.weights import TransformerWeights
from tests.conftest import SAMPLE

TEXTS = [
    "Dogs chase cars .",
    "Hi",
    "`` Café [MASK] <s> is n't 東京 \u200b ''",
    "The old ferry docks , and " * 9 + "we go",
]
SENTENCES = [text.split() for text in TEXTS]
LABELS = Labels(["N", "N/N", r"S[dcl]\NP", r"(S[dcl]\NP)/NP"], ["NN", "JJ", "VB"])
SIZES = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 4, "max_position_embeddings": 42}
TOKENIZERS = {
    "bert": lambda: transformers.BertTokenizer(do_lower_case=False),
    "distilbert": transformers.DistilBertTokenizer,
    "electra": transformers.BertTokenizer,
    "roberta": transformers.RobertaTokenizer,
    "xlm-roberta": transformers.XLMRobertaTokenizer,
    "modernbert": transformers.RobertaTokenizer,
    "mpnet": transformers.MPNetTokenizer,
}
SETTINGS = {
    "distilbert": {"hidden_dim": 48},
    "electra": {"embedding_size": 32},
    "modernbert": {"local_attention": 8, "global_attn_every_n_layers": 2},
}


def make_encoder(folder, kind, dtype=torch.float32, **settings):
    """A tiny encoder under a task's layer, as they are published. Even its biases and gains are random."""
    torch.manual_seed(0)
    tokenizer = TOKENIZERS[kind]().train_new_from_iterator(TEXTS, 300)
    if kind == "modernbert":
        marks = {f"{role}_token": getattr(tokenizer, f"{role}_token") for role in ("cls", "sep", "pad", "unk")}
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer.backend_tokenizer, **marks)
    settings |= SIZES | SETTINGS.get(kind, {}) | {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    module = transformers.AutoModelForMaskedLM.from_config(
        transformers.AutoConfig.for_model(kind, intermediate_size=48, **settings)
    )
    for parameter in module.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    module.to(dtype).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def random_weights(folder, layers=3, frozen_layers=1):
    architecture = Architecture(layers, frozen_layers, rank=2, tag_width=16, pair_width=8)
    encoder = load_encoder(str(folder), layers)
    network = Network(encoder.module, architecture, LABELS)
    for parameter in network.learnt().values():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return TransformerWeights(encoder.identity, architecture, LABELS, np.ones((4, 3), int), network.stored())


def check_agreement(folder):
    members, location = [random_weights(folder, 4, 2), random_weights(folder)], find_encoder(str(folder))
    ours = OnnxEnsemble(members, read_pretrained(location), quantised=False)
    ours.least_doubt, theirs = 0, TorchEnsemble(members, location, "cpu")
    pieces = list(map(theirs.pieces.of, SENTENCES))
    assert list(map(ours.pieces.of, SENTENCES)) == pieces
    for found, expected in zip(ours(pieces), theirs(pieces), strict=True):
        for scores in zip(found, expected, strict=True):
            np.testing.assert_allclose(*scores, atol=2e-4)


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("bert"), "bert")


@pytest.mark.parametrize("kind", sorted(set(TOKENIZERS) - {"mpnet"}))
def test_each_family_gives_torchs_pieces_fingerprint_and_scores(tmp_path, kind):
    check_agreement(make_encoder(tmp_path, kind))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_weights_in_16_bits(tmp_path, dtype):
    check_agreement(make_encoder(tmp_path, "bert", dtype))


def test_the_first_berts_names(bert, tmp_path):
    path = shutil.copytree(bert, tmp_path / "old") / "model.safetensors"
    tensors = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): values
        for name, values in safetensors.numpy.load_file(path).items()
    }
    safetensors.numpy.save_file(tensors | {"bert.embeddings.position_ids": np.arange(42)[None]}, path, {"format": "pt"})
    check_agreement(path.parent)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_vocabulary_with_no_tokenizer_json(tmp_path, kind):
    path = make_encoder(tmp_path, kind) / "tokenizer.json"
    tokenizers.Tokenizer.from_file(str(path)).model.save(str(tmp_path))
    path.unlink()
    check_agreement(tmp_path)


@pytest.mark.parametrize(
    ("kind", "change"), [("bert", {"do_lower_case": True}), ("roberta", {"add_prefix_space": True})]
)
def test_the_tokenizers_settings_win(tmp_path, kind, change):
    edit(make_encoder(tmp_path, kind) / "tokenizer_config.json", **change)
    check_agreement(tmp_path)


@pytest.mark.parametrize(("kind", "settings"), [("mpnet", {}), ("bert", {"hidden_act": "relu"})])
def test_an_encoder_with_no_graph_runs_in_torch(tmp_path, monkeypatch, kind, settings):
    weights = random_weights(make_encoder(tmp_path, kind, **settings))
    assert list(map(len, TransformerSupertagger(weights).score(SENTENCES[:2], [None] * 2, 0.1).pos)) == [4, 1]
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ccgpipe.CcgpipeError, match=r"this kind of encoder .* needs torch.*\[train\]"):
        TransformerSupertagger(weights)


def test_modernbert_trains_and_parses(run, tmp_path):
    options = ["--encoder", make_encoder(tmp_path / "encoder", "modernbert"), "--epochs", 1]
    assert run("train", SAMPLE, "--tagger", "transformer", *options, "-o", tmp_path / "model")[0] == 0
    assert TransformerWeights.load(tmp_path / "model" / "super").parameters["encoder.layers.2.attn.Wqkv.up"].any()
    assert len(ccgpipe.load(tmp_path / "model").parse("Dogs chase cars.").categories) == 4


def test_a_sentence_gets_the_same_scores_in_any_batch_on_any_threads(bert, monkeypatch):
    ensemble = OnnxEnsemble([random_weights(bert)], read_pretrained(find_encoder(str(bert))))
    pieces = list(map(ensemble.pieces.of, SENTENCES))
    alone = [ensemble([sentence])[0] for sentence in pieces]
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        np.testing.assert_equal(ensemble(pieces * 3), alone * 3)


@pytest.mark.parametrize("name", ["pos.bias", "encoder.encoder.layer.2.output.dense.up"])
def test_weights_that_do_not_fit_are_refused(bert, name):
    weights = random_weights(bert)
    values = weights.parameters.pop(name)
    for change in ({}, {name: values[1:]}, {name: values, "spare": values}):
        with pytest.raises(ccgpipe.ModelError, match="do not fit"):
            TransformerSupertagger(weights._replace(parameters=weights.parameters | change))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer files"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"version https://git-lfs"), "cannot read"),
        (lambda folder: (folder / "config.json").write_text("{"), "cannot read"),
        (lambda folder: edit(folder / "config.json", num_attention_heads=5), "do not divide"),
        (lambda folder: edit(folder / "config.json", num_hidden_layers=2), "not the encoder that"),
    ],
)
def test_a_damaged_encoder_is_one_line(bert, tmp_path, damage, cause):
    damage(shutil.copytree(bert, tmp_path / "copy"))
    with pytest.raises(ccgpipe.ModelError, match=cause):
        TransformerSupertagger(random_weights(bert), str(tmp_path / "copy"))
