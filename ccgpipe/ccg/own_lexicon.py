"""A user's lexicon: lines of `word CATEGORY...`, or a file in the notation of NLTK's `nltk.ccg.lexicon`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.grammar import CONJUNCTION
from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName, read_lines

_VARIABLE = atom("var")
_COORDINATOR = functor(functor(_VARIABLE, BACKWARD, _VARIABLE), FORWARD, _VARIABLE)
_NLTK_LINE = re.compile(r"\s*(?::-\s*[A-Za-z]|[^\s#]*[^\s#=-]\s*(?:::|[-=]+>)\s*[A-Za-z(])")
_COMMENT = re.compile(r"(?:^|\s)#.*")


class OwnLexicon(NamedTuple):
    """Words with their categories."""

    entries: Mapping[str, tuple[Category, ...]]
    start: Category  # of a sentence, features aside
    is_nltk: bool  # then an argument's features are demands, as they are in NLTK

    @property
    def parts(self) -> list[Category]:
        """Every category, and all that they are made of."""
        return _parts(category for categories in self.entries.values() for category in categories)


def read_lexicon(path: PathName) -> OwnLexicon:
    lines = [line.strip() for _, line in read_lines(path)]
    try:
        lexicon = _read_nltk(lines) if any(map(_NLTK_LINE.match, lines)) else _read_plain(lines)
    except InputError as error:
        raise error.at(path) from None
    if not lexicon.entries:
        raise InputError("this lexicon has no words", path)
    return lexicon


def _read_plain(lines: Sequence[str]) -> OwnLexicon:
    entries: dict[str, tuple[Category, ...]] = {}
    for number, line in enumerate(lines, 1):
        if fields := _COMMENT.sub("", line).split():
            word, *names = fields
            if not names:
                raise InputError(
                    f"expected a word, white space and its categories, but found only {word!r:.60}", line=number
                )
            try:
                entries[word] = tuple(dict.fromkeys([*entries.get(word, ()), *map(Category.parse, names)]))
            except InputError as error:
                raise error.at(None, number) from None
    return OwnLexicon(entries, atom("S"), is_nltk=False)


def _read_nltk(lines: Sequence[str]) -> OwnLexicon:
    from nltk.ccg.lexicon import fromstring

    def fault(count: int) -> str:
        """What is wrong with the first lines. NLTK's errors name none."""
        try:
            fromstring("\n".join([*lines[:count], ":- S"]))
        except AssertionError as error:
            return str(error).rstrip(".")[:200]
        except (AttributeError, IndexError, TypeError, ValueError):
            return "expected `:- ATOM, ATOM`, `Family :: CATEGORY` or `word => CATEGORY`, with no space in a category"
        return ""

    if fault(len(lines)):
        line = bisect_left(range(len(lines) + 1), True, key=lambda count: bool(fault(count)))
        raise InputError(fault(line), line=line)
    lexicon = fromstring("\n".join([*lines, ":- S"]))
    schemas = {word: [_converted(token.categ()) for token in tokens] for word, tokens in lexicon._entries.items()}
    values = [part for part in _parts(each for own in schemas.values() for each in own) if not _has_variable(part)]
    entries = {
        word: tuple(dict.fromkeys(category for schema in own for category in _instances(schema, values)))
        for word, own in schemas.items()
    }
    return OwnLexicon({word: own for word, own in entries.items() if own}, _converted(lexicon.start()), is_nltk=True)


def _converted(category: Any) -> Category:
    if category.is_var():
        return _VARIABLE
    if category.is_primitive():
        return atom(category.categ(), ",".join(filter(None, category.restrs())) or None)
    slash = category.dir()
    return functor(_converted(category.res()), slash.dir(), _converted(category.arg()), "".join(slash.restrs()))


def _instances(schema: Category, values: Sequence[Category]) -> Iterator[Category]:
    """`var\\var/var` is a conjunction. Any other variable stands for each category of the lexicon in turn."""
    if schema.without_features is _COORDINATOR:
        yield CONJUNCTION
    elif _has_variable(schema):
        yield from (_filled(schema, value) for value in values)
    else:
        yield schema


def _has_variable(category: Category) -> bool:
    return _VARIABLE in _parts([category])


def _filled(schema: Category, value: Category) -> Category:
    if schema.is_atom:
        return value if schema is _VARIABLE else schema
    return functor(_filled(schema.result, value), schema.slash, _filled(schema.argument, value), schema.modes)


def _parts(categories: Iterable[Category]) -> list[Category]:
    found = list(dict.fromkeys(categories))
    for category in found:
        found += () if category.is_atom else (category.result, category.argument)
    return list(dict.fromkeys(found))
