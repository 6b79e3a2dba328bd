"""Running existing installations of Boxer and ccg2lambda on our output, as black boxes.

Each runner gives the numbers, from 1, of the sentences that got a meaning, and whether that meaning is clean.
"""

import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from nltk.sem import logic

from ccgpipe.formats import Format
from ccgpipe.result import Parse

_BOXER_FORMULA = re.compile(r"^id\((\d+),\d+\)\.\nfol\((.*)\)\.$", re.MULTILINE)
_UNREDUCED = re.compile(r"\b(?:lam|app|merge|alfa)\(")


def boxer_meanings(program: Path, parses: Sequence[Parse]) -> dict[int, bool]:
    """Whether each meaning from Boxer is clean: it became first-order logic, with nothing unreduced."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "parses.pl")
        path.write_text(Format("prolog").document(parses), "utf-8")
        printed = _output(program.resolve(), "--input", path, "--semantics", "fol")
    return {int(number): not _UNREDUCED.search(formula) for number, formula in _BOXER_FORMULA.findall(printed)}


def ccg2lambda_meanings(home: Path, python: str, parses: Sequence[Parse]) -> dict[int, bool]:
    """Whether each meaning from ccg2lambda is closed and reduced. Its `success` also covers terms that are not."""
    return {number: is_reduced(term) for number, term in ccg2lambda_terms(home, python, parses).items()}


def ccg2lambda_terms(home: Path, python: str, parses: Sequence[Parse]) -> dict[int, str]:
    with TemporaryDirectory() as folder:
        given, made = Path(folder, "parses.xml"), Path(folder, "meanings.xml")
        given.write_text(Format("jigg").document(parses), "utf-8")
        templates = home / "en/semantic_templates_en_event.yaml"
        _output(python, home / "scripts/semparse.py", given, templates, made, "--ncores", 1)
        roots = [
            sentence.find("semantics[@status='success']/span") for sentence in ElementTree.parse(made).iter("sentence")
        ]
    return {number: root.attrib["sem"] for number, root in enumerate(roots, 1) if root is not None}


def is_reduced(term: str) -> bool:
    """Whether a term has no lambda, no free variable, and no variable that is applied to something."""
    try:
        expression = logic.Expression.fromstring(term)
    except logic.LogicalExpressionException:
        return False
    return not expression.free() and not any(map(_is_higher_order, _parts(expression)))


def is_first_order(expression: logic.Expression) -> bool:
    """Whether an expression is reduced, and every argument of a predicate is a constant or a variable."""
    parts = list(_parts(expression))
    arguments = (part.argument for part in parts if isinstance(part, logic.ApplicationExpression))
    is_flat = all(isinstance(argument, logic.AbstractVariableExpression) for argument in arguments)
    return is_flat and not expression.free() and not any(map(_is_higher_order, parts))


def _is_higher_order(part: logic.Expression) -> bool:
    if isinstance(part, logic.ApplicationExpression):
        return not isinstance(part.function, logic.ConstantExpression | logic.ApplicationExpression)
    return isinstance(part, logic.LambdaExpression)


def _parts(expression: logic.Expression) -> Iterator[logic.Expression]:
    waiting = [expression]
    while waiting:
        yield (part := waiting.pop())
        if not isinstance(part, logic.AbstractVariableExpression):
            waiting += part.visit(lambda child: child, list)


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True, text=True, errors="replace").stdout
