"""Files of labelled questions, laid out as Li and Roth's TREC data: a class, then the question."""

import re
import reprlib
from typing import NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, read_lines
from ccgpipe.text.sentence import Sentence

# The capitals tell a class from the first word of a question that has none.
_LABEL = re.compile(r"[A-Z][A-Z0-9_-]+(:[\w-]+)?")


class Question(NamedTuple):
    """A question with its class."""

    label: str
    sentence: Sentence


def read_questions(path: PathName, encoding: str = ENCODING) -> list[Question]:
    questions = []
    for number, line in read_lines(path, encoding):
        if not (fields := line.split(maxsplit=1)):
            continue
        if len(fields) < 2 or not _LABEL.fullmatch(fields[0]):
            shown = reprlib.repr(line.strip())
            cause = f"expected a class such as LOC or LOC:city and then a question, but found {shown}"
            raise InputError(cause, path, number)
        try:
            questions.append(Question(fields[0], Sentence.from_text(fields[1].strip())))
        except InputError as error:
            raise error.at(path, number) from None
    if not questions:
        raise InputError("there are no questions here", path)
    return questions
