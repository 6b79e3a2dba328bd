"""The concepts of quantities, dates and times."""

import re
from fractions import Fraction
from itertools import pairwise

from ccgpipe.semantics.drs.structure import Anchor, Constant
from ccgpipe.semantics.drs.symbols import number_text
from ccgpipe.semantics.sbn.graph import TIME, Graph, Node, Quoted, synset
from ccgpipe.semantics.sbn.lexicon import lexicon

_QUANTITY, _DAY = "quantity.n.01", "day.n.03"
_PLAIN = re.compile(r"[a-z]+|[0-9]+(?:[.:/][0-9]+)?")
_BOUNDS = {"MORE_THAN": "MOR", "LESS_THAN": "LES", "AT_LEAST": "BOT", "AT_MOST": "TOP"}
_DATE_ROLES = {
    "Weekday": "DayOfWeek",
    "Day": "DayOfMonth",
    "Month": "MonthOfYear",
    "Year": "YearOfCentury",
    "Decade": "Decade",
    "Clock": "ClockTime",
}


def constant(value: Constant) -> str | Quoted:
    """A number or a word as a constant. A negative number is quoted, or it would be an index."""
    text = number_text(value) if isinstance(value, Fraction) else value
    return text if _PLAIN.fullmatch(text) else Quoted(text)


def add_quantity(graph: Graph, counted: Node, word: Anchor, value: Constant) -> None:
    """Say how many there are, within the bound that the numeral's words give."""
    if counted.target("Quantity") or counted.target("EQU") == constant(value):
        return
    if counted.concept == "time.n.01":
        counted.link("Quantity", constant(value))
        return
    quantity = graph.beside(counted, _QUANTITY, word)
    quantity.token -= 0.5
    counted.link("Quantity", quantity)
    if bound := next((operator for mark, operator in _BOUNDS.items() if mark in word.keys), ""):
        quantity.link(bound, graph.beside(quantity, _QUANTITY).link("EQU", constant(value)))
    else:
        quantity.link("APX" if "ABOUT" in word.keys else "EQU", constant(value))


def describe_time(graph: Graph, time: Node) -> None:
    """Spell out a date, a clock time, or a time such as "yesterday" or "last week"."""
    word, time.concept = time.anchor, TIME
    words = word.lemma.split()
    if word.parts:
        _add_parts(graph, time, [(_DATE_ROLES[name], value) for name, value in word.parts if name in _DATE_ROLES])
    elif shift := lexicon().find("day", word):
        _add_period(graph, time, _DAY, shift)
    elif len(words) == 2 and (shift := lexicon().find("period", *words)):
        _add_period(graph, time, synset(words[1], "n"), shift)
    elif word.lemma == "now":
        time.link("EQU", "now")
    else:
        time.concept = synset(word.base or words[-1], "n")


def _add_parts(graph: Graph, time: Node, parts: list[tuple[str, Constant]]) -> None:
    """A concept for each part, in the order of the words. The second stands for the date."""
    roles = [role for role, _ in parts]
    if roles[:2] == ["DayOfMonth", "MonthOfYear"] and lexicon().find("month", time.anchor.form.lower()[:3]):
        parts[:2] = parts[1::-1]
    nodes = [time if place == min(1, len(parts) - 1) else graph.beside(time, TIME) for place in range(len(parts))]
    for place, (node, (role, value)) in enumerate(zip(nodes, parts, strict=True)):
        node.link(role, constant(value)).token += place / 10
    for node, following in pairwise(nodes):
        node.link("EQU", following)


def _add_period(graph: Graph, time: Node, concept: str, shift: str) -> None:
    """A time within the period that contains now, or within the one that abuts it."""
    period = current = graph.beside(time, concept).link("TCT", "now")
    if shift != "current":
        period = graph.beside(time, concept)
        earlier, later = (period, current) if shift == "previous" else (current, period)
        earlier.link("TAB", later)
    time.link("TIN", period)
