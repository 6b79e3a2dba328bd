"""The default meaning of any category, written as a lambda term from its co-indexation.

A word describes one thing: its event, its noun's referent, or whatever it modifies. Each argument is related to that
thing, and what an argument lacks is filled by the entity that shares its index.
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from ccgpipe.ccg.category import FORWARD, Category
from ccgpipe.ccg.signature import Signature, argument_node
from ccgpipe.semantics.types import CONNECTIVE, is_verb_phrase, type_of

SILENT, VERIDICAL, RAISING, PASSIVE = OPTIONS = ("silent", "veridical", "raising", "passive")
_VERBS = (None, "dcl", "b", "ng", "pt", "pss", "q")
_UNASSERTED = ("to", "b", "for", "poss", "qem", "q", "wq")  # clauses that describe no fact
_EXPLETIVES = ("expl", "thr")


class _Argument(NamedTuple):
    category: Category
    node: int
    name: str
    slash: str


@lru_cache(maxsize=1 << 14)
def default_term(signature: Signature, options: frozenset[str] = frozenset()) -> str:
    return _Writer(signature, options).term()


def closing_term(signature: Signature) -> str:
    """From a constituent to a formula: whatever it lacks is existentially closed."""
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
        phrases = [each for each in self.arguments if self.is_entity(each)]
        phrases.sort(key=lambda each: each.slash == FORWARD)  # scope follows the order of the words
        names = [self.fresh("y") for _ in phrases]
        for phrase, name in zip(phrases, names, strict=True):
            self.entities.setdefault(self.indices[phrase.node], name)
        others = [each for each in self.arguments if each not in phrases]
        wide = [each for each in others if each.category.target.name == "PP" and target.name in ("S", "PP")]
        filled = {each: self.fill(each) for each in others}
        is_event = target.name == "S" and not host and target.feature in _VERBS
        thing = "z" if target.name != "S" else subject if target.feature == "adj" and subject and not host else "e"
        roles = self.roles(subject, phrases, names) if is_event else []
        related = [] if is_event else self.relations(thing, names)
        properties = {each: self.fresh("P") for each in wide}
        clause = next((each for each in others if each.category.target.name == "S"), None)
        # A complementiser or question word has no event of its own.
        passes_on = clause if target.name == "S" and not host and target.feature not in (*_VERBS, "adj") else None
        conditions = [
            f"{properties[each]}({thing})" if each in wide else self.condition(each, filled[each], thing, bool(related))
            for each in others
            if each is not passes_on
        ]
        is_named = related or any("WORD" in each for each in conditions)
        own = [] if is_named or SILENT in self.options else [f"WORD({thing})"]
        said = "(" + " & ".join([*own, *roles, *related, *conditions] or ["True"]) + ")"

        def scoped(formula: str) -> str:
            for each in reversed(wide):
                formula = f"{filled[each]}(\\{properties[each]}.{formula})"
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
            return "\\F." + scoped(f"{host}(\\e.({said} & F(e)))")
        return "\\F." + scoped(f"exists e.({said} & F(e))" if thing == "e" else f"({said} & F({thing}))")

    def is_entity(self, argument: _Argument) -> bool:
        """A noun phrase, or a noun other than the one that the word itself describes."""
        describes_noun = not self.host and self.category.target.name in ("N", "NP")
        return argument.category.name == "NP" or (argument.category.name == "N" and not describes_noun)

    def roles(self, subject: str, phrases: list[_Argument], names: list[str]) -> list[str]:
        if not any(map(is_verb_phrase, self.category.spine())) and names:  # an inverted subject
            subject, names, phrases = names[0], names[1:], phrases[1:]
        objects = [name for name, each in zip(names, phrases, strict=True) if each.category.feature not in _EXPLETIVES]
        roles = []
        if self.category.target.feature == "pss" or PASSIVE in self.options:
            objects = [subject, *objects] if subject else objects
        elif subject:
            roles.append(("Agent", subject))
        roles += [("Theme" if name == objects[-1] else "Recipient", name) for name in objects]
        raised = self.controllers if RAISING in self.options else ()
        return [f"{role}(e,{name})" for role, name in roles if name not in raised]

    def relations(self, thing: str, names: list[str]) -> list[str]:
        """As a preposition relates its object. An object that is the subject of another argument is left to that."""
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
        is_adjunct = bool(self.host) or self.category.target.name in ("PP", "NP")
        if not is_adjunct:
            relation, is_fact = "Content", VERIDICAL in self.options
        else:
            is_fact = target.feature not in _UNASSERTED or VERIDICAL in self.options
            is_relative = thing in self.controllers and (SILENT in self.options or not self.host)
            if is_fact and is_relative:
                return f"{filled}(Any)"
            relation = "WORD" if SILENT not in self.options and not is_named else "Related" if is_fact else "Purpose"
        if is_fact:
            return f"Link({filled},\\e0.{relation}({thing},e0))"
        return f"all w.({relation}({thing},w) -> At(w,{filled}(Any)))"

    def fill(self, argument: _Argument) -> str:
        """The argument, applied to all that it lacks."""
        term = argument.name
        for depth, part in enumerate(argument.category.spine()):
            at = argument_node(part, argument.node + depth)
            if part.argument.name != "NP":
                shared = (each for each in self.arguments if self.indices[each.node] == self.indices[at])
                given = next((each for each in shared if type_of(each.category) == type_of(part.argument)), None)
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
