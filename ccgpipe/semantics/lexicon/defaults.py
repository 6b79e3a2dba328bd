"""The default meaning of any category, written as a lambda term from its co-indexation.

A word describes one thing: its event, its noun's referent, or whatever it modifies. Each argument is related to that
thing, and what an argument lacks is filled by the entity that shares its index.
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from ccgpipe.ccg.category import FORWARD, Category
from ccgpipe.ccg.signature import Signature, argument_node
from ccgpipe.semantics.lexicon.types import CONNECTIVE, is_verb_phrase, type_of

OPTIONS = ("silent", "veridical", "factive", "upward", "downward", "raising", "passive", "ongoing")
SILENT, VERIDICAL, FACTIVE, UPWARD, DOWNWARD, RAISING, PASSIVE, ONGOING = OPTIONS
_VERBS = (None, "dcl", "b", "ng", "pt", "pss", "q")
_UNASSERTED = ("to", "b", "for", "poss", "qem", "q", "wq")  # clauses that describe no fact
_FINITE = ("dcl", "em")
_EXPLETIVES = ("expl", "thr")


class _Argument(NamedTuple):
    category: Category
    node: int
    name: str
    slash: str


@lru_cache(maxsize=1 << 14)
def default_term(signature: Signature, options: frozenset[str] = frozenset()) -> str:
    """The text of a co-indexed category's default term."""
    return _Writer(signature, options).term()


def closing_term(signature: Signature) -> str:
    """The term from a constituent to a formula: whatever it lacks is existentially closed."""
    writer = _Writer(signature, frozenset())
    filled = writer.fill(_Argument(signature.category, 0, "X", ""))
    target = signature.category.target.name
    body = {"S": "{}(Any)", "NP": "{}(Any,Any)", "N": "exists x.{}(x)", "PP": "{}(\\P.exists x.P(x))"}
    return f"\\X.{writer.close(body.get(target, 'True').format(filled))}"


