"""Opaque contexts that are known to keep the direction of an inference, or to reverse it."""

from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Force,
    Modal,
    Negation,
    Predicate,
    Term,
    all_conditions,
    map_boxes,
)
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import holding


def with_monotone_contents(drs: Box) -> Box:
    """A resolved DRS in which leave to buy a red car is leave to buy a car, and a lack of money one of coins."""
    facts = [one for one in all_conditions(drs) if type(one) is Predicate and len(one.arguments) == 1]
    upward, downward = (
        {fact.arguments[0] for fact in facts if fact.name in standard_facts().classes[name]}
        for name in ("UPWARD", "DOWNWARD")
    )
    return _loosened(drs, upward - downward, downward) if upward or downward else drs


def _loosened(box: Box, upward: set[Term], downward: set[Term]) -> Box:
    def changed(condition: Condition) -> Condition:
        condition = map_boxes(condition, lambda inner: _loosened(inner, upward, downward))
        if type(condition) is not Modal or condition.force is not Force.EXACTLY:
            return condition
        if condition.holder in downward:
            return condition._replace(force=Force.ALL, box=holding(Negation(condition.box, condition.anchor)))
        return condition._replace(force=Force.ALL) if condition.holder in upward else condition

    return Box(box.referents, tuple(map(changed, box.conditions)))
