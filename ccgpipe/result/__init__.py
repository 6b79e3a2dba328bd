"""The Parse: one sentence's analysis, as users get it."""

from ccgpipe.result.parse import FRAGMENTS, OK, Parse, Token

__all__ = ["FRAGMENTS", "OK", "Parse", "Token"]
