import pytest

from ccgpipe.cli.main import main
from tests.conftest import SAMPLE

WINDOW = 30  # pieces, with the two marks


def make_encoder(folder, texts, seed=0):
    """A tiny RoBERTa with random weights, and a tokenizer for these texts."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    torch.manual_seed(seed)
    tokenizer = transformers.RobertaTokenizer().train_new_from_iterator([f" {text}" for text in texts], 600)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 4, "num_hidden_layers": 2}
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=WINDOW + 2, **sizes)
    transformers.RobertaModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory, sample):
    return make_encoder(tmp_path_factory.mktemp("encoder"), [parse.text for parse in sample])


@pytest.fixture(scope="session")
def model(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("models") / "transformer"
    options = ["--tagger", "transformer", "--encoder", encoder, "--epochs", 60, "--tag-cutoff", 1, "--folds", 0]
    assert main(list(map(str, ["train", SAMPLE, *options, "--output", folder]))) == 0
    return folder