class _Writer:
    def __init__(self, signature: Signature, options: frozenset[str]) -> None:
        self.category, self.indices, self.options = signature.category, signature.variables, options
        self.numbers = count(1)
        self.entities: dict[int, str] = {}  # by co-index
        self.unfilled: list[str] = []
        self.controllers: set[str] = set()
        self.arguments: list[_Argument] = []
        self.host = ""  # the argument that a modifier modifies

    def fresh(self, letter: str) -> str:
        return f"{letter}{next(self.numbers)}"

    def term(self) -> str:
        taken, passed, subject = [], [], ""
        for node, part in enumerate(self.category.spine()):
            at = argument_node(part, node)
            name = self.fresh("x" if is_verb_phrase(part) else "X")
            taken.append(name)
            if is_verb_phrase(part):
                self.entities[self.indices[at]] = name
                subject = name if part.argument.feature not in _EXPLETIVES else ""
            if self.host:
                passed.append(name)
            elif part.is_modifier:
                self.host = name
            elif not is_verb_phrase(part):
                self.arguments.append(_Argument(part.argument, at, name, part.slash))
        host = self.host and self.host + "".join(f"({name})" for name in passed)
        return "".join(f"\\{name}." for name in taken) + self.body(host, subject)

    def body(self, host: str, subject: str) -> str:
        """The meaning of the category's target. `z` is the thing described."""
        target = self.category.target
        if type_of(target) == CONNECTIVE:
            return host or "\\p q.(p & q)"
        if target.name != "S":
            self.entities[self.indices[self.category.arity]] = "z"
        phrases = [other for other in self.arguments if self.is_entity(other)]
        phrases.sort(key=lambda other: other.slash == FORWARD)  # scope follows the order of the words
        names = [self.fresh("y") for _ in phrases]
        for phrase, name in zip(phrases, names, strict=True):
            self.entities.setdefault(self.indices[phrase.node], name)
        others = [other for other in self.arguments if other not in phrases]
        wide = [other for other in others if other.category.target.name == "PP" and target.name in ("S", "PP")]
        filled = {other: self.fill(other) for other in others}
        clause = next((other for other in others if other.category.target.name == "S"), None)
        is_adjective = target.feature == "adj" and bool(subject) and not host
        is_event = target.name == "S" and not host and (target.feature in _VERBS or (is_adjective and bool(clause)))
        thing = "z" if target.name != "S" else subject if is_adjective and not clause else "e"
        roles = self.roles(subject, phrases, names) if is_event else []
        related = [] if is_event else self.relations(thing, names)
        properties = {other: self.fresh("P") for other in wide}
        # A complementiser or question word has no event of its own.
        passes_on = clause if target.name == "S" and not host and target.feature not in (*_VERBS, "adj") else None
        conditions = [
            f"{properties[other]}({thing})"
            if other in wide
            else self.condition(other, filled[other], thing, bool(related))
            for other in others
            if other is not passes_on
        ]
        is_named = related or any("WORD" in other for other in conditions)
        own = [] if is_named or SILENT in self.options else [f"WORD({thing})"]
        # F comes before a complement, which may take the tense that F gives.
        modified = ["F(e)"] if thing == "e" else []
        said = "(" + " & ".join([*own, *roles, *related, *modified, *conditions] or ["True"]) + ")"

        def scoped(formula: str) -> str:
            for other in reversed(wide):
                formula = f"{filled[other]}(\\{properties[other]}.{formula})"
            formula = self.close(formula)
            for phrase, name in reversed(list(zip(phrases, names, strict=True))):
                is_noun = phrase.category.name == "N"
                noun, quantifier = f"exists {name}.({phrase.name}({name}) & {formula})", f"{phrase.name}(Any,"
                formula = noun if is_noun else f"{quantifier}\\{name}.{formula})"
            return formula

        if target.name == "N":
            return f"\\z.({host}(z) & {scoped(said)})" if host else f"\\z.{scoped(said)}"
        if target.name == "NP":
            restriction = f"\\z.({scoped(said)} & R(z))"
            return f"\\R.{host}({restriction})" if host else f"\\R P.An({restriction},P)"
        if target.name == "PP":
            return "\\K." + scoped(f"{host}(\\P.K(\\z.({said} & P(z))))" if host else f"K(\\z.{said})")
        if host := filled[passes_on] if passes_on else host:
            return "\\F." + scoped(f"{host}(\\e.{said})")
        return "\\F." + scoped(f"exists e.{said}" if thing == "e" else f"Holds({thing},{said},F)")

    def is_entity(self, argument: _Argument) -> bool:
        """A noun phrase, or a noun other than the one that the word itself describes."""
        describes_noun = not self.host and self.category.target.name in ("N", "NP")
        return argument.category.name == "NP" or (argument.category.name == "N" and not describes_noun)

    def roles(self, subject: str, phrases: list[_Argument], names: list[str]) -> list[str]:
        if not any(map(is_verb_phrase, self.category.spine())) and names:  # an inverted subject
            subject, names, phrases = names[0], names[1:], phrases[1:]
        objects = [
            name for name, other in zip(names, phrases, strict=True) if other.category.feature not in _EXPLETIVES
        ]
        roles = []
        if self.category.target.feature in ("pss", "adj") or PASSIVE in self.options:
            objects = [subject, *objects] if subject else objects
        elif subject:
            roles.append(("Agent", subject))
        roles += [("Theme" if name == objects[-1] else "Recipient", name) for name in objects]
        raised = self.controllers if RAISING in self.options else ()
        return [f"{role}(e,{name})" for role, name in roles if name not in raised]

    def relations(self, thing: str, names: list[str]) -> list[str]:
        """The thing's relations to the word's objects. One that is the subject of another argument is left to that."""
        relation = "Related" if SILENT in self.options else "WORD"
        return [f"{relation}({thing},{name})" for name in names if name not in self.controllers]

    def condition(self, argument: _Argument, filled: str, thing: str, is_named: bool) -> str:
        target = argument.category.target
        if target.name == "N":
            return f"{filled}({thing})"
        if target.name == "PP":
            return f"{filled}(\\P.P({thing}))"
        if target.name == "NP":
            return f"{filled}(Any,Any)" if argument.category.is_modifier else f"{filled}(Any,\\y.Related({thing},y))"
        if target.name != "S":
            return "True"
        if self.host or self.category.target.name in ("PP", "NP"):
            return self.adjunct(target, filled, thing, is_named)
        if FACTIVE in self.options:
            return f"Opaque({thing},{filled}(Any)) & Given({filled}(Any))"
        if VERIDICAL in self.options and target.feature in _FINITE:
            return f"Implies({thing},{filled}(Any)) & {filled}(Any)"
        if VERIDICAL in self.options:
            aspect = "Ongoing(e0) & " if ONGOING in self.options else ""
            return f"Link(\\F1.{filled}(\\e0.({aspect}SameTense(e0,{thing}) & F1(e0))),\\e0.Content({thing},e0))"
        clauses = sum(other.category.target.name == "S" for other in self.arguments)
        if UPWARD in self.options or DOWNWARD in self.options or clauses > 1:
            return f"Implies({thing},{'-' * (DOWNWARD in self.options)}{filled}(Any))"
        return f"Opaque({thing},{filled}(Any))"

    def adjunct(self, target: Category, filled: str, thing: str, is_named: bool) -> str:
        """A clause that modifies the thing. A spoken word asserts it only if its entry says so."""
        is_silent = SILENT in self.options
        is_fact = target.feature not in _UNASSERTED and is_silent
        if is_fact and thing in self.controllers:  # a relative clause
            return f"{filled}(Any)"
        relation = "WORD" if not is_silent and not is_named else "Purpose" if target.feature == "to" else "Related"
        if FACTIVE in self.options:
            return f"Background({filled},\\e0.{relation}({thing},e0))"
        if is_fact or VERIDICAL in self.options:
            return f"Link({filled},\\e0.{relation}({thing},e0))"
        content = "Implies" if relation == "Purpose" or UPWARD in self.options else "Opaque"
        return f"exists p.({relation}({thing},p) & {content}(p,{filled}(Any)))"

    def fill(self, argument: _Argument) -> str:
        """The argument, applied to all that it lacks."""
        term = argument.name
        for depth, part in enumerate(argument.category.spine()):
            at = argument_node(part, argument.node + depth)
            if part.argument.name != "NP":
                shared = (other for other in self.arguments if self.indices[other.node] == self.indices[at])
                given = next((other for other in shared if type_of(other.category) == type_of(part.argument)), None)
                term += f"({given.name if given and given is not argument else self.vacuous(part.argument)})"
                continue
            if self.indices[at] not in self.entities:
                self.unfilled.append(self.entities.setdefault(self.indices[at], self.fresh("y")))
            entity = self.entities[self.indices[at]]
            self.controllers.add(entity)
            term += f"({entity})" if is_verb_phrase(part) else f"(\\R P.(R({entity}) & P({entity})))"
        return term

    def close(self, formula: str) -> str:
        return "".join(f"exists {name}." for name in self.unfilled) + formula

    def vacuous(self, category: Category) -> str:
        """A meaning that says nothing."""
        if category.is_modifier:
            return "\\X.X"
        if not category.is_atom:
            return f"\\X.{self.vacuous(category.result)}"
        atoms = {"N": "Any", "NP": "\\R P.An(R,P)", "S": "\\F.exists e.F(e)", "PP": "\\K.K(Any)"}
        return atoms.get(category.name, "\\p q.(p & q)")
