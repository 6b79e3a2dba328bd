"""CCGbank's categories, as interned immutable values."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NoReturn

from ccgpipe.errors import CategoryError
from ccgpipe.support.locks import cached_property

FORWARD = "/"
BACKWARD = "\\"
MAX_ATOMS = 128
_CONJ = "[conj]"
# An atom with its feature, or a bracket or slash; a co-index may follow an atom or a closing bracket.
_TOKEN = re.compile(r"(?:([^\W\d_][^\W_]*|[,.:;])(?:\[([^\W_]+(?:,[^\W_]+)*)\])?|([()/\\]))(?:_(I?\d+)(?::([BU]))?)?")
_MODES = re.compile(r"(?:[.,_][.,]?(?=[^\W\d_]|\())?")
_INTERNED: dict[str, "Category"] = {}

Annotation = tuple[str | None, str | None]  # a node's co-index and long-range mark, as written


class Category:
    """An atom such as `S[dcl]`, or a functor such as `(S[dcl]\\NP)/NP`. Equal categories are identical.

    An atom has `name` and `feature`; a functor has `result`, `slash` and `argument`.
    `conj` marks a conjunct that has taken its conjunction, written `X[conj]`.
    `modes` are NLTK's marks after a slash: `,` forbids composition, `.` forbids crossing, and `_` matches any.
    """

    text: str
    is_atom: bool
    name: str
    feature: str | None
    result: "Category"
    slash: str
    argument: "Category"
    modes: str = ""
    conj: bool
    size: int  # nodes in the category's tree

    def __new__(cls, text: str) -> "Category":
        return cls.parse(text)

    @staticmethod
    def parse(text: str) -> "Category":
        return _INTERNED.get(text) or parse_annotated(text)[0]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Category({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Category, (self.text,)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("categories are immutable")

    def __lt__(self, other: "Category") -> bool:
        return self.text < other.text

    @cached_property
    def target(self) -> "Category":
        """The atom that is left when every argument has been taken."""
        return self.without_conj if self.is_atom else self.result.target

    @cached_property
    def arity(self) -> int:
        return 0 if self.is_atom else self.result.arity + 1

    @cached_property
    def is_modifier(self) -> bool:
        """Whether this is X/X or X\\X, where X is not a particular kind of clause or verb phrase."""
        if self.is_atom or self.result is not self.argument:
            return False
        return self.target.name != "S" or self.target.feature in (None, "adj")

    @cached_property
    def is_determiner(self) -> bool:
        return self.slash == FORWARD and self.result.name == "NP" and self.argument.name == "N"

    @cached_property
    def is_raised(self) -> bool:
        """Whether this is T/(T\\X) or its kin, where T leaves its feature to its argument."""
        if self.is_atom or self.argument.is_atom or self.argument.result is not self.result:
            return False
        return self.target.feature is None and (self.target.name == "S" or self.argument.is_modifier)

    @cached_property
    def without_features(self) -> "Category":
        if self.is_atom:
            return atom(self.name)
        return functor(self.result.without_features, self.slash, self.argument.without_features)

    @cached_property
    def without_conj(self) -> "Category":
        return _INTERNED[self.text.removesuffix(_CONJ)]

    @cached_property
    def with_conj(self) -> "Category":
        plain = self.without_conj
        fields = ("is_atom", "name", "feature", "result", "slash", "argument", "modes", "size")
        kept = {field: vars(plain)[field] for field in fields if field in vars(plain)}
        return _intern(plain.text + _CONJ, conj=True, **kept)

    def with_target(self, target: "Category") -> "Category":
        if self.is_atom:
            return target
        return functor(self.result.with_target(target), self.slash, self.argument, self.modes)

    def spine(self) -> Iterator["Category"]:
        """The functors from this one inwards, each the result of the one before."""
        category = self
        while not category.is_atom:
            yield category
            category = category.result


def _intern(text: str, **fields: object) -> Category:
    if text in _INTERNED:
        return _INTERNED[text]
    category = object.__new__(Category)
    vars(category).update(fields, text=text)
    return _INTERNED.setdefault(text, category)  # one winner among threads


@cache
def atom(name: str, feature: str | None = None) -> Category:
    text = f"{name}[{feature}]" if feature else name
    return _intern(text, is_atom=True, name=name, feature=feature, slash="", conj=False, size=1)


@cache
def functor(result: Category, slash: str, argument: Category, modes: str = "") -> Category:
    left, right = (part.text if part.is_atom else f"({part.text})" for part in (result, argument))
    size = 1 + result.size + argument.size
    parts = {"result": result, "slash": slash, "argument": argument, "modes": modes}
    return _intern(left + slash + modes + right, is_atom=False, name="", feature=None, conj=False, size=size, **parts)


@lru_cache(maxsize=1 << 14)
def parse_annotated(text: str) -> tuple[Category, tuple[Annotation, ...]]:
    """A category, and the co-index of each of its nodes in the order root, result, argument."""
    body = text.removesuffix(_CONJ)
    if body.count("(") > MAX_ATOMS or body.count(FORWARD) + body.count(BACKWARD) >= MAX_ATOMS:
        raise CategoryError(f"a category may have at most {MAX_ATOMS} atoms: {text[:40]}…")
    reader = _Reader(body)
    category, annotations = reader.read_category()
    if reader.position < len(body):
        reader.fail()
    return (category if body == text else category.with_conj), tuple(annotations)


class _Reader:
    """A recursive-descent parser of one category's text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def fail(self) -> NoReturn:
        raise CategoryError(f"{self.text[:80]!r} is not a category (see its character {self.position + 1})")

    def take(self) -> re.Match[str]:
        token = _TOKEN.match(self.text, self.position) or self.fail()
        self.position = token.end()
        return token

    def read_category(self) -> tuple[Category, list[Annotation]]:
        category, annotations = self.read_operand()
        while self.text.startswith((FORWARD, BACKWARD), self.position):
            slash = self.text[self.position]
            modes = (_MODES.match(self.text, self.position + 1) or self.fail())[0]
            self.position += 1 + len(modes)
            argument, argument_annotations = self.read_operand()
            category = functor(category, slash, argument, modes)
            annotations = [(None, None), *annotations, *argument_annotations]
        return category, annotations

    def read_operand(self) -> tuple[Category, list[Annotation]]:
        token = self.take()
        if token[1] and token[2] != "conj":
            return atom(token[1], token[2]), [(token[4], token[5])]
        if token[0] != "(":
            self.fail()
        category, annotations = self.read_category()
        closing = self.take()
        if closing[3] != ")":
            self.fail()
        if closing[4]:
            annotations[0] = (closing[4], closing[5])
        return category, annotations
