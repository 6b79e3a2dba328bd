"""The libraries of the extra `[accurate]`: the check that they are installed, and their errors as one line."""

from importlib.util import find_spec

from ccgpipe.errors import CcgpipeError


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise CcgpipeError(
            "this needs torch and transformers: install ccgpipe with its extra, as in pip install '.[accurate]'"
        )


def first_line(error: BaseException) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__)[:120]
