"""Reference time: "I did not turn off the stove" denies an event at the time spoken of, and not ever (Partee 1973)."""

from collections.abc import Sequence
from typing import Any

from ccgpipe.semantics.drs.structure import NOW, Predicate, Referent, Sort, Term

THEN = "Then"  # true of the time spoken of
_TENSES = ("Time", "During")
_PERIODS = frozenset(["TIME", "DATE", "PERIOD"])


def reference_times(items: Sequence[Any]) -> tuple[Predicate, ...]:
    """What limits the undated simple pasts and futures among some denied referents and conditions."""
    predicates = [item for item in items if item.__class__ is Predicate]
    orders = [item for item in predicates if item.name == "Before" and item.anchor.tag in ("VBD", "MD")]
    if not orders:
        return ()
    dated = {item.arguments[0] for item in predicates if is_dating(item)}
    undated = {item.arguments[1] for item in predicates if item.name in _TENSES and item.arguments[0] not in dated}
    return tuple(
        Predicate(THEN, (time,), anchor)
        for _, times, anchor in orders
        for time in times
        if time != NOW and time in undated and "EVER" not in anchor.keys
    )


def is_dating(predicate: Predicate) -> bool:
    """Whether it says when its first argument happens, more narrowly than a tense does."""
    if predicate.name in (*_TENSES, "Before", "Agent", "Theme", THEN) or not predicate.arguments:
        return False
    return "DATES" in predicate.anchor.keys or any(map(_is_time, predicate.arguments[1:]))


def _is_time(term: Term) -> bool:
    return isinstance(term, Referent) and (term.sort is Sort.TIME or not term.anchor.keys.isdisjoint(_PERIODS))
