"""Normal forms, as a state on each chart item that some rules refuse.

Eisner's: what composition has built is not the functor of a rule in the same direction, and a raised category
is not applied. Punctuation's (ccg/punctuation.py): a phrase that has absorbed a mark is the largest that
touches it, so it is not extended on that side and does not change type.
"""

from typing import NamedTuple

from ccgpipe.ccg.rules import (
    BACKWARD_COMPOSITION,
    BACKWARD_RULES,
    FORWARD_COMPOSITION,
    FORWARD_RULES,
    Rule,
)

FORWARD_COMPOSED, BACKWARD_COMPOSED, RAISED, ENDS_IN_MARK, STARTS_WITH_MARK, CHANGED = (1 << n for n in range(6))
EISNER = FORWARD_COMPOSED | BACKWARD_COMPOSED | RAISED
ALL_STATES = 2 * CHANGED - 1


class Constraint(NamedTuple):
    refuses_left: int
    refuses_right: int
    gives: int
    keeps_left: int = 0
    keeps_right: int = 0


def constraint(rule: Rule) -> Constraint:
    if rule in (Rule.TR, Rule.LEX):
        return Constraint(ENDS_IN_MARK | STARTS_WITH_MARK, 0, CHANGED | RAISED * (rule is Rule.TR))
    if rule is Rule.RP:
        return Constraint(0, ENDS_IN_MARK | STARTS_WITH_MARK, ENDS_IN_MARK, keeps_left=EISNER | STARTS_WITH_MARK)
    if rule is Rule.LP:
        return Constraint(ENDS_IN_MARK | STARTS_WITH_MARK, ENDS_IN_MARK, STARTS_WITH_MARK, keeps_right=EISNER)
    left = STARTS_WITH_MARK | FORWARD_COMPOSED * (rule in FORWARD_RULES) | RAISED * (rule is Rule.FA)
    right = ENDS_IN_MARK | BACKWARD_COMPOSED * (rule in BACKWARD_RULES) | RAISED * (rule is Rule.BA)
    gives = FORWARD_COMPOSED * (rule in FORWARD_COMPOSITION) | BACKWARD_COMPOSED * (rule in BACKWARD_COMPOSITION)
    return Constraint(left, right, gives)
