"""A DRS as boxes of text, which `box_drawing` lays out for a terminal and `box_markup` for a browser."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ccgpipe.formats.shared.escaping import printable
from ccgpipe.formats.shared.layout import shorten
from ccgpipe.semantics.drs.structure import (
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
    State,
    Term,
    boxes_of,
)
from ccgpipe.semantics.drs.symbols import number_text

MERGE = "⊕"
_CONNECTIVES: dict[type, str] = {Implication: "⇒", Equivalence: "⇔", Disjunction: "∨"}
_FORCES = {Force.SOME: "◇ {}", Force.ALL: "□ {}", Force.EXACTLY: "{} ="}


class Line(NamedTuple):
    """An atomic condition. An anaphor's has a note of its words."""

    text: str
    note: str = ""
    is_open: bool = False


class Frame(NamedTuple):
    """A box. A state's has no place for referents."""

    referents: list[str] | None
    rows: list["Line | Row"]


Row = list[tuple[str, Frame]]  # a complex condition: its boxes, each after its operator, if it has one


class Framer:
    """Turns a document's boxes into frames. A referent keeps its name for as long as anything can refer to it."""

    def __init__(self) -> None:
        self._names = WeakKeyDictionary[Referent, str]()
        self._counts: dict[str, int] = {}

    def frame(self, box: Box, open_pronouns: Collection[Referent] = ()) -> Frame:
        referents = [self._term(referent) for referent in box.referents]
        unresolved = (referent for referent in box.referents if referent in open_pronouns)
        rows: list[Line | Row] = [Line(f"{self._term(it)} = ?", shorten(it.anchor.form), True) for it in unresolved]
        rows += [self._row(condition, open_pronouns) for condition in box.conditions]
        return Frame(referents, rows)

    def _row(self, condition: Condition, open_pronouns: Collection[Referent]) -> Line | Row:
        if type(condition) is Predicate:
            arguments = ", ".join(map(self._term, condition.arguments))
            return Line(printable(condition.name) + (arguments and f"({arguments})"))
        if type(condition) is Equality:
            return Line(f"{self._term(condition.left)} = {self._term(condition.right)}", _note(condition))
        operators = self._operators(condition)
        frames = [self.frame(box, open_pronouns) for box in boxes_of(condition)]
        if type(condition) is State and not frames[0].referents:
            frames = [frames[0]._replace(referents=None)]
        return list(zip(operators, frames, strict=True))

    def _operators(self, condition: Condition) -> list[str]:
        if type(condition) is Negation:
            return ["¬"]
        if type(condition) is State:
            return [f"{self._term(condition.referent)}:"]
        if type(condition) is not Modal:
            return ["", *[_CONNECTIVES[type(condition)]] * (len(boxes_of(condition)) - 1)]
        if condition.holder is None:
            return [_FORCES[condition.force].format(shorten(condition.base))]
        holder = self._term(condition.holder)
        worlds = f"{shorten(condition.base)}({holder})"
        return [f"{holder}:" if condition.force is Force.AT else _FORCES[condition.force].format(worlds)]

    def _term(self, term: Term) -> str:
        if not isinstance(term, Referent):
            return number_text(term) if isinstance(term, Fraction) else printable(term)
        if term not in self._names:
            count = self._counts[term.sort] = self._counts.get(term.sort, 0) + 1
            self._names[term] = f"{term.sort.value}{count}"
        return self._names[term]


def _note(equality: Equality) -> str:
    """The words of an anaphor and of its antecedent, which may be many boxes away."""
    anaphor, antecedent, anchor = equality
    if not isinstance(anaphor, Referent) or anaphor.anchor != anchor:
        return ""
    forms = [anchor.form]
    if isinstance(antecedent, Referent) and antecedent.anchor.tag not in ("CC", ","):  # a group has no word of its own
        forms.append(antecedent.anchor.form)
    return " → ".join(shorten(form) for form in dict.fromkeys(forms) if form)
