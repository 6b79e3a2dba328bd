"""What was not done: who "avoided paying" did not pay, and who "has stopped smoking" does not smoke."""

from collections.abc import Iterator

from ccgpipe.semantics.drs.reference_time import THEN
from ccgpipe.semantics.drs.structure import NOW, Box, Modal, Negation, Predicate, Referent, Sort, Term

_OWN_ROLES = ("Agent", "Theme", "Time")


def with_denials(box: Box) -> Box:
    """A premise's resolved DRS, with the denials that its asserted verbs imply."""
    return Box(box.referents, (*box.conditions, *_denials(box)))


def _denials(box: Box) -> Iterator[Negation]:
    facts = [one for one in box.conditions if type(one) is Predicate and one.arguments]
    for modal in box.conditions:
        if type(modal) is not Modal or modal.anchor.keys.isdisjoint(("FORGOES", "STOPS")):
            continue
        said = {fact.name: fact for fact in facts if fact.arguments[0] is modal.holder and fact.anchor.form}
        tense = said.get("Time")
        # Who refused "at first" or "in May" may have done it since.
        if tense is None or any(name not in _OWN_ROLES and fact[2] is not modal.anchor for name, fact in said.items()):
            continue
        if "FORGOES" in modal.anchor.keys:
            orders = [fact for fact in facts if fact.name == "Before" and tense.arguments[1] in fact.arguments]
            for denial in modal.box.conditions:
                if type(denial) is Negation:
                    yield from _denied(denial.box, tense, orders)
        elif tense.arguments[1] != NOW and tense.anchor.tag in ("VBZ", "VBP"):  # the present perfect
            yield from _denied(modal.box, tense._replace(arguments=(tense.arguments[0], NOW)), [])


def _denied(deed: Box, tense: Predicate, orders: list[Predicate]) -> Iterator[Negation]:
    """The denial of a deed, at the time spoken of in this tense."""
    events = [referent for referent in deed.referents if referent.sort is Sort.EVENT]
    if len(events) != 1 or any(one[0] in ("Time", "During") for one in deed.conditions):
        return
    times = [Referent(Sort.TIME, tense.anchor) for _ in orders]
    when: list[Term] = [*times] or [NOW]
    tensed = [tense._replace(arguments=(events[0], when[0]))]
    for time, order in zip(times, orders, strict=True):
        tensed.append(order._replace(arguments=tuple(NOW if term == NOW else time for term in order.arguments)))
        tensed.append(Predicate(THEN, (time,), tense.anchor))
    yield Negation(Box((*deed.referents, *times), (*deed.conditions, *tensed)), tense.anchor)
