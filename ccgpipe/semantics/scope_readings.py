"""A sentence's scope readings."""

from collections.abc import Hashable

from ccgpipe.result import Parse
from ccgpipe.semantics.compose.fold import Fold
from ccgpipe.semantics.compose.rebracket import rebracket
from ccgpipe.semantics.compose.scope import impose, orders
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.discourse import SentenceMeaning, bounded
from ccgpipe.semantics.drs.entities import Memory
from ccgpipe.semantics.drs.resolution import resolve
from ccgpipe.semantics.drs.structure import Box, Implication, Predicate, Referent, boxes_of, free_referents, merge
from ccgpipe.semantics.lexicon.templates import Templates, load_templates


def scope_readings(parse: Parse, templates: Templates | None = None) -> list[SentenceMeaning]:
    """The meaning of each reading of the sentence alone. The first has the order of the words."""
    templates = templates or load_templates()
    readings: dict[Hashable, SentenceMeaning] = {}
    open_counts: list[int] = []
    with bounded():
        first = rebracket(Tree(parse, 0, templates))
        for order in [(), *orders(first)]:
            fold = Fold(impose(rebracket(Tree(parse, 0, templates)), order))
            resolved = resolve(fold.box(), Memory(), fold.builder.subjects)
            unbound = sum(mention.is_open for mention in resolved.mentions)
            open_counts.append(unbound)
            if unbound <= open_counts[0] and not free_referents(resolved.box):  # no pronoun has lost its binder
                reading = SentenceMeaning(parse, 0, *resolved, fold.tree)
                readings.setdefault(_shape(reading.basic()), reading)
    return list(readings.values())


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
