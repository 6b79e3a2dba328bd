"""One formula for a whole text."""

from collections.abc import Sequence

from ccgpipe.semantics.discourse import SentenceMeaning, bounded
from ccgpipe.semantics.drs.formulas import Notation
from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.structure import NAMED, Box, Predicate, Referent, Term, free_referents, merge


def whole_formula(meanings: Sequence[SentenceMeaning], notation: Notation | None = None) -> str:
    """The translation of the merge of the sentences' boxes.

    A referent is bound around little more than the sentences that mention it, so a long text's formula is shallow.
    """
    notation = notation or Notation()
    with bounded():
        boxes = _basic_boxes([meaning.drs for meaning in meanings]) or [Box()]
        spans: dict[Referent, tuple[int, int]] = {}
        for place, box in enumerate(boxes):
            for referent in free_referents(box):
                spans[referent] = spans.get(referent, (place,))[0], place

        def conjoined(start: int, end: int, unbound: list[Referent]) -> str:
            if end - start == 1:
                return notation.formula(merge([Box(tuple(unbound)), boxes[start]]))
            middle = (start + end + 1) // 2
            shared = [notation.term(it) for it in unbound if spans[it][0] < middle <= spans[it][1]]
            left = conjoined(start, middle, [it for it in unbound if spans[it][1] < middle])
            right = conjoined(middle, end, [it for it in unbound if spans[it][0] >= middle])
            body = notation.joined(notation.conjunction, [left, right])
            return notation.quantified(notation.existential, shared, body) if shared else body

        return conjoined(0, len(boxes), list(spans))


def _basic_boxes(boxes: Sequence[Box]) -> list[Box]:
    """A basic DRS for each box. A referent that several of them mention is free in each, unless it has a name."""
    names: dict[Term, Predicate] = {}
    for box in boxes:
        for condition in box.conditions:
            if type(condition) is Predicate and condition.name == NAMED and condition.arguments[0] in box.referents:
                names.setdefault(condition.arguments[0], condition)
    earlier = list(map(free_referents, boxes))
    shared = {referent for referents in earlier for referent in referents if referent not in names}
    basics = []
    for box, referents in zip(boxes, earlier, strict=True):
        named = [Box((referent,), (names[referent],)) for referent in referents if referent in names]
        own = Box(tuple(referent for referent in box.referents if referent not in shared), box.conditions)
        basics.append(basic(merge([*named, own])))
    return basics
