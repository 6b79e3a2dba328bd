"""Basic DRSs in SMT-LIB. Counts, measures, degrees and dates become arithmetic; all else is uninterpreted."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Disjunction,
    Equality,
    Equivalence,
    Implication,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    all_conditions,
    terms_of,
)
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import plain
from ccgpipe.semantics.inference.times import PARTS, PRECEDES, part_number

OPPOSITE, ALIKE, RATIO, UNIT = "OppositeScales", "SameScale", "Ratio", "Unit"
_ORDERS = {"Greater": ">", "NotLess": ">="}
_COUNTS = {"MoreThan": ">", "AtLeast": ">="}
_NUMERIC = {"Degree": (2,), "Value": (1,), "Difference": (0, 1, 2)}
_NUMERIC |= dict.fromkeys(["Amount", *_ORDERS, OPPOSITE, ALIKE, RATIO], (0, 1))


def is_unit(predicate: Predicate) -> bool:
    """Whether it says what a measure is in, as `foot(d)` does."""
    name, arguments, anchor = plain(predicate)
    return len(arguments) == 1 and "MEASURE" in anchor.keys and name == anchor.base


class Script:
    """Translates the boxes of one problem. Symbols are numbered, so no word reaches the prover."""

    def __init__(self) -> None:
        self.declarations = ["(declare-sort U 0)"]
        self._symbols: dict[Hashable, str] = {}
        self._bound: dict[Term, str] = {}
        self._variables = 0
        self._things: set[Term] = set()  # any other degree is a bare number
        self._units: dict[Term, str] = {}
        self._scales: dict[Term, str] = {}

    def survey(self, box: Box) -> None:
        """Note which of a box's degrees have units and scales. Call it for every box before any `formula`."""
        amounts = []
        for condition in all_conditions(box):
            places: Sequence[int] = ()
            if type(condition) is Predicate:
                name, arguments, _ = plain(condition)
                places = _NUMERIC.get(name, ())
                if is_unit(condition):
                    self._units[arguments[0]], places = name, (0,)
                elif name == "Degree" and len(arguments) == 3:
                    self._scales[arguments[2]] = str(arguments[1])
                elif name == "Amount" and len(arguments) == 2 and isinstance(arguments[1], Referent):
                    amounts.append(arguments)
            self._things.update(term for place, term in enumerate(terms_of(condition)) if place not in places)
        self._units |= {amount: self._units[measure] for measure, amount in amounts if measure in self._units}

    def formula(self, box: Box) -> str:
        return self._quantified("exists", box, None)

    def _quantified(self, quantifier: str, box: Box, consequent: Box | None) -> str:
        outer, declared = dict(self._bound), []
        for referent in box.referents:
            self._variables += 1
            self._bound[referent] = name = f"v{self._variables}"
            declared.append(f"({name} {'Real' if self._is_number(referent) else 'U'})")
        body = _joined("and", [self._condition(condition) for condition in box.conditions])
        if consequent is not None:
            body = f"(=> {body} {self.formula(consequent)})"
        self._bound = outer
        return f"({quantifier} ({' '.join(declared)}) {body})" if declared else body

    def _condition(self, condition: Condition) -> str:
        if type(condition) is Predicate:
            return self._arithmetic(condition) or self._applied(condition.name, condition.arguments, "Bool")
        if type(condition) is Equality:
            return f"(= {self._term(condition.left)} {self._term(condition.right)})"
        if type(condition) is Negation:
            return f"(not {self.formula(condition.box)})"
        if type(condition) is Disjunction:
            return _joined("or", [self.formula(box) for box in condition.boxes])
        if type(condition) is Equivalence:
            return f"(= {self.formula(condition.left)} {self.formula(condition.right)})"
        assert type(condition) is Implication, "the DRS is not basic"
        return self._quantified("forall", condition.antecedent, condition.consequent)

    def _arithmetic(self, predicate: Predicate) -> str | None:
        """What one of the grammar's predicates says of numbers."""
        name, arguments, anchor = plain(predicate)
        indices = predicate.arguments[len(arguments) :]
        if is_unit(predicate) and self._is_number(arguments[0]):
            return "true"
        if name == PRECEDES:
            return self._precedes(*arguments)
        if name == "Degree" and len(arguments) == 3:
            entity, scale, degree = arguments
            is_measure = degree in self._units
            value = self._on_scale(degree, str(scale)) if is_measure else self._value(degree)
            return f"(= {self._applied(('Degree', scale, predicate.name), [entity, *indices], 'Real')} {value})"
        if name == "Value" and len(arguments) == 2:
            return f"(= {self._applied(predicate.name, [arguments[0], *indices], 'Real')} {self._value(arguments[1])})"
        if name == "Difference" and len(arguments) == 3:
            return "(= (- {} {}) {})".format(*map(self._value, arguments))
        if name == UNIT:
            return f"(= {self._unit(str(arguments[0]))} {self._number(arguments[1], str(arguments[2]))})"
        if name == OPPOSITE:
            return f"(= {self._value(arguments[0])} (- {self._value(arguments[1])}))"
        if name == RATIO:  # "twice as old" is older too, whatever the scale's zero
            one, other, factor = map(self._value, arguments)
            return f"(and (= {one} (* {factor} {other})) (or (= {factor} 1.0) (> {one} {other})))"
        if name == ALIKE:
            return f"(= {self._value(arguments[0])} {self._value(arguments[1])})"
        if len(arguments) != 2:
            return None
        first, second = arguments
        if name in _ORDERS:
            return f"({_ORDERS[name]} {self._against(first, second)} {self._against(second, first)})"
        if name in _COUNTS:
            return f"({_COUNTS[name]} {self._size(first)} {self._size(second)})"
        is_count = "WHOLE" in anchor.keys and anchor.keys & {"TOTAL", "COUNTS"} and anchor.number
        if name == "Amount" and is_count and first not in self._units and not self._is_number(first):
            return f"(= {self._size(first)} {self._value(second)})"
        if name == "Amount":
            return f"(= {self._value(first)} {self._against(second, first)})"
        if name == "Decade" and isinstance(second, Fraction):
            return f"(<= {int(second)} {self._part('Year', first)} {int(second) + 9})"
        if name in PARTS and (number := part_number(name, second)) is not None:
            return f"(= {self._part(name, first)} {number})"
        return None

    def _precedes(self, first: Term, second: Term, *parts: Term) -> str:
        """The order of two times, by the first of these parts in which they differ."""
        formula = "false"
        for part in reversed(parts):
            one, other = self._part(part, first), self._part(part, second)
            formula = f"(or (< {one} {other}) (and (= {one} {other}) {formula}))"
        return formula

    def _part(self, part: Term, time: Term) -> str:
        return self._applied(("part", part), [time], "Int")

    def _size(self, term: Term) -> str:
        return _numeral(term) if isinstance(term, Fraction) else f"(to_real {self._applied(('size',), [term], 'Int')})"

    def _against(self, term: Term, other: Term) -> str:
        """A term's value for comparing with another's: in its unit, or on its scale."""
        if isinstance(term, Fraction) and other in self._units:
            return self._number(term, self._units[other])
        is_measure = term in self._units or isinstance(term, Fraction)
        if is_measure and other in self._scales and other not in self._units:
            return self._on_scale(term, self._scales[other])
        return self._value(term)

    def _on_scale(self, measure: Term, scale: str) -> str:
        """A measure as a degree. Fewer feet are shorter, and of an unlisted scale nothing is known."""
        value, sign = self._value(measure), standard_facts().signs.get(scale)
        if sign is None:
            return f"({self._symbol(('on', scale), '(Real) Real')} {value})"
        return value if sign > 0 else f"(- {value})"

    def _number(self, number: Term, unit: str) -> str:
        return f"(* {self._value(number)} {self._unit(unit)})"

    def _unit(self, unit: str) -> str:
        is_new = ("unit", unit) not in self._symbols
        name = self._symbol(("unit", unit), "() Real")
        self.declarations += [f"(assert (> {name} 0.0))"] * is_new
        return name

    def _is_number(self, term: Term) -> bool:
        return isinstance(term, Referent) and term.sort is Sort.DEGREE and term not in self._things

    def _value(self, term: Term) -> str:
        if isinstance(term, Fraction):
            return _numeral(term)
        if self._is_number(term):
            return self._bound.get(term) or self._symbol(term, "() Real")
        return self._applied(("value",), [term], "Real")

    def _term(self, term: Term) -> str:
        return self._bound.get(term) or self._symbol(term, "() U")

    def _applied(self, key: Hashable, arguments: Sequence[Term], sort: str) -> str:
        symbol = self._symbol((key, len(arguments)), f"({'U ' * len(arguments)}) {sort}")
        return f"({symbol} {' '.join(map(self._term, arguments))})" if arguments else symbol

    def _symbol(self, key: Hashable, signature: str) -> str:
        if key not in self._symbols:
            self._symbols[key] = f"f{len(self._symbols)}"
            self.declarations.append(f"(declare-fun {self._symbols[key]} {signature})")
        return self._symbols[key]


def _joined(connective: str, parts: Sequence[str]) -> str:
    if len(parts) < 2:
        return parts[0] if parts else str(connective == "and").lower()
    return f"({connective} {' '.join(parts)})"


def _numeral(number: Fraction) -> str:
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return f"(- {size})" if number < 0 else size
