"""What a step does to head variables. It depends only on the children's signatures, so it is found once."""

from functools import lru_cache
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.coindexation import coindex_change
from ccgpipe.ccg.rules import COMBINATORS, SUBSTITUTION, Rule, Step
from ccgpipe.ccg.signature import LOCAL, Signature, argument_node

_Variable = tuple[int, int]  # a child, and a variable of its signature
_Node = tuple[_Variable, int]  # a variable and a link
_SILENT_WORD = 2


class Plan(NamedTuple):
    """How one step unifies its children's head variables.

    Each variable of each child joins a class. The first classes are the variables of the result.
    """

    result: Signature
    classes: tuple[tuple[int, ...], ...]  # by child and variable
    links: tuple[tuple[int, ...], ...]  # by child and variable: the link that its open dependencies take on


@lru_cache(maxsize=1 << 16)
def plan_step(step: Step, children: tuple[Signature, ...]) -> Plan:
    unifier = _Unifier()
    nodes = [_nodes(child, signature) for child, signature in enumerate(children)]
    if step.rule in COMBINATORS:
        primary, secondary = step.primary, 1 - step.primary
        result = unifier.combine(children[primary].category, nodes[primary], nodes[secondary], step.degree)
    elif step.rule in SUBSTITUTION:
        functor = children[step.primary].category
        of_functor, other, shared_at = nodes[step.primary], nodes[1 - step.primary], argument_node(functor, 0)
        for (variable, _), (same, _) in zip(of_functor[shared_at:], other[-functor.argument.size :], strict=True):
            unifier.join(variable, same)
        result = unifier.combine(functor.result, of_functor[1:shared_at], other, 1)
    elif step.rule is Rule.TR and not step.category.is_raised:  # over a result that only a user's lexicon has
        outcome = [((_SILENT_WORD, node), LOCAL) for node in range(step.category.result.size)]
        result = [nodes[0][0], *outcome, outcome[0], *outcome, *nodes[0]]
    elif step.rule is Rule.COORD:
        result = nodes[0]
        for (left, _), (right, _) in zip(*nodes, strict=True):
            unifier.join(left, right)
    elif children[step.head].category.without_features is step.category.without_features:
        result = nodes[step.head]
    else:
        change = coindex_change(children[step.head].category.without_conj, step.category.without_conj)
        result = unifier.combine(change.category, _nodes(_SILENT_WORD, change), nodes[step.head], 0)
    return unifier.plan(step.category, result, children)


def _nodes(child: int, signature: Signature) -> list[_Node]:
    return [((child, variable), link) for variable, link in zip(signature.variables, signature.links, strict=True)]


class _Unifier:
    """Union-find over the head variables of one step."""

    def __init__(self) -> None:
        self.parents: dict[_Variable, _Variable] = {}
        self.links: dict[_Variable, int] = {}

    def find(self, variable: _Variable) -> _Variable:
        while variable in self.parents:
            variable = self.parents[variable]
        return variable

    def join(self, first: _Variable, second: _Variable) -> None:
        if self.find(first) != self.find(second):
            self.parents[self.find(first)] = self.find(second)

    def combine(self, functor: Category, primary: list[_Node], secondary: list[_Node], degree: int) -> list[_Node]:
        """The nodes of X|Z1…|Zn, from those of X|Y and Y|Z1…|Zn."""
        result, wanted = primary[1 : argument_node(functor, 0)], primary[argument_node(functor, 0) :]
        offered, passed_on = secondary[degree : degree + len(wanted)], secondary[degree + len(wanted) :]
        for (variable, link), (other, _) in zip(wanted, offered, strict=True):
            self.join(variable, other)
            self.links[other] = max(link, self.links.get(other, LOCAL))
        if result == wanted:  # a modifier keeps the links of what it modifies
            result = offered
        return [result[0]] * degree + result + passed_on

    def plan(self, category: Category, result: list[_Node], children: tuple[Signature, ...]) -> Plan:
        numbers: dict[_Variable, int] = {}

        def number(variable: _Variable) -> int:
            return numbers.setdefault(self.find(variable), len(numbers))

        signature = Signature(category, tuple(number(node[0]) for node in result), tuple(node[1] for node in result))
        variables = [
            [(child, variable) for variable in range(signature_of_child.variable_count)]
            for child, signature_of_child in enumerate(children)
        ]
        classes = tuple(tuple(map(number, of_child)) for of_child in variables)
        links = tuple(tuple(self.links.get(variable, LOCAL) for variable in of_child) for of_child in variables)
        return Plan(signature, classes, links)
