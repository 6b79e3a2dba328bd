"""Resolving one sentence's DRS in its context: anaphora and projection take turns, in the order of the words."""

from collections.abc import Collection
from operator import itemgetter
from typing import NamedTuple

from ccgpipe.semantics.drs.anaphora import Binder, Mention
from ccgpipe.semantics.drs.entities import Memory
from ccgpipe.semantics.drs.projection import project
from ccgpipe.semantics.drs.scopes import OpenDrs, Pending, Scope
from ccgpipe.semantics.drs.structure import Box, Referent, Sort, Term, merge

_NOMINAL = frozenset(["NOUN", "PROPER", "INDEFINITE", "PARTITIVE"])


class Resolved(NamedTuple):
    """A resolved DRS. Its free referents belong to earlier sentences, and `background` says briefly what they are."""

    box: Box
    background: Box
    mentions: tuple[Mention, ...]


class _Step(NamedTuple):
    """A referent to bind, or else a presupposition to project, with the token at which that is done."""

    token: int
    order: int
    is_projection: bool
    referent: Referent | None
    pending: Pending | None


def resolve(box: Box, memory: Memory, subjects: Collection[Term] = (), quoted: Collection[int] = ()) -> Resolved:
    """`subjects` are the referents of grammatical subjects, and `quoted` the tokens inside quotation marks."""
    drs = OpenDrs(box)
    binder = Binder(drs, memory, subjects, quoted)
    anaphors = {pending.presupposition.referent for pending in drs.pending}
    steps = [
        _Step(referent.anchor.tokens[-1], -1, False, referent, None)
        for referent in drs.home
        if type(referent) is Referent and referent not in anaphors and not referent.anchor.keys.isdisjoint(_NOMINAL)
        if referent.sort is Sort.ENTITY
    ]
    ends: dict[Scope, int] = {}
    for order, pending in enumerate(drs.pending):
        end = max(pending.end, ends.get(pending.content, 0))
        if referent := pending.presupposition.referent:
            steps.append(_Step(_place(referent, drs), order, False, referent, pending))
            end = max(end, steps[-1].token)
        steps.append(_Step(end, order, True, None, pending))
        scope = pending.content.parent
        while scope and scope.parent:  # an outer presupposition waits for those inside it
            ends[scope], scope = max(end, ends.get(scope, 0)), scope.parent
    for step in sorted(steps, key=itemgetter(0, 1, 2)):
        if step.referent:
            binder.bind(step.referent, step.pending)
        elif step.pending:
            project(drs, step.pending)
    binder.remember()
    background = merge(Box((entity.referent,), entity.background) for entity in binder.earlier)
    return Resolved(drs.top.closed(), background, tuple(binder.mentions))


def _place(referent: Referent, drs: OpenDrs) -> int:
    """The token at which a mention is read. A group is read after its members."""
    place = referent.anchor.tokens[-1]
    for role in drs.roles.get(referent, ()):
        member = role.arguments[0]
        if role.name == "Member" and role.anchor is referent.anchor and isinstance(member, Referent):
            place = max(place, member.anchor.tokens[-1] + 1)
    return place
