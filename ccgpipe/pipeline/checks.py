"""Checks on a pipeline's settings: values of the wrong type, and roots that nothing could have."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any, get_origin

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from ccgpipe.parsing.settings import Search
from ccgpipe.support.files import check_path
from ccgpipe.support.progress import log


def search_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `load` as fields of Search. One that is None is left out, so that its default holds."""
    types = {option.name: option.type for option in fields(Search)}
    if unknown := sorted(given.keys() - types.keys()):
        raise InputError(f"unknown setting {unknown[0]!r}; choose from {', '.join(types)}")
    settings = {name: value for name, value in given.items() if value is not None}
    for name, value in settings.items():
        if get_origin(types[name]) is tuple:
            values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            settings[name] = tuple(map(str, values) if types[name] == tuple[str, ...] else values)
        elif types[name] in (bool, bool | None) and value not in (True, False):
            raise InputError(f"{name} must be True or False, not {value!r:.40}")
        elif name == "lexicon":  # a pickle must find it from any folder
            check_path(value, "a lexicon's file")
            settings[name] = os.path.abspath(os.path.expanduser(str(value)))
    return settings


def check_roots(roots: Sequence[str], categories: Iterable[Category], are_all: bool) -> None:
    """Warn of roots that have an atom which these categories lack. If there is no other root or category, refuse."""
    known = set(chain.from_iterable(map(_atoms, categories)))
    known |= {atom.without_features for atom in known}
    strangers = [root for root in roots if not known.issuperset(_atoms(Category.parse(root)))]
    if strangers:
        atoms = " ".join(sorted(atom.text for atom in known if atom.name[0].isalpha()))
        cause = f"no sentence can have the root {' or '.join(strangers)}; the model's atoms are {atoms}"
        if are_all and len(strangers) == len(roots):
            raise InputError(cause)
        log.warning("%s", cause)


def _atoms(category: Category) -> list[Category]:
    return [category.without_conj] if category.is_atom else [*_atoms(category.result), *_atoms(category.argument)]
