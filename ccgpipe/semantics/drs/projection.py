"""Presupposition projection (van der Sandt 1992): each is accommodated as high as the referents in it allow."""

from ccgpipe.semantics.drs.scopes import OpenDrs, Pending, Scope
from ccgpipe.semantics.drs.structure import Implication, Modal, Predicate, State, Trigger


def project(drs: OpenDrs, pending: Pending) -> None:
    """Move a presupposition's referents and conditions to the scope where they belong."""
    content = pending.content
    site = content.parent
    assert site
    target = site if site.parent is None else _highest(drs, pending, site.chain())
    target.referents += content.referents
    target.conditions[target.presupposed : target.presupposed] = content.conditions
    target.presupposed += len(content.conditions)
    for referent in content.referents:
        drs.home[referent] = target


def _highest(drs: OpenDrs, pending: Pending, chain: list[Scope]) -> Scope:
    content, places = pending.content, {scope: place for place, scope in enumerate(chain)}
    limit = len(chain) - 1
    for term in content.terms():
        scope = drs.home.get(term)
        while scope is not None and scope is not content and scope not in places:
            scope = scope.parent  # a presupposition that is not yet placed will end up at least this high
        limit = min(limit, places.get(scope, limit)) if scope else limit
    if pending.presupposition.trigger is Trigger.FACT:
        limit = min(limit, _filter(content, chain))
    # What a universal or a condition binds is taken for granted of all its cases: it does not narrow them.
    if limit and type(chain[limit].owner) is Implication and chain[limit - 1].owner is chain[limit].owner:
        limit -= 1
    return chain[limit + (type(chain[limit].owner) is State)]


def _filter(content: Scope, chain: list[Scope]) -> int:
    """How far up a presupposed fact gets: it stops inside a report, and at a condition that supposes it."""
    words = _words(content)
    for place, scope in enumerate(chain):
        if type(scope.owner) is Modal and scope.owner.holder is not None and "FACTIVE" not in scope.owner.anchor.keys:
            return place
        is_consequent = scope.parent is not None and scope.parent.owner is scope.owner is not None
        if is_consequent and scope.parent and words <= _words(scope.parent):
            return place
    return len(chain) - 1


def _words(scope: Scope) -> set[str]:
    return {
        condition.name for condition in scope.walk() if type(condition) is Predicate and condition.name[0].islower()
    }
