"""Prolog terms, as Boxer and LangPro read them. The derivations of an n-best list share their sentence's number."""

import re
from functools import lru_cache

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.formats.shared.features import with_features
from ccgpipe.formats.shared.lowering import lowered, tagged_tokens
from ccgpipe.formats.shared.nesting import Brackets, nest_indented
from ccgpipe.result import OK, Parse
from ccgpipe.result.stream import record_id

HEADER = """:- op(601, xfx, (/)).
:- op(601, xfx, (\\)).
:- multifile ccg/2, id/2.
:- discontiguous ccg/2, id/2.

"""
_MARKS = {".": "period", ",": "comma", ":": "colon", ";": "semi"}
_EXPLETIVE = Category("NP[expl]")  # Boxer fails on it wherever a modifier composes with its verb
_NAMES = {Rule.BX: "bxc", Rule.FX: "fxc", Rule.GBX: "gbxc", Rule.GFX: "gfxc"}
_GENERALISED = (Rule.GFC, Rule.GBC, Rule.GFX, Rule.GBX)
_NOT_PLAIN = re.compile(r"[^ -~]")  # escaped, so that the file loads in any locale


def entry(parse: Parse, number: int) -> str:
    name = record_id(parse)
    terms = "".join(_term(ranked, number) for ranked in parse.ranked)
    return f"id({_atom(name)}, [{number}]).\n{terms}" if name else terms


def _term(parse: Parse, number: int) -> str:
    # Boxer reads a bare S as declarative.
    steps = with_features(lowered(parse.steps, (Rule.LTC, Rule.RTC)))
    categories = [step.category for step in steps if not step.children]
    leaves = [
        f"t({_category(category)}, {', '.join(map(_atom, columns.values()))})"
        for columns, category in zip(tagged_tokens(parse.tokens), categories, strict=True)
    ]
    tree = nest_indented(steps, leaves, _brackets)
    remark = "" if parse.status == OK else f"% {parse.status}\n"
    return f"{remark}ccg({number},\n{tree}).\n\n"


def _atom(text: str) -> str:
    quoted = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + _NOT_PLAIN.sub(lambda match: f"\\x{ord(match[0]):x}\\", quoted) + "'"


@lru_cache(maxsize=1 << 14)
def _category(category: Category) -> str:
    if category.is_atom:
        feature = None if category is _EXPLETIVE else category.feature
        names = filter(None, [_MARKS.get(category.name, category.name), feature])
        return ":".join(name if name.isascii() and name.isalpha() else _atom(name) for name in map(str.lower, names))
    parts = (_category(p) if p.is_atom else f"({_category(p)})" for p in (category.result, category.argument))
    return category.slash.join(parts)


def _brackets(step: Step) -> Brackets:
    arguments = [_category(step.category)]
    if step.rule in (Rule.LEX, Rule.CONJ):
        arguments.append(_category(step.children[-1]))
    elif step.rule in _GENERALISED:
        arguments.append(str(step.degree))
    name = "lx" if step.rule is Rule.LEX else _NAMES.get(step.rule, step.rule)
    return f"{name}({', '.join(arguments)},\n", ",\n", ")"
