"""The grammar: the combinators, and the rules, roots and exceptions listed in grammar/."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.combinators import combinations, is_english, substitutions, unifies, without_nb
from ccgpipe.ccg.markup import ANY_WORD, Markup, read_entries
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import Signature
from ccgpipe.errors import InputError
from ccgpipe.support.files import packaged, read_lines

TYPE_CHANGING, COINDEXATION = "type_changing.txt", "coindexation.txt"
FILES = (TYPE_CHANGING, "punctuation.txt", "roots.txt", COINDEXATION)
CONJUNCTION = atom("conj")
_REMEMBERED = 1 << 16
_Entry = TypeVar("_Entry")


class Grammar:
    """A CCG's rules, roots and co-indexation, from the text of each of FILES. A model carries its own copy."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = {name: texts[name] for name in FILES}
        marks = dict(self._read("punctuation.txt", _read_mark))
        self.punctuation = frozenset(marks)
        self.coordinators = frozenset({CONJUNCTION, *(mark for mark in marks if marks[mark])})
        self.roots = tuple(self._read("roots.txt", Category.parse))
        self.listed_steps = tuple(self._read(TYPE_CHANGING, self._read_rule))
        self._listed: dict[tuple[Category, ...], list[Step]] = {}
        for step in self.listed_steps:
            self._listed.setdefault(_shapes(step.children), []).append(step)
        self.markup = Markup(chain.from_iterable(self._read(COINDEXATION, read_entries)))
        self._steps = lru_cache(_REMEMBERED)(lambda *children: tuple(dict.fromkeys(self._derive(children))))
        self.interpret = lru_cache(_REMEMBERED)(self._interpret)
        self._signature = lru_cache(_REMEMBERED)(self.markup.signature)
        self._slots = lru_cache(_REMEMBERED)(self.markup.slots)

    @staticmethod
    def load(folder: Path, fallback: Path | None = None) -> "Grammar":
        """The grammar in a folder. A file that `folder` lacks comes from `fallback`."""
        paths = [fallback / name if fallback and not (folder / name).exists() else folder / name for name in FILES]
        try:
            return _shared(tuple("".join(line for _, line in read_lines(path)) for path in paths))
        except InputError as error:
            raise InputError(error.cause, folder / Path(error.path or "").name, error.line) from None

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name, text in self.texts.items():
            (folder / name).write_bytes(text.encode())

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (tuple(self.texts.values()),)

    def binary(self, left: Category, right: Category) -> tuple[Step, ...]:
        return self._steps(left, right)

    def unary(self, child: Category) -> tuple[Step, ...]:
        return self._steps(child)

    def identify(self, result: Category, *children: Category) -> Rule | None:
        """The rule by which the parser could build exactly this result, if there is one."""
        result = without_nb(result)
        return next((step.rule for step in self._steps(*children) if step.category is result), None)

    def like(self, result: Category, *children: Category) -> list[Step]:
        """The steps that build this result, features aside."""
        return [step for step in self._steps(*children) if _shapes((step.category,)) == _shapes((result,))]

    def joins_any(self, category: Category) -> bool:
        """Whether a category may combine with one that neither takes it nor gives what it takes."""
        return category in self.punctuation or category in self.coordinators

    def is_root(self, category: Category) -> bool:
        return without_nb(category) in self.roots

    def coindexation(self, category: Category, word: str = ANY_WORD) -> Signature:
        return self._signature(category, self.markup.number(word))

    def slots(self, signature: Signature, word: str = ANY_WORD) -> tuple[tuple[int, int], ...]:
        """The number and variable of each slot of a word that makes dependencies."""
        return self._slots(signature, self.markup.number(word))

    def _derive(self, children: tuple[Category, ...]) -> Iterator[Step]:
        if len(children) == 2:
            yield from filter(is_english, combinations(*children))
            yield from self._join(*children)
        yield from self._listed_steps(children)

    def _listed_steps(self, children: tuple[Category, ...]) -> Iterator[Step]:
        for step in self._listed.get(_shapes(children), ()):
            if all(map(_is_instance, children, step.children)):
                yield step._replace(children=children)

    def _join(self, left: Category, right: Category) -> Iterator[Step]:
        """The steps of punctuation and coordination."""
        children = (left, right)
        if right in self.punctuation:
            yield Step(Rule.RP, without_nb(left), children)
        elif left in self.punctuation:
            yield Step(Rule.LP, without_nb(right), children)
        if right.conj:
            if unifies(left, right.without_conj):
                yield Step(Rule.COORD, without_nb(left), children)
        elif left in self.coordinators and right not in self.punctuation and right is not CONJUNCTION:
            yield Step(Rule.CONJ, without_nb(right).with_conj, children)

    def _interpret(self, result: Category, *children: Category) -> Step:
        """The best reading of a step in a file, whose features may be loose and its rule not ours."""
        steps = list(self._steps(*children))
        if len(children) == 2:
            steps += [*combinations(*children), *substitutions(*children)]
        for step in steps:
            if step.category is without_nb(result):
                return step
        for step in steps:
            if _shapes((step.category,)) == _shapes((result,)):
                return step._replace(category=result)
        return Step(self._name_rule(result, children), result, children)

    def _name_rule(self, result: Category, children: tuple[Category, ...]) -> Rule:
        """What kind of step this is, given that it is no combinator."""
        if len(children) == 1:
            raises = result.is_raised and result.slash != result.argument.slash
            return Rule.TR if raises and unifies(result.argument.argument, children[0]) else Rule.LEX
        left, right = children
        if right.conj and left.without_features is right.without_features is result.without_features:
            return Rule.COORD
        if left in self.coordinators and result.conj and not right.conj:
            return Rule.UCP
        if left in self.punctuation:
            return Rule.LTC
        if right in self.punctuation:
            return Rule.RTC
        if left is CONJUNCTION and right is result:
            return Rule.FUNNY
        return Rule.APPO if left is result and unifies(left, right) else Rule.OTHER

    def _read(self, name: str, read_entry: Callable[[str], _Entry]) -> Iterator[_Entry]:
        for number, line in enumerate(self.texts[name].splitlines(), 1):
            if entry := line.partition("#")[0].strip():
                try:
                    yield read_entry(entry)
                except InputError as error:
                    raise error.at(name, number) from None

    def _read_rule(self, entry: str) -> Step:
        fields = entry.split()
        if len(fields) not in (3, 4) or fields[-2] != "=>":
            raise InputError("expected one or two categories, then =>, then the result")
        result, children = Category.parse(fields[-1]), tuple(map(Category.parse, fields[:-2]))
        rule = self._name_rule(result, children)
        if rule is Rule.OTHER:
            raise InputError("a binary rule needs punctuation, a conjunction or two like categories")
        return Step(rule, result, children)


def _shapes(categories: tuple[Category, ...]) -> tuple[Category, ...]:
    return tuple(map(_shape, categories))


@cache
def _shape(category: Category) -> Category:
    return category.without_features.with_conj if category.conj else category.without_features


def _is_instance(category: Category, pattern: Category) -> bool:
    """Whether a category fits a listed rule. A rule that names a feature asks for it."""
    return unifies(category, pattern) and pattern.target.feature in (None, category.target.feature)


def _read_mark(entry: str) -> tuple[Category, bool]:
    mark, *options = entry.split()
    if options not in ([], ["coordinates"]):
        raise InputError("expected a category, perhaps followed by `coordinates`")
    return Category.parse(mark), bool(options)


@cache
def _shared(texts: tuple[str, ...]) -> Grammar:
    return Grammar(dict(zip(FILES, texts, strict=True)))


@cache
def default_grammar() -> Grammar:
    return Grammar.load(packaged("grammar"))
