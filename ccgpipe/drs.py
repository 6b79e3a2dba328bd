"""Discourse representation structures: what `Parse.drs` and `Document.drs` are made of."""

from collections.abc import Sequence

from ccgpipe.formats.shared.box_drawing import draw_boxes
from ccgpipe.formats.shared.box_markup import STYLE, mark_up_boxes
from ccgpipe.formats.shared.boxes import Framer
from ccgpipe.formats.shared.layout import terminal_width
from ccgpipe.formats.shared.meanings import open_pronouns
from ccgpipe.semantics.discourse import SentenceMeaning, bounded
from ccgpipe.semantics.drs.structure import (
    Anchor,
    Box,
    Condition,
    Disjunction,
    Equality,
    Equivalence,
    Force,
    Implication,
    Modal,
    Negation,
    Predicate,
    Referent,
    Sort,
    State,
    all_conditions,
    merge,
)

__all__ = [
    "Anchor",
    "Box",
    "Condition",
    "Disjunction",
    "Drs",
    "Equality",
    "Equivalence",
    "Force",
    "Implication",
    "Modal",
    "Negation",
    "Predicate",
    "Referent",
    "Sort",
    "State",
    "all_conditions",
]


class Drs(Box):
    """The outermost box of a text. `print` draws it, and so does Jupyter."""

    open_pronouns: frozenset[Referent] = frozenset()  # the referents of those with no antecedent

    def __str__(self) -> str:
        with bounded():
            return draw_boxes(Framer().frame(self, self.open_pronouns), terminal_width())

    def __repr__(self) -> str:
        return f"<Drs: {len(self.referents)} referents, {len(self.conditions)} conditions>"

    def _repr_html_(self) -> str:
        with bounded():
            return f"<style>{STYLE}</style>{mark_up_boxes(Framer().frame(self, self.open_pronouns))}"


def merged(meanings: Sequence[SentenceMeaning]) -> Drs:
    """The DRS of a text, from the meanings of its sentences."""
    drs = Drs(*merge(meaning.drs for meaning in meanings))
    drs.open_pronouns = frozenset().union(*map(open_pronouns, meanings))
    return drs
