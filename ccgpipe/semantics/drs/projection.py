"""Presupposition projection (van der Sandt 1992): each is accommodated as high as the referents in it allow."""

from ccgpipe.semantics.drs.scopes import OpenDrs, Pending, Scope
from ccgpipe.semantics.drs.structure import Implication, Modal, Negation, Predicate, Presupposition, State, Trigger

_NAME, _FACT = Trigger.NAME, Trigger.FACT  # an enum's members are slow to look up


def project(drs: OpenDrs, pending: Pending) -> None:
    """Move a presupposition's referents and conditions to the scope where they belong."""
    content = pending.content
    site = content.parent
    assert site
    if site.parent is None:
        target = site
    elif pending.presupposition.trigger is _NAME and len(content.conditions) == 1 and len(content.referents) == 1:
        target = drs.top  # a bare name depends on nothing
    else:
        target = _highest(drs, pending, site.chain())
    target.referents += content.referents
    target.conditions[target.presupposed : target.presupposed] = content.conditions
    target.presupposed += len(content.conditions)
    content.conditions = []
    for referent in content.referents:
        drs.home[referent] = target


def _highest(drs: OpenDrs, pending: Pending, chain: list[Scope]) -> Scope:
    content = pending.content
    limit = 0 if content.stays else len(chain) - 1
    for scope in set(map(drs.home.get, content.terms())) - {None, content}:
        while scope is not None and scope is not content and scope not in chain:
            scope = scope.parent  # a presupposition that is not yet placed will end up at least this high
        if scope is not None and scope is not content:
            limit = min(limit, chain.index(scope))
    if pending.presupposition.trigger is _FACT:
        limit = min(limit, _filter(drs, pending, chain))
    # What a universal or a condition binds is taken for granted of all its cases: it does not narrow them.
    if limit and type(chain[limit].owner) is Implication and chain[limit - 1].owner is chain[limit].owner:
        limit -= 1
    return chain[limit + (type(chain[limit].owner) is State)]


def _filter(drs: OpenDrs, pending: Pending, chain: list[Scope]) -> int:
    """How far up a presupposed fact gets.

    It stops inside a report, and does not move if the sentence has just supposed or denied it. A clause with "when"
    or "after" that is not in the past gets out of a negation only, since it may never come true.
    """
    said = [condition for condition in pending.content.walk() if type(condition) is Predicate]
    words = [condition for condition in said if condition.name[0].islower()]
    if words and _was_raised(drs, words):
        return 0
    keys = pending.presupposition.anchor.keys
    is_timely = "BACKGROUND" not in keys or "GRANTED" in keys or any(word.name == "Before" for word in said)
    for place, scope in enumerate(chain):
        owner = scope.owner
        if type(owner) is Modal and owner.holder is not None and "FACTIVE" not in owner.anchor.keys:
            return place
        if not is_timely and type(owner) not in (Negation, State, Presupposition):
            return place
    return len(chain) - 1


def _was_raised(drs: OpenDrs, words: list[Predicate]) -> bool:
    """Whether the sentence has had the same predicates before, as in "If Bob left, Ann knows that he left"."""
    start = min(word.anchor.tokens for word in words)
    earlier = (item for item in drs.top.walk() if type(item) is Predicate and item.anchor.tokens < start)
    return {word.name for word in words} <= {item.name for item in earlier}
