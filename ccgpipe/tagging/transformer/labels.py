"""The tags that a network assigns, and the traits through which categories share their weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category


class Labels(NamedTuple):
    """The tags that a network assigns."""

    categories: list[str]
    pos: list[str]

    def rows(self) -> dict[str, list[str]]:
        """What each row stands for, in the layers of a Network whose size depends on the tags."""
        return {"categories.scores": _trait_names(self.categories), "pos": self.pos}

    def places(self, some: "Labels") -> tuple[list[int], list[int]]:
        """Where the categories and POS tags of `some` are among these."""
        return list(map(self.categories.index, some.categories)), list(map(self.pos.index, some.pos))

    @staticmethod
    def common(several: Sequence["Labels"]) -> "Labels":
        """The tags that all of them have, in the order of the first."""
        kinds = zip(*several, strict=True)
        return Labels(*([tag for tag in first if all(tag in other for other in rest)] for first, *rest in kinds))


def trait_matrix(categories: Sequence[str]) -> np.ndarray:
    """Each trait's share in each category's vector, as [traits, categories]."""
    numbers = {trait: number for number, trait in enumerate(_trait_names(categories))}
    shares = np.zeros((len(numbers), len(categories)), np.float32)
    for column, category in enumerate(categories):
        names = _traits(Category.parse(category))
        shares[[numbers[name] for name in names], column] = len(names) ** -0.5
    return shares


def _trait_names(categories: Sequence[str]) -> list[str]:
    return sorted({trait for category in categories for trait in _traits(Category.parse(category))})


def _traits(category: Category) -> set[str]:
    """The names of a category's traits. Stored models depend on these."""
    arguments = [part.slash + part.argument.text for part in category.spine()]
    return {
        f"is {category}",
        f"gives {category.target}",
        f"takes {' '.join(arguments)}",
        *(f"first {argument}" for argument in arguments[:1]),
        *(f"later {argument}" for argument in arguments[1:]),
    }
