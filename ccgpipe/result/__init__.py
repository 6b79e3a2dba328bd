"""The Parse and the Document: the analysis of a sentence and of a text, as users get them."""

from ccgpipe.result.parse import FRAGMENTS, OK, Parse, Token

__all__ = ["FRAGMENTS", "OK", "Parse", "Token"]
