"""The semantic type of each category."""

from functools import lru_cache
from typing import Any

from ccgpipe.ccg.category import BACKWARD, Category

Type = Any  # E, T, or a pair of a function's argument and result
E, T = "e", "t"
PROPERTY = (E, T)
CONNECTIVE = (T, (T, T))
_ATOMS = {
    "N": PROPERTY,
    # A quantifier that still takes a restriction, since CCGbank attaches relative clauses above the determiner.
    "NP": (PROPERTY, (PROPERTY, T)),
    # A quantifier over events, so that a modifier reaches the event below any quantifier or negation.
    "S": (PROPERTY, T),
    # A quantifier over properties, so that a preposition's object can take scope over the verb.
    "PP": ((PROPERTY, T), T),
}
_MARKS = ("conj", "UNLISTED", "LRB", "RRB", "LQU", "RQU", ",", ".", ":", ";")


@lru_cache(maxsize=1 << 14)
def unknown_atoms(category: Category) -> list[str]:
    """The category's atoms that have no type."""
    if category.is_atom:
        return [] if category.name in (*_ATOMS, *_MARKS) else [category.name]
    return unknown_atoms(category.result) + unknown_atoms(category.argument)


def is_verb_phrase(category: Category) -> bool:
    """S\\NP takes an entity: its subject takes scope over it, and so over its negations and coordinations."""
    return category.slash == BACKWARD and category.result.name == "S" and category.argument.name == "NP"


@lru_cache(maxsize=1 << 14)
def type_of(category: Category) -> Type:
    """`X[conj]` has the type of X. Conjunctions and punctuation are connectives."""
    if category.is_atom:
        return _ATOMS.get(category.name, CONNECTIVE)
    return E if is_verb_phrase(category) else type_of(category.argument), type_of(category.result)


@lru_cache(maxsize=1 << 14)
def arity(category: Category) -> int:
    """How many arguments the category's meaning takes before it is a formula."""
    return len(argument_types(type_of(category)))


def argument_types(type_: Type) -> list[Type]:
    arguments = []
    while isinstance(type_, tuple):
        argument, type_ = type_
        arguments.append(argument)
    return arguments


def type_text(type_: Type) -> str:
    return f"<{type_text(type_[0])},{type_text(type_[1])}>" if isinstance(type_, tuple) else type_
