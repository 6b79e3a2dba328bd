"""Resolving one sentence's DRS in its context: anaphora and projection take turns, in the order of reading."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ccgpipe.semantics.drs.anaphora import bind
from ccgpipe.semantics.drs.descriptions import record_descriptions
from ccgpipe.semantics.drs.entities import Memory
from ccgpipe.semantics.drs.mentions import Context, Mention
from ccgpipe.semantics.drs.projection import project
from ccgpipe.semantics.drs.quotations import keep_speakers, participant, read_quotation
from ccgpipe.semantics.drs.ranking import Ranker, standard_ranker
from ccgpipe.semantics.drs.reading_order import steps_of
from ccgpipe.semantics.drs.scopes import OpenDrs
from ccgpipe.semantics.drs.structure import Anchor, Box, Term


class Resolved(NamedTuple):
    """A resolved DRS. Its free referents belong to earlier sentences, and `background` says briefly what they are."""

    box: Box
    background: Box
    mentions: tuple[Mention, ...]  # in the order in which they were read, so each after its antecedent
    quoted: Collection[int]  # the tokens inside quotation marks, which an earlier sentence may have opened
    speaker: Term | None  # who says them, if that is known


def resolve(
    box: Box,
    memory: Memory,
    subjects: Collection[Term],
    words: Sequence[Anchor],
    line: int | None = None,
    ranker: Ranker | None = None,
) -> Resolved:
    """Resolve a sentence's box. `subjects` are the referents of its subjects, and `line` is where it began."""
    drs, ranker = OpenDrs(box), ranker or standard_ranker()
    context = Context(drs, memory, subjects, words)
    read_quotation(context, line)
    for _, _, referent, pending in steps_of(context):
        if referent:
            bind(context, referent, pending, ranker)
        elif pending:
            project(drs, pending)
    keep_speakers(context)
    record_descriptions(context)
    context.remember()
    background = Box(
        tuple([entity.referent for entity in context.earlier]),
        tuple([condition for entity in context.earlier for condition in entity.background]),
    )
    speaker = participant(context, "i") if context.quoted else None
    mentions = tuple(context.mentions.values())
    return Resolved(drs.top.closed(), background, mentions, context.quoted, speaker.referent if speaker else None)
