"""Lambda terms in NLTK's notation: reading one, checking its type, and compiling it to a Python function."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple, NoReturn

from ccgpipe.errors import InputError
from ccgpipe.semantics.drs.structure import Anchor, Equality, Predicate, Sort
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.lexicon import drafts
from ccgpipe.semantics.lexicon.drafts import Meaning
from ccgpipe.semantics.lexicon.primitives import PRIMITIVES, Builder
from ccgpipe.semantics.lexicon.types import PROPERTY, E, T, Type, type_text

Compiled = Callable[[Builder, Anchor], Meaning]  # given the sentence's builder, and the word
_TOKEN = re.compile(r"<->|->|\w+|\S")
_VARIABLE = re.compile(r"[A-Za-z][0-9]*")
NOT, EQUALS, LAMBDA, EXISTS, ALL = "-", "=", "\\", "exists", "all"
# The Python of each, loosest first.
_CONNECTIVES = (
    ("<->", "equivalence({}, {}, word)"),
    ("->", "implication({}, {}, word)"),
    ("|", "disjunction({}, {}, word)"),
    ("&", "({} + {})"),
)
_SLOTS = {
    "WORD": "word.symbol",
    "FORM": "symbol(word.form)",
    "NUMBER": "(word.symbol if word.number is None else word.number)",
    "BASE": "word.base",
}
_SELF = "Self"
_GLOBALS = {
    "__builtins__": {},
    "new": tuple.__new__,  # quicker than a named tuple's own constructor
    "Equality": Equality,
    "Fraction": Fraction,
    "Predicate": Predicate,
    "symbol": symbol,
    **{sort.name: sort for sort in Sort},
    **{name: getattr(drafts, name) for name in ("anything", "disjunction", "equivalence", "implication", "negation")},
}


class _Code(NamedTuple):
    python: str
    type: Type


@lru_cache(maxsize=1 << 12)
def compile_term(text: str, type_: Type) -> Compiled:
    """Compile a term of the given type.

    The term's text reaches Python only as quoted strings: every name in the code is the compiler's own.
    """
    try:
        python = _Compiler(text).whole(type_)
        return eval(f"lambda builder, word: {python}", _GLOBALS)
    except (RecursionError, SyntaxError, MemoryError):  # how Python's own compiler reports depth
        raise InputError("the term is nested too deeply") from None


class _Compiler:
    """Recursive descent that infers types as it goes. A type not yet known is a number."""

    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.scope: dict[str, _Code] = {}
        self.numbers = count()
        self.solved: dict[int, Type] = {}
        self.has_self = False  # a `Self` has been read, and not yet bound

    def whole(self, type_: Type) -> str:
        python = self.typed(self.with_self(self.term()), type_, "the term")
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
        (operator, python), left = _CONNECTIVES[level], self.term(level + 1)
        while self.accept(operator):
            sides = [self.typed(side, T, f"a side of {operator}") for side in (left, self.term(level + 1))]
            left = _Code(python.format(*sides), T)
        return left

    def unary(self) -> _Code:
        if self.accept(NOT):
            return _Code(f"negation({self.typed(self.unary(), T, 'what is negated')}, word)", T)
        for binder in (LAMBDA, EXISTS, ALL):
            if self.accept(binder):
                return self.bound(binder)
        left = self.application()
        if not self.accept(EQUALS):
            return left
        sides = ", ".join(self.typed(side, E, "a side of =") for side in (left, self.unary()))
        return _Code(f"(new(Equality, ({sides}, word)),)", T)

    def bound(self, binder: str) -> _Code:
        if not _VARIABLE.fullmatch(self.tokens[-1]):
            self.fail("a variable, which is a letter and perhaps digits")
        name, outer = self.tokens.pop(), self.scope
        variable = _Code(f"v{next(self.numbers)}", next(self.numbers) if binder == LAMBDA else E)
        self.scope = {**outer, name: variable}
        had_self, self.has_self = self.has_self, False
        body = self.with_self(self.unary() if self.accept(".") else self.bound(binder))
        self.scope, self.has_self = outer, had_self
        function = f"(lambda {variable.python}: {body.python})"
        if binder == LAMBDA:
            return _Code(function, (variable.type, body.type))
        self.typed(body, T, f"the scope of {binder} {name}")
        sort = next((sort for sort in Sort if sort.value == name[0]), Sort.ENTITY)
        return _Code(f"builder.{binder}({sort.name}, word, {function})", T)

    def with_self(self, body: _Code) -> _Code:
        """The body of a binder, in which `Self` stands for a reflexive's referent."""
        if not self.has_self:
            return body
        self.has_self = False
        return _Code(f"builder.reflexive(word, lambda reflexive: {self.typed(body, T, 'the scope of Self')})", T)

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
            return _Code("()", T) if name == "True" else _Code("anything", PROPERTY)
        if name == _SELF:
            self.has_self = True
            return _Code("reflexive", E)
        if _VARIABLE.fullmatch(name):
            raise InputError(f"the variable {name} is not bound; a binder's scope needs brackets, as in \\x.(… & …)")
        arguments = self.arguments()
        if name in PRIMITIVES:
            types, method = PRIMITIVES[name]
            if len(arguments) != len(types):
                raise InputError(f"{name} takes {len(types)} arguments")
            codes = (self.typed(*pair, f"an argument of {name}") for pair in zip(arguments, types, strict=True))
            return _Code(f"builder.{method}(word, {', '.join(codes)})", T)
        if not arguments:
            return _Code(f"Fraction({name!r})" if name.isdecimal() else _SLOTS.get(name, repr(name)), E)
        predicate = _SLOTS["WORD"] if name == "NUMBER" else _SLOTS.get(name, repr(name))
        entities = "".join(f"{self.typed(argument, E, f'an argument of {name}')}, " for argument in arguments)
        return _Code(f"(new(Predicate, ({predicate}, ({entities}), word)),)", T)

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
