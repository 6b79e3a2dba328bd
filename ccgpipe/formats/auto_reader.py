"""The reader of AUTO files, from CCGbank or any parser."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ccgpipe.ccg.category import BACKWARD, Category
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import parse_signature
from ccgpipe.errors import CategoryError, InputError
from ccgpipe.formats.auto_steps import OWN_RULES, StepCheck
from ccgpipe.formats.shared.escaping import ESCAPED_BRACKETS
from ccgpipe.result import FRAGMENTS, OK, Parse
from ccgpipe.support.files import ENCODING, Lines, PathName, read_lines
from ccgpipe.support.progress import log

MAX_DEPTH = 2000
OPENINGS = ("ID=", "(<")  # how an AUTO file starts
PLACEHOLDER = "FAILED"  # the one word that stands for a sentence with no derivation, as in depccg
_TYPED_BRACKETS = {escaped: typed for typed, escaped in ESCAPED_BRACKETS.items()}
_NODE = re.compile(r"\s*(?:\(<L\s+(\S+)\s+(\S+)\s+\S+\s+(\S+)\s+(\S+)>\s*\)|\(<T\s+(\S+)\s+\d+\s+(\d+)>|(\)))")
_NUMBERS = re.compile(r"(?:[0-9]{1,9}(?:,|$))*")
_EXPECTED = "expected an AUTO file: `ID=…` lines and derivations that start with `(<T` or `(<L`"


class Failure(NamedTuple):
    """An entry with no derivation: its parser gave it up, or it has a category that cannot be read."""

    id: str | None
    line: int
    fault: CategoryError | None = None


def read_auto(
    path: PathName,
    encoding: str = ENCODING,
    grammar: Grammar | None = None,
    *,
    lines: Lines | None = None,
    placeholders: bool = False,
    check: StepCheck | None = None,
) -> Iterator[Parse]:
    """Every sentence in a file, from CCGbank or any parser. `line` is the line of the derivation.

    Entries that have no readable derivation are skipped, or with `placeholders` are the one word FAILED. A warning
    counts them. `lines` are the file's, if it is already open. A derivation with a step that is no rule gets a
    warning and the status `fragments`, unless the caller's own `check` keeps its status.
    """
    failures, first, steps = 0, None, check or StepCheck()
    for entry in read_auto_entries(lines or read_lines(path, encoding), path, steps, grammar):
        if isinstance(entry, Parse):
            yield entry
            continue
        failures, first = failures + 1, first or entry.fault or InputError("a header stands alone", path, entry.line)
        if placeholders:
            leaf = Step(Rule.WORD, Category("NP"))
            yield Parse([PLACEHOLDER], ["XX"], [leaf], FRAGMENTS, line=entry.line, id=entry.id)
    if check is None:
        steps.report()
    if failures:
        fate = f"written as the word {PLACEHOLDER}" if placeholders else "skipped"
        log.warning("entries with no readable derivation, %s: %d; the first is in %s", fate, failures, first)


def read_treebank(paths: Iterable[PathName], encoding: str = ENCODING, grammar: Grammar | None = None) -> list[Parse]:
    """The sentences of AUTO files to learn from. A step that is no rule is named, but its sentence is still `ok`."""
    check = StepCheck(keeps_status=True)
    parses = [parse for path in paths for parse in read_auto(path, encoding, grammar, check=check)]
    check.report()
    return parses


def read_auto_entries(
    lines: Lines, path: PathName, check: StepCheck, grammar: Grammar | None = None
) -> Iterator[Parse | Failure]:
    """A parse or a failure for each sentence of a file, with an n-best list as one parse."""
    best: Parse | None = None  # of an n-best list that may go on: its derivations repeat an ID
    lost = None  # the ID of a list whose first derivation is unreadable
    for parse, header in _read_derivations(lines, path, grammar or default_grammar()):
        name = header.get("ID") if header.get("NUMPARSE") != "1" else None
        if name and name == lost:
            continue
        lost = None
        if isinstance(parse, Failure):
            if not (parse.fault and best and name and name == best.id):  # an unreadable runner-up costs only itself
                yield from filter(None, [best, parse])
                best, lost = None, name if parse.fault else None
            continue
        if not check.passes(parse, path, header.get(OWN_RULES, "").split("|")):
            parse = replace(parse, status=FRAGMENTS)
        if best and parse.id == best.id and parse.words == best.words:
            best = replace(best, alternatives=[*best.alternatives, parse])
        else:
            if best:
                yield best
            best = parse
        if best.id is None or header.get("NUMPARSE") == str(1 + len(best.alternatives)):
            yield best
            best = None
    if best:
        yield best


def parse_auto(text: str, words: list[str]) -> Parse:
    """The parse that `format_auto` wrote as this text, with its words as they were typed."""
    header, line = text.splitlines()[:2]
    parse = _read_parse(line, 1, _read_header(header), default_grammar())
    return replace(parse, words=words, text="", line=None, id=None)


def _read_header(line: str) -> dict[str, str]:
    # depccg puts a comma after the ID.
    return dict(field.rstrip(",").partition("=")[::2] for field in line.split())


def _read_derivations(
    lines: Lines, path: PathName, grammar: Grammar
) -> Iterator[tuple[Parse | Failure, dict[str, str]]]:
    header: dict[str, str] = {}
    header_line = 0
    for number, line in lines:
        line = line.strip()
        if line.startswith("ID="):
            if header:
                yield Failure(header["ID"], header_line), header
            header, header_line = _read_header(line), number
        elif line and not line.startswith("#"):
            try:
                yield _read_parse(line, number, header, grammar), header
            except CategoryError as error:
                yield Failure(header.get("ID"), number, error.at(path, number)), header
            except InputError as error:
                raise error.at(path, number) from None
            header = {}
    if header:
        yield Failure(header["ID"], header_line), header


def _read_parse(line: str, number: int, header: dict[str, str], grammar: Grammar) -> Parse:
    if not line.startswith("(<"):
        raise InputError(_EXPECTED)
    words, tags, steps = _read_nodes(line, grammar)
    status = FRAGMENTS if header.get("STATUS") == FRAGMENTS else OK
    if status == FRAGMENTS:
        steps = _mark_glue(steps, header.get("STARTS"), grammar)
    try:
        probability = float(header["PROBABILITY"]) if "PROBABILITY" in header else None
    except ValueError:
        raise InputError("the PROBABILITY in this derivation's header is not a number") from None
    name = header.get("ID") or None
    return Parse(words, tags, steps, status, line=number, id=name, probability=probability, grammar=grammar)


def _read_nodes(line: str, grammar: Grammar) -> tuple[list[str], list[str], list[Step]]:
    words, tags, steps = [], [], []
    built: list[Category] = []  # of each finished subtree
    opened: list[tuple[Category, int, int]] = []  # a category, its stated children, the subtrees before it
    position = 0
    while position < len(line):
        node = _NODE.match(line, position)
        if node is None or (built and not opened) or (node[7] and not opened):
            raise InputError(f"the derivation is malformed at character {position + 1}")
        position = node.end()
        if node[5]:
            opened.append((_read_category(node[5]), int(node[6][:9]), len(built)))
            if len(opened) > MAX_DEPTH:
                raise InputError(f"the derivation is nested deeper than the limit of {MAX_DEPTH:,}")
            continue
        if node[1]:
            words.append(_TYPED_BRACKETS.get(node[3], node[3]))
            tags.append(node[2])
            steps.append(_read_leaf(node[1], node[4]))
        else:
            category, count, first = opened.pop()
            if count != len(built) - first or count not in (1, 2):
                raise InputError(f"a {category} node has {len(built) - first} children; it needs 1 or 2, as stated")
            steps.append(_read_step(category, tuple(built[first:]), grammar))
            del built[first:]
        built.append(steps[-1].category)
    if opened:
        raise InputError("the derivation ends before its brackets close; each must be on one line")
    return words, tags, steps


def _mark_glue(steps: list[Step], listed: str | None, grammar: Grammar) -> list[Step]:
    """The steps, with the rule `glue` on those that join fragments.

    With no list of where fragments start, glue is a step that is no rule, and all above it.
    """
    if not _NUMBERS.fullmatch(listed or ""):
        raise InputError("the STARTS in this derivation's header must be word numbers, with commas between")
    starts = set(map(int, listed.split(","))) if listed else None
    marked: list[Step] = []
    for node in Derivation.from_steps(steps).postorder():
        step = node.step
        if len(step.children) == 2:
            glued = [child.rule is Rule.GLUE for child in node.children]
            if starts is None:
                is_rule = step.category not in step.children or grammar.identify(step.category, *step.children)
                is_glue = any(glued) or not is_rule
            else:
                is_glue = node.children[1].start in starts
            if is_glue:
                node.rule = Rule.GLUE
        marked.append(step._replace(rule=node.rule))
    return marked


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
def _read_step(category: Category, children: tuple[Category, ...], grammar: Grammar) -> Step:
    if category not in children and _is_coordination_as_modifier(category, children, grammar):  # glue keeps a child's
        category = category.result.with_conj
    return grammar.interpret(category, *children)


def _is_coordination_as_modifier(category: Category, children: tuple[Category, ...], grammar: Grammar) -> bool:
    """Whether this is other parsers' `conj X => X\\X` for `conj X => X[conj]`, or that kept through punctuation."""
    if category.slash != BACKWARD or category.conj or not unifies(category.result, category.argument):
        return False
    if len(children) == 2 and children[0] in grammar.coordinators and unifies(children[1], category.result):
        return True
    return any(child.conj and unifies(child.without_conj, category.result) for child in children)
