"""Unification of features, application, composition and substitution."""

from collections.abc import Callable, Iterator
from functools import cache

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.rules import Rule, Step

MAX_DEGREE = 3
_S = atom("S")
_NP = atom("NP")
_SENTENCE_MODIFIER = functor(_S, FORWARD, _S)
_NON_BARE_NP = atom("NP", "nb")
# By the primary functor's slash, then the slash of the innermost argument passed on: plain and generalised.
_COMPOSITION = {
    (FORWARD, FORWARD): (Rule.FC, Rule.GFC),
    (FORWARD, BACKWARD): (Rule.FX, Rule.GFX),
    (BACKWARD, BACKWARD): (Rule.BC, Rule.GBC),
    (BACKWARD, FORWARD): (Rule.BX, Rule.GBX),
}
# By the slash of the primary functor's inner argument, then that of the argument that the two share.
_SUBSTITUTION = {
    (FORWARD, FORWARD): Rule.FS,
    (FORWARD, BACKWARD): Rule.FSX,
    (BACKWARD, BACKWARD): Rule.BS,
    (BACKWARD, FORWARD): Rule.BSX,
}
Combiner = Callable[[Category, Category, int], Category | None]


def unifies(first: Category, second: Category) -> bool:
    """Whether two categories unify.

    An atom with no feature matches any feature. A sentence modifier matches only another modifier.
    """
    if first is second:
        return True
    if first.conj != second.conj or first.without_features is not second.without_features:
        return False
    if first.is_atom:
        return first.feature in (None, "nb") or second.feature in (None, "nb") or first.feature == second.feature
    if first.is_modifier != second.is_modifier and first.target.name == "S":
        return False
    return unifies(first.result, second.result) and unifies(first.argument, second.argument)


def without_nb(category: Category) -> Category:
    """The category without `[nb]`, which marks a determiner's category and not the noun phrase that it makes."""
    if category.without_conj is not _NON_BARE_NP:
        return category
    return _NP.with_conj if category.conj else _NP


def _inherit_feature(category: Category, open_part: Category, filled_part: Category) -> Category:
    """Give the bare S of `category` the feature that the bare S of `open_part` has just been unified with."""
    if category.target is _S and open_part.target is _S and not category.is_modifier:
        return category.with_target(filled_part.target)
    return category


@cache
def passed_on(secondary: Category, degree: int) -> tuple[Category, ...]:
    """The functors whose arguments a composition passes on, outermost first."""
    return tuple(secondary.spine())[:degree]


def combine(primary: Category, secondary: Category, degree: int) -> Category | None:
    """The result of composition: X|Y with Y|Z1…|Zn gives X|Z1…|Zn. Degree 0 is application."""
    passed = passed_on(secondary, degree)
    if len(passed) < degree:
        return None
    wanted, offered = primary.argument, passed[-1].result if degree else secondary
    if not unifies(wanted, offered):
        return None
    if primary.is_modifier and not (offered.target is _S and wanted.target is not _S):
        return without_nb(secondary)
    result = _inherit_feature(primary.result, wanted, offered)
    for outer in reversed(passed):
        shares_feature = outer is passed[-1]
        argument = _inherit_feature(outer.argument, offered, wanted) if shares_feature else outer.argument
        result = functor(result, outer.slash, argument, outer.modes)
    return without_nb(result)


def combinations(left: Category, right: Category, combine: Combiner = combine) -> Iterator[Step]:
    """Every application and composition of two categories, with no restriction to English."""
    if left.conj or right.conj:
        return
    for primary, secondary, slash in ((left, right, FORWARD), (right, left, BACKWARD)):
        if primary.slash != slash:
            continue
        degree = secondary.arity - primary.argument.arity
        result = combine(primary, secondary, degree) if 0 <= degree <= MAX_DEGREE else None
        if result is None:
            continue
        if degree == 0:
            rule = Rule.FA if slash == FORWARD else Rule.BA
        else:
            rule = _COMPOSITION[slash, passed_on(secondary, degree)[-1].slash][degree > 1]
        yield Step(rule, result, (left, right))


def substitutions(left: Category, right: Category, combine: Combiner = combine) -> Iterator[Step]:
    """Every substitution of two categories: (X|Y)|Z with Y|Z gives X|Z, so one argument fills two gaps."""
    if left.conj or right.conj or left.is_atom or left.slash != right.slash:
        return
    for primary, secondary, slash in ((left, right, FORWARD), (right, left, BACKWARD)):
        if primary.result.slash == slash and unifies(primary.argument, secondary.argument):
            # Of the two demands on Z, the one with more features stands.
            shared = max(secondary.argument, primary.argument, key=lambda category: len(category.text))
            if result := combine(primary.result, functor(secondary.result, left.slash, shared, secondary.modes), 1):
                yield Step(_SUBSTITUTION[slash, left.slash], result, (left, right))


def is_english(step: Step) -> bool:
    """Whether English allows this composition.

    No backward composition into noun modifiers. Only S/S crosses forward, as before an imperative.
    """
    if step.rule in (Rule.FX, Rule.GFX):
        return step.children[0] is _SENTENCE_MODIFIER
    return step.rule is Rule.BA or not step.primary or step.children[1].argument.name not in ("N", "NP")
