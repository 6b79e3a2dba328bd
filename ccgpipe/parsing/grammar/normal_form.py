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
UNFINISHED = 2 * CHANGED  # a required constituent that lacks its category so far; only a unary rule takes it


class StateRule(NamedTuple):
    """The states that a rule refuses in its children, those that it gives its result, and those that it passes up."""

    refuses_left: int
    refuses_right: int
    gives: int
    keeps_left: int = 0
    keeps_right: int = 0


def state_rule(rule: Rule) -> StateRule:
    if rule in (Rule.TR, Rule.LEX):
        return StateRule(ENDS_IN_MARK | STARTS_WITH_MARK, 0, CHANGED | RAISED * (rule is Rule.TR))
    left, right, *rest = _binary_rule(rule)
    return StateRule(left | UNFINISHED, right | UNFINISHED, *rest)


def _binary_rule(rule: Rule) -> StateRule:
    if rule is Rule.RP:
        return StateRule(0, ENDS_IN_MARK | STARTS_WITH_MARK, ENDS_IN_MARK, keeps_left=EISNER | STARTS_WITH_MARK)
    if rule is Rule.LP:
        return StateRule(ENDS_IN_MARK | STARTS_WITH_MARK, ENDS_IN_MARK, STARTS_WITH_MARK, keeps_right=EISNER)
    left = STARTS_WITH_MARK | FORWARD_COMPOSED * (rule in FORWARD_RULES) | RAISED * (rule is Rule.FA)
    right = ENDS_IN_MARK | BACKWARD_COMPOSED * (rule in BACKWARD_RULES) | RAISED * (rule is Rule.BA)
    gives = FORWARD_COMPOSED * (rule in FORWARD_COMPOSITION) | BACKWARD_COMPOSED * (rule in BACKWARD_COMPOSITION)
    return StateRule(left, right, gives)
