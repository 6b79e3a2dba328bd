"""Gold data and parsers' output: AUTO, PARG, and C&C's dependency files."""

import re
from collections.abc import Iterator
from itertools import chain

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.errors import CategoryError, InputError
from ccgpipe.evaluation.analysis import Analysis
from ccgpipe.formats.auto_reader import OPENINGS, read_auto_entries
from ccgpipe.formats.auto_steps import StepCheck
from ccgpipe.support.files import ENCODING, Lines, PathName, peek, read_lines
from ccgpipe.text.piped import split_fields

_PARG_HEADER = re.compile(r'<s(?:\s+id="([^"]*)")?\s*>\s*([0-9]{1,9})?')
_PARG_ROW = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})\s+(\S+)\s+([0-9]{1,3})\s+(\S+)\s+(\S+)(?:\s+<\w*?([BU])?>)?")
_DEPS_ROW = re.compile(r"(\S+)_([1-9][0-9]{0,8})\s+(\S+)\s+([0-9]{1,3})\s+(\S+)_([1-9][0-9]{0,8})(?:\s.*)?")
_MARKUP = re.compile(r"\{[A-Z_]\*?\}|<\d>|\[X\]")  # of C&C's categories
_RUNNER_UP = re.compile(r"# sentence \d+, rank \d+")


def read_analyses(path: PathName, encoding: str = ENCODING, check: StepCheck | None = None) -> Iterator[Analysis]:
    """Each sentence of a file or a pipe. The kind of file is told from its first line."""
    opening, lines = peek(read_lines(path, encoding))
    if not opening:
        return iter(())
    if opening.startswith(OPENINGS):
        entries = read_auto_entries(lines, path, check or StepCheck(keeps_status=True))
        return (Analysis.of(entry, path) for entry in entries)
    read = _read_parg if _PARG_HEADER.match(opening) else _read_deps
    return read(((number, line.strip()) for number, line in lines), path)


def _add(sentence: Analysis, dependency: Dependency, head: str, argument: str) -> None:
    assert isinstance(sentence.words, dict) and isinstance(sentence.dependencies, list)
    sentence.dependencies.append(dependency)
    for index, word in ((dependency.head, head), (dependency.argument, argument)):
        if sentence.words.setdefault(index, word) != word:
            raise InputError(f"one position has two words, {sentence.words[index]!r} and {word!r}")


def _read_parg(lines: Lines, path: PathName) -> Iterator[Analysis]:
    sentence, last = None, None
    for number, line in lines:
        try:
            if sentence is None and (header := _PARG_HEADER.fullmatch(line)):
                length = int(header[2]) + 1 if header[2] else None
                sentence = Analysis({}, [], length, path=path, line=number, id=header[1])
            elif sentence and line in ("<\\s>", "</s>"):
                if not (last and sentence.id and (sentence.id, sentence.length) == (last.id, last.length)):
                    yield sentence  # and not a runner-up of an n-best list
                sentence, last = None, sentence
            elif sentence and (row := _PARG_ROW.fullmatch(line)):
                dependency = Dependency(
                    int(row[2]), Category.parse(row[3].rstrip("/\\")), int(row[4]), int(row[1]), row[7] or ""
                )
                _add(sentence, dependency, row[6], row[5])
            elif line and not line.startswith("#"):
                raise InputError("expected PARG: `<s id=…>`, a dependency of six fields a line, and `<\\s>`")
        except CategoryError as error:
            assert sentence
            sentence.fault = sentence.fault or error.at(path, number)
        except InputError as error:
            raise error.at(path, number) from None
    if sentence:
        raise InputError("the sentence that starts here is never closed by `<\\s>`", path, sentence.line)


def _read_deps(lines: Lines, path: PathName) -> Iterator[Analysis]:
    """The sentences of a C&C dependency file.

    A blank line ends each sentence, so a second one is a sentence that its parser gave up.
    One that follows only comments, as in C&C's preface, is not.
    """
    sentence, has_comment, is_runner_up = Analysis({}, [], path=path), False, False
    for number, line in chain(lines, [(0, "")]):
        try:
            if line.startswith("#") and not _DEPS_ROW.fullmatch(line):
                has_comment, is_runner_up = True, is_runner_up or bool(_RUNNER_UP.fullmatch(line))
            elif not line:
                if sentence.line:
                    yield sentence
                elif number and not has_comment:
                    yield Analysis({}, spans_sentence=False, path=path, line=number, is_blank_line=True)
                sentence, has_comment, is_runner_up = Analysis({}, [], path=path), False, False
            elif not is_runner_up:
                sentence.line = sentence.line or number
                _read_deps_line(line, sentence)
        except CategoryError as error:
            sentence.fault = sentence.fault or error.at(path, number)
        except InputError as error:
            raise error.at(path, number) from None


def _read_deps_line(line: str, sentence: Analysis) -> None:
    if line.split()[0] == "<c>":
        words, pos, categories = split_fields(line[4:], ("word", "POS", "category"))
        sentence.words, sentence.length, sentence.pos = dict(enumerate(words)), len(words), pos
        sentence.categories = [Category.parse(_MARKUP.sub("", text)) for text in categories]
    elif row := _DEPS_ROW.fullmatch(line):
        category = Category.parse(_MARKUP.sub("", row[3]))
        _add(sentence, Dependency(int(row[2]) - 1, category, int(row[4]), int(row[6]) - 1), row[1], row[5])
    else:
        raise InputError("expected AUTO, PARG, or C&C's dependencies such as `sees_2 (S[dcl]\\NP)/NP 1 Ann_1`")
