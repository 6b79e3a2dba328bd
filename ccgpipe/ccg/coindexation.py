"""The rule that co-indexes any category: modifiers, determiners, control and extraction."""

from itertools import count
from typing import NamedTuple

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, functor
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.signature import BOUNDED, LEXICAL_HEAD, LOCAL, UNBOUNDED, Signature, argument_node


class _Argument(NamedTuple):
    category: Category
    slash: str
    node: int


def coindex(category: Category) -> Signature:
    """The co-indexation of a word's category."""
    return _Indexer(category).signature()


def coindex_change(source: Category, result: Category) -> Signature:
    """The co-indexation of a change of type.

    A change of type acts as a silent word of category result/source, headed by the source.
    """
    change = functor(result, FORWARD, source)
    indexer = _Indexer(change)
    source_node = argument_node(change, 0)
    if result.without_features is source.without_features:
        indexer = _Indexer(change, plain=True)
        indexer.share(source_node, 1, source.size)
    elif result.is_raised and result.argument.argument.without_features is source.without_features:
        indexer = _Indexer(change, plain=True)
        indexer.share(source_node, source_node - source.size, source.size)
    else:
        indexer.rename(indexer.variables[source_node], LEXICAL_HEAD)
    return indexer.signature()


def _arguments(category: Category, node: int) -> list[_Argument]:
    """The category's arguments, in the order in which they are taken."""
    return [
        _Argument(part.argument, part.slash, argument_node(part, node + depth))
        for depth, part in enumerate(category.spine())
    ]


def _can_fill(filler: Category, gap: Category) -> bool:
    if gap.name == "NP":  # an expletive fills only a place that asks for one
        return filler.name in ("N", "NP") and filler.feature in (gap.feature, None, "nb", "num")
    return unifies(filler, gap)


class _Indexer:
    """Assigns head variables to the nodes of one category."""

    def __init__(self, category: Category, plain: bool = False) -> None:
        self.category = category
        self.fresh = count(LEXICAL_HEAD + 1)
        self.links = [LOCAL] * category.size
        self.variables = self.assign(category, LEXICAL_HEAD, 0)
        arguments = _arguments(category, 0)
        for position, part in enumerate(category.spine()):
            if plain or part.is_modifier or part.is_raised:
                break
            if part.argument.target.name == "S" and not part.argument.is_modifier:
                self.link_clause(arguments[position], arguments[:position][::-1], arguments[position + 1 :])

    def signature(self) -> Signature:
        return Signature.of(self.category, self.variables, self.links)

    def assign(self, part: Category, head: int, node: int) -> list[int]:
        """Variables for the nodes of `part`, whose root has the variable `head`."""
        if part.is_atom:
            return [head]
        argument_at = argument_node(part, node)
        if part.is_modifier or part.is_determiner:
            shared = self.assign(part.argument, next(self.fresh), argument_at)
            return [head, *shared, *shared]
        if part.is_raised:
            raised_at = argument_node(part.argument, argument_at)
            raised = self.assign(part.argument.argument, head, raised_at)
            if part.argument.is_modifier:
                return [head, *raised, next(self.fresh), *raised, *raised]
            if part.slash == part.argument.slash:  # topicalisation
                self.links[raised_at] = UNBOUNDED
            outcome = self.assign(part.result, next(self.fresh), node + 1)
            return [head, *outcome, outcome[0], *outcome, *raised]
        result = self.assign(part.result, head, node + 1)
        return [head, *result, *self.assign(part.argument, next(self.fresh), argument_at)]

    def rename(self, old: int, new: int) -> None:
        self.variables = [new if variable == old else variable for variable in self.variables]

    def share(self, node: int, other: int, size: int) -> None:
        self.variables[node : node + size] = self.variables[other : other + size]

    def link_clause(self, clause: _Argument, earlier: list[_Argument], later: list[_Argument]) -> None:
        """Fill what a clause lacks from the nearest argument that fits: earlier ones, then later."""
        if clause.category.target.feature == "asup":
            return
        if clause.slash == BACKWARD:
            later = []
        fillers = earlier + [other for other in later if (other.slash, other.category.name) != (FORWARD, "N")]
        for gap in _arguments(clause.category, clause.node):
            is_subject = gap.slash == BACKWARD and gap.category.name == "NP"
            filler = next((other for other in fillers if _can_fill(other.category, gap.category)), None)
            if gap.category.name == "S":  # a quotation is the clause that the reporting verb modifies
                filler = filler or next((other for other in later if other.category.target.name == "S"), None)
            if filler:
                fillers = [other for other in fillers if other is not filler]
                self.share(gap.node, filler.node, gap.category.size)
            elif self.is_wh_word() and (not is_subject or clause.category.target.feature == "dcl"):
                self.rename(self.variables[gap.node], LEXICAL_HEAD)
            else:
                continue
            self.links[gap.node] = BOUNDED if is_subject else UNBOUNDED

    def is_wh_word(self) -> bool:
        target = self.category.target
        return target.name == "NP" or target.feature in ("wq", "qem")
