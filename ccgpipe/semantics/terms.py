"""Lambda terms in NLTK's notation: reading one, checking its type, and compiling it to a Python function."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import NamedTuple, NoReturn

from ccgpipe.errors import InputError
from ccgpipe.semantics import primitives
from ccgpipe.semantics.formulas import ALL, AND, AT, ATOM, EQUALS, EXISTS, IFF, IMPLIES, LAMBDA, NOT, OR, THE, TRUE, A
from ccgpipe.semantics.primitives import Builder, Meaning
from ccgpipe.semantics.types import PROPERTY, E, T, Type, type_text

# Given the sentence's builder, and the symbols that WORD, FORM and NUMBER stand for.
Compiled = Callable[[Builder, str, str, str], Meaning]
_TOKEN = re.compile(r"<->|->|\w+|\S")
_VARIABLE = re.compile(r"[A-Za-z][0-9]*")
_CONNECTIVES = (IFF, IMPLIES, OR, AND)  # loosest first
_SLOTS = ("WORD", "FORM", "NUMBER")
# Each primitive's argument types, and its Python.
_PRIMITIVES = {
    THE: ((PROPERTY, PROPERTY), f"builder.refer({THE!r}, {{}}, {{}})"),
    A: ((PROPERTY, PROPERTY), f"builder.refer({A!r}, {{}}, {{}})"),
    AT: ((E, T), f"({AT!r}, {{}}, {{}})"),
    "Be": (((PROPERTY, (PROPERTY, T)), E), "be({}, {})"),
    "Link": (((PROPERTY, T), PROPERTY), "builder.link({}, {})"),
}
_GLOBALS = {"TRUE": TRUE, **{name: getattr(primitives, name) for name in ("anything", "be", "conjoin", "equate")}}


class _Code(NamedTuple):
    python: str
    type: Type


@lru_cache(maxsize=1 << 12)
def compile_term(text: str, type_: Type) -> Compiled:
    """The term's text reaches Python only as quoted strings: every name in the code is the compiler's own."""
    try:
        python = _Compiler(text).whole(type_)
        return eval(f"lambda builder, {', '.join(_SLOTS)}: {python}", {"__builtins__": {}, **_GLOBALS})
    except (RecursionError, SyntaxError, MemoryError):  # how Python's own compiler reports depth
        raise InputError("the term is nested too deeply") from None


class _Compiler:
    """Recursive descent that infers types as it goes. A type not yet known is a number."""

    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.scope: dict[str, _Code] = {}
        self.numbers = count()
        self.solved: dict[int, Type] = {}

    def whole(self, type_: Type) -> str:
        python = self.typed(self.term(), type_, "the term")
        self.expect("")
        return python

    def fail(self, wanted: str) -> NoReturn:
        raise InputError(f"expected {wanted}, but found {repr(self.tokens[-1]) if self.tokens[-1] else 'the end'}")

    def accept(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(repr(token) if token else "the end of the term")

    def term(self, level: int = 0) -> _Code:
        if level == len(_CONNECTIVES):
            return self.unary()
        operator, left = _CONNECTIVES[level], self.term(level + 1)
        while self.accept(operator):
            sides = ", ".join(self.typed(side, T, f"a side of {operator}") for side in (left, self.term(level + 1)))
            left = _Code(f"conjoin({sides})" if operator == AND else f"({operator!r}, {sides})", T)
        return left

    def unary(self) -> _Code:
        if self.accept(NOT):
            return _Code(f"({NOT!r}, {self.typed(self.unary(), T, 'what is negated')})", T)
        for binder in (LAMBDA, EXISTS, ALL):
            if self.accept(binder):
                return self.bound(binder)
        left = self.application()
        if not self.accept(EQUALS):
            return left
        return _Code(f"equate({', '.join(self.typed(side, E, 'a side of =') for side in (left, self.unary()))})", T)

    def bound(self, binder: str) -> _Code:
        if not _VARIABLE.fullmatch(self.tokens[-1]):
            self.fail("a variable, which is a letter and perhaps digits")
        name, outer = self.tokens.pop(), self.scope
        variable = _Code(f"v{next(self.numbers)}", next(self.numbers) if binder == LAMBDA else E)
        self.scope = {**outer, name: variable}
        body = self.unary() if self.accept(".") else self.bound(binder)
        self.scope = outer
        function = f"(lambda {variable.python}: {body.python})"
        if binder == LAMBDA:
            return _Code(function, (variable.type, body.type))
        self.typed(body, T, f"the scope of {binder} {name}")
        return _Code(f"builder.bind({binder!r}, {name[0] if name[0] in 'ew' else 'x'!r}, {function})", T)

    def application(self) -> _Code:
        if self.accept("("):
            name, function = "a bracketed term", self.term()
            self.expect(")")
        elif (name := self.tokens[-1]) in self.scope:
            function = self.scope[self.tokens.pop()]
        else:
            return self.constant()
        while arguments := self.arguments():
            for argument in arguments:
                result = next(self.numbers)
                python = self.typed(function, (argument.type, result), name)
                function = _Code(f"{python}({argument.python})", result)
        return function

    def constant(self) -> _Code:
        if not re.fullmatch(r"\w+", self.tokens[-1]):
            self.fail("a term")
        name = self.tokens.pop()
        if name in ("True", "Any"):
            return _Code("TRUE", T) if name == "True" else _Code("anything", PROPERTY)
        if _VARIABLE.fullmatch(name):
            raise InputError(f"the variable {name} is not bound; a binder's scope needs brackets, as in \\x.(… & …)")
        arguments = self.arguments()
        if name in _PRIMITIVES:
            types, python = _PRIMITIVES[name]
            if len(arguments) != len(types):
                raise InputError(f"{name} takes {len(types)} arguments")
            pairs = zip(arguments, types, strict=True)
            return _Code(python.format(*(self.typed(*pair, f"an argument of {name}") for pair in pairs)), T)
        python = name if name in _SLOTS else repr(name)
        if not arguments:
            return _Code(python, E)
        entities = "".join(f"{self.typed(each, E, f'an argument of {name}')}, " for each in arguments)
        return _Code(f"({ATOM!r}, {python}, ({entities}))", T)

    def arguments(self) -> list[_Code]:
        if not self.accept("("):
            return []
        arguments = [self.term()]
        while self.accept(","):
            arguments.append(self.term())
        self.expect(")")
        return arguments

    def typed(self, code: _Code, wanted: Type, what: str) -> str:
        if not self.unify(code.type, wanted):
            found, wanted = (type_text(self.known(each, "?")) for each in (code.type, wanted))
            raise InputError(f"{what} has the type {found}, where {wanted} is needed")
        return code.python

    def known(self, type_: Type, unknown: str = "") -> Type:
        if isinstance(type_, tuple):
            return self.known(type_[0], unknown), self.known(type_[1], unknown)
        if isinstance(type_, int):
            return self.known(self.solved[type_], unknown) if type_ in self.solved else unknown or type_
        return type_

    def unify(self, first: Type, second: Type) -> bool:
        first, second = self.known(first), self.known(second)
        if isinstance(first, tuple) and isinstance(second, tuple):
            return self.unify(first[0], second[0]) and self.unify(first[1], second[1])
        for unknown, other in ((first, second), (second, first)):
            if isinstance(unknown, int) and not _occurs(unknown, other):
                self.solved[unknown] = other
                return True
        return first == second


def _occurs(unknown: int, type_: Type) -> bool:
    return any(_occurs(unknown, part) for part in type_) if isinstance(type_, tuple) else type_ == unknown
