"""The check that the extra `[accurate]` is installed."""

from importlib.util import find_spec

from ccgpipe.errors import CcgpipeError


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise CcgpipeError(
            "this model needs torch and transformers: install ccgpipe with its extra, as in pip install '.[accurate]'"
        )
