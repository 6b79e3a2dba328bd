"""TGrep2's patterns: NLTK's, with named nodes that work.

NLTK can name only a node that is a macro, and keeps the first node that takes a name. So each named node is made a
macro here, and a name that is used outside its own brackets is tried on every node that it could stand for.
"""

import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from nltk.tgrep import TgrepException, tgrep_compile
from nltk.tree import ParentedTree
from pyparsing import ParseBaseException
from regex import error as RegexError

from ccgpipe.errors import InputError

_NODE = r"""(?:i@)?(?:"(?:[^"\\]|\\.)*"|/(?:[^/\\]|\\.)*/)|@?[^][\s;:.,&|<>()$!@%'^=]+"""
_TOKEN = re.compile(
    rf"(?P<node>(?>{_NODE})(?:\|(?>{_NODE}))*)(?:=(?P<name>[A-Za-z0-9]+))?|=(?P<use>[A-Za-z0-9]+)"
    r"|[$%,.<>][%,.<>0-9':-]*|\S"
)
_MACRO = "named~"
Predicate = Callable[..., Any]


class Pattern:
    """A compiled pattern."""

    def __init__(self, text: str) -> None:
        tokens = list(_TOKEN.finditer(text))
        named = [token for token in tokens if token["name"]]
        # Without its names first, so that an error gives its place in the text as it was typed.
        _compiled(_TOKEN.sub(lambda token: token["node"].ljust(len(token[0])) if token["name"] else token[0], text))
        macros = "".join(f"@ {_MACRO}{token.start()} {token['node']};" for token in named)
        self._holds = _compiled(macros + _TOKEN.sub(_as_macro, text))
        self._macros = inspect.signature(self._holds).parameters["m"].default
        self._tried = [f"{_MACRO}{token.start()}" for token in named if _is_used_outside(tokens, tokens.index(token))]

    def matching(self, trees: Sequence[ParentedTree]) -> list[bool]:
        """Whether the pattern matches at each of a tree's nodes."""
        matched = [False] * len(trees)
        try:
            choices = [[tree for tree in trees if self._macros[macro](tree, self._macros, {})] for macro in self._tried]
            for chosen in product(*(nodes or [None] for nodes in choices)):
                macros = self._macros and self._macros | dict(zip(self._tried, map(_only, chosen), strict=True))
                matched = [was or bool(self._holds(tree, macros)) for was, tree in zip(matched, trees, strict=True)]
        except (TgrepException, TimeoutError) as error:
            raise InputError(f"the pattern cannot be used: {error}") from None
        return matched


def _compiled(text: str) -> Predicate:
    try:
        with warnings.catch_warnings(action="ignore"):  # NLTK calls pyparsing by its older names
            predicate: Predicate = tgrep_compile(text)
    except ParseBaseException as error:
        advice = 'a category or word with brackets or punctuation needs double quotes, as in "S[dcl]"'
        raise InputError(f"the pattern cannot be read from its character {error.loc + 1}; {advice}") from None
    except (TgrepException, ValueError, AssertionError, RecursionError, RegexError, re.error) as error:
        raise InputError(f"the pattern cannot be read: {error}") from None
    return predicate


def _as_macro(token: re.Match[str]) -> str:
    return f"@{_MACRO}{token.start()}={token['name']}" if token["name"] else token[0]


def _only(node: ParentedTree | None) -> Predicate:
    return lambda tree, *_: tree is node


def _is_used_outside(tokens: Sequence[re.Match[str]], place: int) -> bool:
    """Whether the name given at this token is used beyond the brackets that its node opens."""
    if place == 0 or tokens[place - 1][0] == ";":  # the match itself
        return False
    later: Iterator[re.Match[str]] = iter(tokens[place + 1 :])
    depth = int(tokens[place - 1][0] == "(")
    while depth and (token := next(later, None)):
        depth += (token[0] == "(") - (token[0] == ")")
    return any(token["use"] == tokens[place]["name"] for token in later)
