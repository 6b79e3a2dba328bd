"""The names of the rules, and one step of a derivation."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError

if TYPE_CHECKING:
    from ccgpipe.ccg.signature import Signature


class Rule(StrEnum):
    """The name of a combinator, or of another kind of step."""

    WORD = "word"
    FA = "fa"  # X/Y Y => X
    BA = "ba"  # Y X\Y => X
    FC = "fc"  # X/Y Y/Z => X/Z
    BC = "bc"  # Y\Z X\Y => X\Z
    FX = "fx"  # X/Y Y\Z => X\Z
    BX = "bx"  # Y/Z X\Y => X/Z
    GFC = "gfc"  # the same four, passing on more than one argument
    GBC = "gbc"
    GFX = "gfx"
    GBX = "gbx"
    FS = "fs"  # (X/Y)/Z Y/Z => X/Z
    BS = "bs"  # Y\Z (X\Y)\Z => X\Z
    FSX = "fsx"  # (X/Y)\Z Y\Z => X\Z
    BSX = "bsx"  # Y/Z (X\Y)/Z => X/Z
    CONJ = "conj"  # conj X => X[conj], also with a comma
    COORD = "coord"  # X X[conj] => X
    UCP = "ucp"  # conj Y => X[conj]: unlike coordination
    LP = "lp"  # punctuation on the left is absorbed
    RP = "rp"
    LTC = "ltc"  # punctuation on the left, and a change of type
    RTC = "rtc"
    TR = "tr"  # type-raising
    LEX = "lex"  # unary type-changing
    APPO = "appo"  # X X => X
    FUNNY = "funny"  # conj N => N
    GLUE = "glue"  # joins the fragments of a sentence with no spanning analysis
    OTHER = "other"  # a step in a file that no rule explains


FORWARD_COMPOSITION = frozenset({Rule.FC, Rule.FX, Rule.GFC, Rule.GFX})
BACKWARD_COMPOSITION = frozenset({Rule.BC, Rule.BX, Rule.GBC, Rule.GBX})
FORWARD_RULES = FORWARD_COMPOSITION | {Rule.FA}
BACKWARD_RULES = BACKWARD_COMPOSITION | {Rule.BA}
COMBINATORS = FORWARD_RULES | BACKWARD_RULES
LISTED_RULES = frozenset({Rule.TR, Rule.LEX, Rule.UCP, Rule.LTC, Rule.RTC, Rule.APPO, Rule.FUNNY})
SUBSTITUTION = frozenset({Rule.FS, Rule.BS, Rule.FSX, Rule.BSX})  # no model uses these unless asked to
CROSSED = frozenset({Rule.FX, Rule.BX, Rule.GFX, Rule.GBX, Rule.FSX, Rule.BSX})
_FUNCTOR_ON_RIGHT = BACKWARD_RULES | {Rule.BS, Rule.BSX}
_ANY_GRAMMARS = frozenset(Rule) - {Rule.WORD, Rule.GLUE, Rule.OTHER}
RULE_GROUPS = {
    "application": {Rule.FA, Rule.BA},
    "composition": {Rule.FC, Rule.BC, Rule.BX},
    "generalised": {Rule.GFC, Rule.GBC, Rule.GBX},
    "substitution": {Rule.FS, Rule.BSX},
    "raising": {Rule.TR},
    "coordination": {Rule.CONJ, Rule.COORD},
    "punctuation": {Rule.LP, Rule.RP},
    "model": _ANY_GRAMMARS - SUBSTITUTION,
}
_HEADED_BY_RIGHT = frozenset({Rule.CONJ, Rule.UCP, Rule.LP, Rule.LTC, Rule.FUNNY})


def rules_named(names: Iterable[str]) -> frozenset[Rule]:
    """The rules that these names of rules and of RULE_GROUPS stand for."""
    known = {**RULE_GROUPS, **{rule.value: {rule} for rule in Rule if rule in _ANY_GRAMMARS}}
    try:
        return frozenset(rule for name in names for rule in known[name])
    except KeyError as error:
        raise InputError(f"unknown rule {error.args[0]!r}; choose from {', '.join(known)}") from None


class Step(NamedTuple):
    """One use of a rule. A list of steps in postorder is a whole derivation."""

    rule: Rule
    category: Category
    children: tuple[Category, ...] = ()
    coindexation: "Signature | None" = None  # of a word, where its file gives one

    @property
    def primary(self) -> int:
        """Which child of a combinator is the functor."""
        return int(self.rule in _FUNCTOR_ON_RIGHT)

    @property
    def degree(self) -> int:
        """How many arguments a combinator passes on: 0 for application."""
        return self.category.arity - self.children[self.primary].result.arity

    @property
    def head(self) -> int:
        """Which child holds the head word."""
        if self.rule in COMBINATORS:
            primary = self.children[self.primary]
            passes_head_on = primary.is_modifier or primary.is_determiner or primary.is_raised
            return 1 - self.primary if passes_head_on else self.primary
        if self.rule in SUBSTITUTION:
            return self.primary ^ self.children[self.primary].result.is_modifier
        if self.rule in (Rule.GLUE, Rule.OTHER):
            return int(self.children[0] is not self.category and self.children[-1] is self.category)
        return int(self.rule in _HEADED_BY_RIGHT)
