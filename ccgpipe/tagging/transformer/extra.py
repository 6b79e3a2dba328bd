"""The libraries of the extras `[accurate]` and `[train]`: checks that they are there, and their errors as one line."""

from importlib.util import find_spec

from ccgpipe.errors import CcgpipeError

_ACCURATE = ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub")


def require_runtime() -> None:
    _require("a transformer", "accurate", _ACCURATE)


def require_torch(purpose: str) -> None:
    _require(purpose, "train", ("torch", "transformers", *_ACCURATE))


def _require(purpose: str, extra: str, modules: tuple[str, ...]) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise CcgpipeError(
            f"{purpose} needs {missing[0]}: install ccgpipe with its extra, as in pip install '.[{extra}]'"
        )


def first_line(error: BaseException) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__)[:120]
