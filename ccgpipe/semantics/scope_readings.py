"""A sentence's scope readings."""

from collections.abc import Hashable

from ccgpipe.result import Parse
from ccgpipe.semantics.compose.nodes import Op
from ccgpipe.semantics.compose.scope import orders
from ccgpipe.semantics.discourse import Discourse, SentenceMeaning, bounded
from ccgpipe.semantics.drs.structure import Box, Implication, Predicate, Referent, boxes_of, free_referents, merge
from ccgpipe.semantics.lexicon.templates import Templates


def scope_readings(parse: Parse, templates: Templates | None = None) -> list[SentenceMeaning]:
    """The meaning of each reading of the sentence alone. The first is the usual one."""
    with bounded():
        first = Discourse(templates).add(parse)
        readings = {_shape(first.basic()): first}
        for order in orders(first.tree) if first.tree.root.op is not Op.FRAGMENTS else ():
            reading = Discourse(templates).add(parse, order)
            if _open_count(reading) <= _open_count(first) and not free_referents(reading.drs):  # no binder is lost
                readings.setdefault(_shape(reading.basic()), reading)
    return list(readings.values())


def _open_count(meaning: SentenceMeaning) -> int:
    return sum(mention.is_open for mention in meaning.mentions)


def _shape(box: Box) -> Hashable:
    """The box without the order of its parts, or of quantifiers of one kind."""
    conditions = set[Hashable]()
    for condition in box.conditions:
        while type(condition) is Implication and _is_one_implication(condition.consequent):
            inner = condition.consequent.conditions[0]
            assert type(inner) is Implication
            condition = Implication(merge([condition.antecedent, inner.antecedent]), inner.consequent)
        if type(condition) is Predicate:
            terms = (term.anchor.tokens if isinstance(term, Referent) else term for term in condition.arguments)
            conditions.add((condition.name, *terms))
        else:
            conditions.add((type(condition).__name__, *map(_shape, boxes_of(condition))))
    return frozenset(conditions)


def _is_one_implication(box: Box) -> bool:
    return not box.referents and [*map(type, box.conditions)] == [Implication]
