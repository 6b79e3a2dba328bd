"""A user's lexicon: lines of `word CATEGORY...`, or a file in the notation of NLTK's `nltk.ccg.lexicon`."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom, functor
from ccgpipe.ccg.grammar import CONJUNCTION
from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName, read_lines

_VARIABLE = atom("var")
_COORDINATOR = functor(functor(_VARIABLE, BACKWARD, _VARIABLE), FORWARD, _VARIABLE)
_NLTK_LINE = re.compile(r"\s*(?::-\s*[A-Za-z]|[^\s#]*[^\s#=-]\s*(?:::|[-=]+>)\s*[A-Za-z(])")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_MARKS = frozenset(",.:;")
_USUAL_ATOMS = _MARKS | {"N", "NP", "PP", "S", "conj", "LRB", "RRB", "LQU", "RQU"}
_NO_TERM = "__none__"
OwnTerms = Mapping[tuple[str, Category], Sequence[Any]]  # NLTK's expressions, by word and category


class OwnLexicon(NamedTuple):
    """Words with their categories."""

    entries: Mapping[str, tuple[Category, ...]]
    start: Category  # of a sentence, features aside
    is_nltk: bool  # then an argument's features are demands, as they are in NLTK
    terms: OwnTerms | None = None  # of the entries that have {semantics}, if any has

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
    rows: dict[int, tuple[str, list[Category]]] = {}
    for number, line in enumerate(lines, 1):
        if fields := _COMMENT.sub("", line).split():
            word, *names = fields
            if not names:
                raise InputError(
                    f"expected a word, white space and its categories, but found only {word!r:.60}", line=number
                )
            try:
                rows[number] = word, list(map(Category.parse, names))
            except InputError as error:
                raise error.at(None, number) from None
    functors = (category for _, categories in rows.values() for category in categories if not category.is_atom)
    used = _USUAL_ATOMS.union(part.name for part in _parts(functors))
    entries: dict[str, tuple[Category, ...]] = {}
    for number, (word, categories) in rows.items():
        if cause := _mistyped(word, categories, used):
            raise InputError(cause, line=number)
        entries[word] = tuple(dict.fromkeys([*entries.get(word, ()), *categories]))
    return OwnLexicon(entries, atom("S"), is_nltk=False)


def _mistyped(word: str, categories: Sequence[Category], used: Collection[str]) -> str | None:
    """Why a line cannot mean what it says, if its first category is really a second word or a separator."""
    first, has_more = categories[0], len(categories) > 1
    is_word = any(map(str.isalpha, word))
    if is_word and (word[-1] in ":," or (has_more and first.text in _MARKS)):
        return f"expected only white space between {word.rstrip(':,')!r:.60} and its categories"
    if first.text == first.name and first.name not in used and (has_more or first.name.islower()):
        return (
            f"this would give {word!r:.60} the category {first.text!r:.60}, which no category takes; "
            "an entry is for one word, so give each word of a phrase its own line"
        )
    return None


def _read_nltk(lines: Sequence[str]) -> OwnLexicon:
    from nltk.ccg.lexicon import fromstring
    from nltk.sem.logic import LogicalExpressionException

    lines = list(map(_with_term, lines))

    def fault(count: int) -> str:
        """What is wrong with the first `count` lines. NLTK's errors name no line."""
        try:
            fromstring("\n".join([*lines[:count], ":- S"]), include_semantics=True)
        except LogicalExpressionException as error:
            return f"NLTK cannot read the semantics: {str(error).splitlines()[0].rstrip('.'):.200}"
        except AssertionError as error:
            return str(error).rstrip(".")[:200]
        except (AttributeError, IndexError, TypeError, ValueError):
            return "expected `:- ATOM, ATOM`, `Family :: CATEGORY` or `word => CATEGORY`, with no space in a category"
        return ""

    if fault(len(lines)):
        line = bisect_left(range(len(lines) + 1), True, key=lambda count: bool(fault(count)))
        raise InputError(fault(line), line=line)
    lexicon = fromstring("\n".join([*lines, ":- S"]), include_semantics=True)
    tokens = [(word, _converted(token.categ()), token) for word, listed in lexicon._entries.items() for token in listed]
    values = [part for part in _parts(schema for _, schema, _ in tokens) if not _has_variable(part)]
    entries: dict[str, dict[Category, None]] = {}
    terms: dict[tuple[str, Category], list[Any]] = {}
    for word, schema, token in tokens:
        for category in _instances(schema, values):
            entries.setdefault(word, {})[category] = None
            if str(token.semantics()) != _NO_TERM:
                terms.setdefault((word, category), []).append(token.semantics())
    categories = {word: tuple(of_word) for word, of_word in entries.items()}
    return OwnLexicon(categories, _converted(lexicon.start()), is_nltk=True, terms=terms or None)


def _with_term(line: str) -> str:
    """A line with semantics, real or not: NLTK reads either every entry's or none."""
    entry = line.partition("#")[0].rstrip()
    return f"{entry} {{{_NO_TERM}}}" if entry and not entry.startswith(":-") and entry[-1] != "}" else entry


def _converted(category: Any) -> Category:
    if category.is_var():
        return _VARIABLE
    if category.is_primitive():
        return atom(category.categ(), ",".join(filter(None, category.restrs())) or None)
    slash = category.dir()
    return functor(_converted(category.res()), slash.dir(), _converted(category.arg()), "".join(slash.restrs()))


def _instances(schema: Category, values: Sequence[Category]) -> Iterator[Category]:
    """The categories that a schema with variables stands for.

    `var\\var/var` is a conjunction. Any other variable stands for each category of the lexicon in turn.
    """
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
    parts = list(dict.fromkeys(categories))
    for category in parts:
        parts += () if category.is_atom else (category.result, category.argument)
    return list(dict.fromkeys(parts))
