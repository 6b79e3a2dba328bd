"""A category with its co-indexation, and CCGbank's notation for that."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ccgpipe.ccg.category import Category, parse_annotated

LOCAL, BOUNDED, UNBOUNDED = range(3)
LINK_NAMES = ("", "B", "U")
LEXICAL_HEAD = 0


class Signature(NamedTuple):
    """A head variable and a link for each node of the category, in the order root, result, argument.

    Nodes that share a head share a variable. Variables are numbered from 0 as they first appear,
    so a word's own is 0. A link other than LOCAL makes the dependencies that pass through it long-range.
    """

    category: Category
    variables: tuple[int, ...]
    links: tuple[int, ...]

    @staticmethod
    def of(category: Category, variables: Iterable[Hashable], links: Iterable[int]) -> "Signature":
        numbers: dict[Hashable, int] = {}
        return Signature(category, tuple(numbers.setdefault(name, len(numbers)) for name in variables), tuple(links))

    @property
    def variable_count(self) -> int:
        return max(self.variables) + 1

    def slots(self) -> Iterator[tuple[int, int]]:
        """The number and variable of each argument of the word itself, and not of what it modifies."""
        for depth, part in enumerate(self.category.spine()):
            if self.variables[depth] != LEXICAL_HEAD:
                return
            yield part.arity, self.variables[argument_node(part, depth)]


def argument_node(part: Category, node: int) -> int:
    """Where the argument of the functor at `node` starts. Its result starts at `node + 1`."""
    return node + 1 + part.result.size


@lru_cache(maxsize=1 << 14)
def parse_signature(text: str) -> Signature | None:
    """The signature in a text such as `(NP_9\\NP_9)/NP_10`. A category that has no indices gives None."""
    category, annotations = parse_annotated(text)
    names: list[Hashable] = [name for name, _ in annotations]
    if not any(names):
        return None
    spine = range(category.arity + 1)
    arguments = {names[argument_node(part, depth)] for depth, part in enumerate(category.spine())}
    # The word heads whatever on its spine no argument heads. Inside an argument, we write it as _0.
    word_indices = {None, "0", *(names[node] for node in spine)} - (arguments - {None})
    variables = [
        node if name is None and node not in spine else "word" if name in word_indices else name
        for node, name in enumerate(names)
    ]
    return Signature.of(category, variables, (LINK_NAMES.index(link or "") for _, link in annotations))


@lru_cache(maxsize=1 << 14)
def format_signature(signature: Signature) -> str:
    def write(part: Category, node: int) -> str:
        if part.is_atom:
            text = part.text
        else:
            text = write(part.result, node + 1) + part.slash + write(part.argument, argument_node(part, node))
            text = f"({text})" if node else text
        variable, link = signature.variables[node], LINK_NAMES[signature.links[node]]
        if variable == LEXICAL_HEAD and node <= signature.category.arity:
            return text
        return f"{text}_{variable}:{link}" if link else f"{text}_{variable}"

    return write(signature.category, 0)
