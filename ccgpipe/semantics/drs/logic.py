"""From a resolved DRS to a basic one, which is first-order logic. Each step is a pass of its own."""

from ccgpipe.semantics.drs.structure import (
    NAMED,
    NOW,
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
    Term,
    all_conditions,
    boxes_of,
    map_boxes,
    map_terms,
    merge,
    terms_of,
)
from ccgpipe.semantics.drs.symbols import IN_STATE, IN_WORLD

_TIMES = ("Time", "During")
_CHANGEABLE = ("Degree", "Value")  # the grammar's other predicates hold in every world and at every time
_LIMITS = frozenset(["WHEN", "DATING", "sometimes", "often", "usually", "during", "until", "occasionally", "RARELY"])
SAME = "Same"  # identity in another world, where the morning star may not be the evening star


def basic(box: Box) -> Box:
    """The same meaning with no states or modal conditions, names as constants, and no needless referents."""
    solved = _Solver().solved(box)
    return _tidied(_with_worlds(_without_states(solved, _uses_of_states(solved)), None))


class _Solver:
    """Puts a name, or the term that a referent equals, in the referent's place."""

    def __init__(self) -> None:
        self.values: dict[Term, Term] = {}

    def value(self, term: Term) -> Term:
        while term in self.values:
            term = self.values[term]
        return term

    def solved(self, box: Box) -> Box:
        own, kept = set(box.referents), []
        names = [item for item in box.conditions if type(item) is Predicate and item.name == NAMED]
        for _, (referent, name), _ in (item for item in names if len(item.arguments) == 2):
            if referent in own and referent not in self.values:
                self.values[referent] = name
        for condition in box.conditions:
            if type(condition) is Equality:
                left, right = self.value(condition.left), self.value(condition.right)
                if left != right and (left in own or right in own):
                    self.values[left if left in own else right] = right if left in own else left
                    continue
            kept.append(condition)
        conditions = [map_boxes(map_terms(condition, self.value), self.solved) for condition in kept]
        referents = tuple(referent for referent in box.referents if referent not in self.values)
        return Box(referents, tuple(condition for condition in conditions if not _is_trivial(condition)))


def _is_trivial(condition: Condition) -> bool:
    is_own_name = type(condition) is Predicate and condition.name == NAMED and len(set(condition.arguments)) == 1
    return is_own_name or (type(condition) is Equality and condition.left == condition.right)


def _uses_of_states(box: Box) -> dict[Term, list[Condition]]:
    """The conditions that mention each state, however deep."""
    conditions = list(all_conditions(box))
    uses: dict[Term, list[Condition]] = {item.referent: [] for item in conditions if type(item) is State}
    for condition in conditions if uses else ():
        for term in uses.keys() & terms_of(condition):
            uses[term].append(condition)
    return uses


def _without_states(box: Box, mentions: dict[Term, list[Condition]]) -> Box:
    """What holds now is said plainly. A state at another time, or with a modifier, is an argument of its predicates."""
    conditions: list[Condition] = []
    plain = set()
    for condition in box.conditions:
        if type(condition) is not State:
            conditions.append(map_boxes(condition, lambda inner: _without_states(inner, mentions)))
            continue
        state, content = condition.referent, _without_states(condition.box, mentions)
        uses = [other for other in mentions[state] if other is not condition]
        times = [other for other in uses if type(other) is Predicate and other.name in _TIMES]
        is_now = all(NOW in terms_of(time) for time in times)
        is_dated = any(_is_date(other, state) for other in uses if other not in times)
        if is_now and not is_dated:
            conditions += content.conditions
        if is_now and len(uses) == len(times):
            plain.add(state)
        else:
            conditions += indexed(content, IN_STATE, state).conditions
    kept = (item for item in conditions if not (type(item) is Predicate and plain.intersection(item.arguments)))
    return Box(box.referents, tuple(kept))


def _is_date(condition: Condition, state: Term) -> bool:
    """Whether it limits the state to some times, so that the state may not hold now."""
    return type(condition) is Predicate and condition.arguments[0] is state and bool(condition.anchor.keys & _LIMITS)


def indexed(box: Box, suffix: str, *indices: Term) -> Box:
    """The box with a state, a world or both as further arguments of each predicate that may vary with them."""
    conditions = (
        _with_index(item, suffix, *indices)
        if type(item) is Predicate
        else map_boxes(item, lambda b: indexed(b, suffix, *indices))
        for item in box.conditions
    )
    return Box(box.referents, tuple(conditions))


def _with_index(predicate: Predicate, suffix: str, *indices: Term) -> Predicate:
    name = predicate.name
    if name[0].isupper() and not name.startswith(_CHANGEABLE):
        return predicate
    return Predicate(name + suffix, (*predicate.arguments, *indices), predicate.anchor)


def _with_worlds(box: Box, world: Term | None) -> Box:
    """Modal conditions become quantifiers over worlds, and the predicates under them take their world."""
    boxes = [Box(box.referents)]
    for condition in box.conditions:
        if type(condition) is Modal:
            boxes.append(_quantified(condition, world))
            continue
        if world is not None and type(condition) is Predicate:
            condition = _with_index(condition, IN_WORLD, world)
        elif world is not None and type(condition) is Equality and not _is_distinctness(condition):
            condition = Predicate(SAME + IN_WORLD, (condition.left, condition.right, world), condition.anchor)
        boxes.append(Box((), (map_boxes(condition, lambda inner: _with_worlds(inner, world)),)))
    return merge(boxes)


def _is_distinctness(equality: Equality) -> bool:
    return not equality.anchor.keys & {"be"}


def _quantified(modal: Modal, outer: Term | None) -> Box:
    force, base, holder, box, anchor = modal
    if force is Force.AT:
        return _with_worlds(box, holder)
    world = Referent(Sort.WORLD, anchor)
    access = Predicate(base, (world,) if holder is None else (holder, world), anchor)
    if outer is not None and holder is None:
        access = Predicate(base + IN_WORLD, (world, outer), anchor)
    content = _with_worlds(box, world)
    if force is Force.SOME:
        return merge([Box((world,), (access,)), content])
    if force is Force.ALL:
        return Box((), (Implication(Box((world,), (access,)), content, anchor),))
    return Box((), (Implication(Box((world,)), Box((), (Equivalence(Box((), (access,)), content, anchor),)), anchor),))


def _tidied(box: Box) -> Box:
    """Drop repeated conditions, referents that nothing mentions, and double negations."""
    used = {term for condition in all_conditions(box) for term in terms_of(condition)}

    def tidy(inner: Box) -> Box:
        parts, seen = [Box(tuple(referent for referent in inner.referents if referent in used))], set()
        for condition in inner.conditions:
            if type(condition) is Predicate and (condition[:2] in seen or seen.add(condition[:2])):  # type: ignore[func-returns-value]
                continue
            parts.append(_simplified(map_boxes(condition, tidy)))
        return merge(parts)

    return tidy(box)


def _simplified(condition: Condition) -> Box:
    boxes = boxes_of(condition)
    if type(condition) is Negation and not boxes[0].referents and [*map(type, boxes[0].conditions)] == [Negation]:
        return boxes_of(boxes[0].conditions[0])[0]
    if type(condition) is Implication and (boxes[0] == Box() or boxes[1] == Box()):
        return boxes[1]
    return Box() if type(condition) is Disjunction and Box() in boxes else Box((), (condition,))
