import pickle

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

import ccgpipe
from ccgpipe.tagging.transformer import hardware
from tests.conftest import SAMPLE
from tests.storage.test_models import FORMAT_1

MODEL, ENCODER = FORMAT_1.with_name("format-1-transformer"), FORMAT_1.with_name("format-1-encoder")


@pytest.fixture
def broken_gpu(monkeypatch):
    """torch's `meta` device stands for a card that torch lists and cannot compute on."""
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("meta"))


def test_a_gpu_that_works_is_taken(broken_gpu, monkeypatch):
    monkeypatch.setattr(hardware, "_fault", lambda _: None)
    assert (hardware.chosen_device().type, hardware.chosen_device("cpu").type) == ("meta", "cpu")


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu(broken_gpu, caplog):
    assert hardware.chosen_device().type == "cpu"
    assert "using the CPU" in caplog.text


def test_a_chosen_cpu_leaves_the_gpu_alone_even_after_pickling(broken_gpu, caplog):
    pipeline = pickle.loads(pickle.dumps(ccgpipe.load(MODEL, encoder=ENCODER, device="cpu")))
    assert pipeline.parse("Dogs chase cars.").pos[1] == "VBP" and "GPU" not in caplog.text


@pytest.mark.parametrize(
    ("words", "device"),
    [
        (["parse", "text", "--model", MODEL], "gpu"),
        (["tag", "pos", "text", "--model", MODEL], "cuda:99"),
        (["evaluate", SAMPLE, "--model", MODEL], "meta"),
        (["distil", "text", "--teacher", MODEL, "-o", "model"], "meta"),
        (["train", SAMPLE, "--tagger", "transformer", "-o", "model"], "meta"),
    ],
)
def test_a_device_that_cannot_be_used_is_one_line(run, tmp_path, monkeypatch, words, device):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("Dogs chase cars.")
    code, _, messages = run(*words, "--encoder", ENCODER, "--device", device)
    assert code == 1 and f"cannot use the device '{device}'" in messages.splitlines()[-1]


def test_jobs_never_fork_beside_a_gpu(broken_gpu, run, tmp_path):
    (tmp_path / "text").write_text("Dogs chase cars.")
    words = ["parse", tmp_path / "text", "--model", MODEL, "--encoder", ENCODER, "--jobs", 2]
    code, printed, messages = run(*words)
    assert code == 0 and "chase" in printed and "GPU" not in messages
    code, _, messages = run(*words, "--device", "cuda")
    assert code == 1 and "one job" in messages
