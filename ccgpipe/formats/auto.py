"""CCGbank's AUTO format: a header line, then a derivation on one line."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ccgpipe.ccg.category import BACKWARD, Category
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import format_signature, parse_signature
from ccgpipe.errors import InputError
from ccgpipe.files import ENCODING, PathName, read_lines
from ccgpipe.result import FRAGMENTS, OK, Parse

ESCAPED_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}
_TYPED_BRACKETS = {escaped: typed for typed, escaped in ESCAPED_BRACKETS.items()}
_NODE = re.compile(
    r"\s*(?:\(<L\s+(\S+)\s+(\S+)\s+\S+\s+(\S+)\s+(\S+)>\s*\)|\(<T\s+(\S+)\s+\d+\s+(\d+)>|(\)))", re.ASCII
)
_EXPECTED = "expected an AUTO file: `ID=…` lines and derivations that start with `(<T` or `(<L`"


def format_auto(parse: Parse, number: int = 1) -> str:
    """Two lines, each with its line ending. `number` is the ID of a parse that has none."""
    header = f"ID={parse.id or number} PARSER=ccgpipe NUMPARSE=1"
    if parse.probability is not None:
        header += f" PROBABILITY={parse.probability:.6g}"
    if parse.status != OK:
        header += f" STATUS={parse.status}"
    stack: list[str] = []
    leaves = zip(parse.words, parse.pos, strict=True)
    for step in parse.steps:
        if len(step.children) == 2:
            right = stack.pop()
            stack[-1] = f"{_opening(step)} {stack[-1]} {right} )"
        elif step.children:
            stack[-1] = f"{_opening(step)} {stack[-1]} )"
        else:
            word, pos = next(leaves)
            indexed = format_signature(step.coindexation or parse.grammar.coindexation(step.category))
            stack.append(
                f"(<L {step.category.text} {pos} {pos} {ESCAPED_BRACKETS.get(word, word)} {indexed}>)"
            )
    return f"{header}\n{stack[0]}\n"


@lru_cache(maxsize=1 << 14)
def _opening(step: Step) -> str:
    return f"(<T {step.category} {step.head} {len(step.children)}>"


def read_auto(path: PathName, encoding: str = ENCODING, grammar: Grammar | None = None) -> Iterator[Parse]:
    """Every derivation in a file, from CCGbank or any parser. `line` is the line of the derivation."""
    for parse in read_auto_entries(path, encoding, grammar):
        if parse is not None:
            yield parse


def read_auto_entries(
    path: PathName, encoding: str = ENCODING, grammar: Grammar | None = None
) -> Iterator[Parse | None]:
    """As `read_auto`, with None for a header that has no derivation: a sentence that its parser gave up."""
    header: dict[str, str] | None = None
    for number, line in read_lines(path, encoding):
        line = line.strip()
        if line.startswith("ID="):
            if header is not None:
                yield None
            header = dict(field.partition("=")[::2] for field in line.split())
        elif line and not line.startswith("#"):
            try:
                yield _read_parse(line, number, header or {}, grammar or default_grammar())
            except InputError as error:
                raise error.at(path, number) from None
            header = None
    if header is not None:
        yield None


def _read_parse(line: str, number: int, header: dict[str, str], grammar: Grammar) -> Parse:
    if not line.startswith("(<"):
        raise InputError(_EXPECTED)
    status = FRAGMENTS if header.get("STATUS") == FRAGMENTS else OK
    words, tags, steps = [], [], []
    built: list[Step] = []  # the top step of each finished subtree
    opened: list[tuple[Category, int, int]] = []  # a category, its stated children, the subtrees before it
    position = 0
    while position < len(line):
        node = _NODE.match(line, position)
        if node is None or (built and not opened) or (node[7] and not opened):
            raise InputError(f"the derivation is malformed at character {position + 1}")
        position = node.end()
        if node[5]:
            opened.append((_read_category(node[5]), int(node[6][:9]), len(built)))
            continue
        if node[1]:
            words.append(_TYPED_BRACKETS.get(node[3], node[3]))
            tags.append(node[2])
            built.append(_read_leaf(node[1], node[4]))
        else:
            category, count, first = opened.pop()
            if count != len(built) - first or count not in (1, 2):
                raise InputError(
                    f"a {category} node has {len(built) - first} children; it needs 1 or 2, as stated"
                )
            built[first:] = [_read_step(category, tuple(built[first:]), status, grammar)]
        steps.append(built[-1])
    if opened:
        raise InputError("the derivation ends before its brackets close; each must be on one line")
    try:
        probability = float(header["PROBABILITY"]) if "PROBABILITY" in header else None
    except ValueError:
        raise InputError("the PROBABILITY in this derivation's header is not a number") from None
    details = {"line": number, "id": header.get("ID"), "probability": probability, "grammar": grammar}
    return Parse(words, tags, steps, status, **details)  # type: ignore[arg-type]


@lru_cache(maxsize=1 << 14)
def _read_category(text: str) -> Category:
    # C&C prints its feature variable, and CCGbank has a category with a dangling slash.
    return Category.parse(text.replace("[X]", "").rstrip("/\\"))


@lru_cache(maxsize=1 << 16)
def _read_leaf(category_text: str, indexed_text: str) -> Step:
    category = _read_category(category_text)
    try:
        signature = parse_signature(indexed_text)
    except InputError:
        signature = None
    if signature is None or signature.category.without_features is not category.without_features:
        return Step(Rule.WORD, category)
    return Step(Rule.WORD, category, (), signature._replace(category=category))


@lru_cache(maxsize=1 << 16)
def _read_step(category: Category, below: tuple[Step, ...], status: str, grammar: Grammar) -> Step:
    children = tuple(step.category for step in below)
    if status == FRAGMENTS and len(children) == 2:
        is_above_glue = any(step.rule is Rule.GLUE for step in below)
        if is_above_glue or (category in children and grammar.identify(category, *children) is None):
            return Step(Rule.GLUE, category, children)
    if _is_coordination_as_modifier(category, children, grammar):
        category = category.result.with_conj
    return grammar.interpret(category, *children)


def _is_coordination_as_modifier(
    category: Category, children: tuple[Category, ...], grammar: Grammar
) -> bool:
    """Other parsers write `conj X => X\\X` for `conj X => X[conj]`, and keep that through punctuation."""
    if category.slash != BACKWARD or category.conj or not unifies(category.result, category.argument):
        return False
    if len(children) == 2 and children[0] in grammar.coordinators and unifies(children[1], category.result):
        return True
    return any(child.conj and unifies(child.without_conj, category.result) for child in children)
