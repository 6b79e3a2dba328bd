"""Joining derived phrases by the grammar's rules. A gap is passed up by raising and composition."""

from collections.abc import Collection
from typing import NamedTuple

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, functor
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import BACKWARD_RULES, FORWARD_RULES, Rule
from ccgpipe.treebank.labels import ConversionError
from ccgpipe.treebank.trees import Tree

_LARGEST_MODIFIED = 63


class DerivedPhrase(NamedTuple):
    """A derivation, and the gaps that its category still seeks on the right."""

    tree: Derivation
    gaps: tuple[Tree, ...] = ()

    @property
    def category(self) -> Category:
        return self.tree.category


def word(token: Tree, category: Category) -> DerivedPhrase:
    return DerivedPhrase(Derivation(category, index=token.position))


def try_join(
    grammar: Grammar, left: DerivedPhrase, right: DerivedPhrase, rules: Collection[Rule], result: Category | None = None
) -> DerivedPhrase | None:
    for step in grammar.binary(left.category, right.category):
        if step.rule in rules and result in (None, step.category):
            return DerivedPhrase(Derivation(step.category, step.rule, (left.tree, right.tree)), left.gaps + right.gaps)
    return None


def join(
    grammar: Grammar, left: DerivedPhrase, right: DerivedPhrase, rules: Collection[Rule], reason: str = "no rule"
) -> DerivedPhrase:
    joined = try_join(grammar, left, right, rules)
    if joined is None:
        raise ConversionError(reason, f"{left.category} {right.category}")
    return joined


def try_change(grammar: Grammar, phrase: DerivedPhrase, result: Category) -> DerivedPhrase | None:
    for step in grammar.unary(phrase.category):
        if step.category is result:
            return DerivedPhrase(Derivation(result, step.rule, (phrase.tree,)), phrase.gaps)
    return None


def change(grammar: Grammar, phrase: DerivedPhrase, result: Category) -> DerivedPhrase:
    changed = try_change(grammar, phrase, result)
    if changed is None:
        raise ConversionError("no type-changing rule", f"{phrase.category} => {result}")
    return changed


def raised(grammar: Grammar, argument: DerivedPhrase, slash: str, taker: Category) -> DerivedPhrase | None:
    """The argument as a function over `taker`, the functor that would have taken it."""
    for step in grammar.unary(argument.category):
        if step.rule is Rule.TR and step.category.slash == slash and unifies(step.category.argument, taker):
            return try_change(grammar, argument, step.category)
    return None


def take_argument(grammar: Grammar, head: DerivedPhrase, argument: DerivedPhrase, slash: str) -> DerivedPhrase:
    """Combine a head with its argument. `slash` says on which side of the head the argument stands."""
    if head.gaps:
        taker = head.category
        for _ in head.gaps:
            taker = taker.result
        lifted = None if argument.gaps else raised(grammar, argument, _opposite(slash), taker)
        if lifted is None:
            raise ConversionError("extraction past an argument", f"{head.category} {argument.category}")
        if slash == FORWARD:
            return join(grammar, head, lifted, BACKWARD_RULES)
        return join(grammar, lifted, head, FORWARD_RULES)
    if slash == FORWARD:
        return join(grammar, head, argument, FORWARD_RULES)
    return join(grammar, argument, head, BACKWARD_RULES)


def modifier_of(base: Category, is_before: bool) -> Category:
    if base.size > _LARGEST_MODIFIED:  # each level of modification doubles the category
        raise ConversionError("modifiers nested too deeply")
    return functor(base, FORWARD if is_before else BACKWARD, base)


def _opposite(slash: str) -> str:
    return BACKWARD if slash == FORWARD else FORWARD
