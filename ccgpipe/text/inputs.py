"""The forms in which a caller can give a sentence, and the readers of files with a word a line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from numbers import Real
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from ccgpipe.support.files import Lines
from ccgpipe.text.marked import marked
from ccgpipe.text.sentence import Sentence
from ccgpipe.text.splitter import Splitter
from ccgpipe.text.tagged_files import conllu_word

Supertags = str | Category | Mapping[str, float] | Mapping[Category, float]
TaggedWord = tuple[str, str | None] | tuple[str, str | None, Supertags | None]
SentenceInput = str | Sequence[str] | Sequence[TaggedWord] | Sentence
Scores = Mapping[Category, float]

_EXPECTED = "a sentence is a string, or a list of words, of (word, POS) pairs, or of (word, POS, supertags) triples"
_EXPECTED_ROW = "expected a word, its POS, a count, and that many pairs of category and probability"


@dataclass(slots=True)
class SupertaggedSentence(Sentence):
    """A sentence whose words' categories were given, each with a probability."""

    scores: list[Scores] = field(default_factory=list)


def is_series(given: object) -> bool:
    """Whether iterating gives the items that the caller means, in order. A dict or a data frame gives its keys."""
    return type(given) is list or (
        isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) and not hasattr(given, "columns")
    )


def as_sentence(given: SentenceInput, splitter: Splitter | None = None) -> Sentence:
    if isinstance(given, Sentence):
        return with_scores(given) if given.categories else given
    if isinstance(given, str):
        return Sentence.from_text(given, splitter)
    if not is_series(given) or isinstance(given, set | frozenset):
        raise InputError(f"{_EXPECTED}, not {given!r:.40}")
    tokens: list[Any] = list(given)
    if not tokens or not isinstance(tokens[0], tuple | list):
        return Sentence.from_words(tokens)
    if {len(token) if isinstance(token, tuple | list) else 0 for token in tokens} not in ({2}, {3}):
        raise InputError(f"{_EXPECTED}, not {given!r:.40}")
    words, pos, *supertags = zip(*tokens, strict=True)
    categories = {at: supertag for column in supertags for at, supertag in enumerate(column) if supertag is not None}
    if (
        supertags
        and len(categories) < len(words)
        and any(isinstance(supertag, Mapping) for supertag in categories.values())
    ):
        raise InputError("if one word has categories with probabilities, every word needs categories")
    if len(categories) < len(words) and (supertags or (any(pos) and None in pos)):
        return marked(words, pos={at: tag for at, tag in enumerate(pos) if tag is not None}, categories=categories)
    plain = Sentence.from_words(words, pos if any(pos) else None)
    if not supertags:
        return plain
    return SupertaggedSentence(plain.words, plain.text, pos=plain.pos, scores=list(map(_scores, *supertags)))


def as_sentences(given: Iterable[SentenceInput], splitter: Splitter | None = None) -> Iterator[Sentence]:
    if not is_series(given):
        raise InputError(f"expected a list or a stream of sentences, not {given!r:.40}")
    return _numbered(given, splitter)


def _numbered(given: Iterable[SentenceInput], splitter: Splitter | None) -> Iterator[Sentence]:
    for number, item in enumerate(given, 1):
        try:
            sentence = as_sentence(item, splitter)
        except InputError as error:
            raise error if error.line else InputError(f"sentence {number}: {error.cause}") from None
        yield sentence


def with_scores(sentence: Sentence) -> SupertaggedSentence:
    """The sentence with a probability of 1 for each given category."""
    try:
        scores = list(map(_scores, sentence.categories or ()))
    except InputError as error:
        raise error.at(None, sentence.line) from None
    return SupertaggedSentence(
        sentence.words, sentence.text, sentence.line, sentence.offset, sentence.pos, scores=scores
    )


def _scores(supertags: Supertags) -> Scores:
    if isinstance(supertags, str | Category):
        return {Category.parse(str(supertags)): 1.0}
    if not isinstance(supertags, Mapping):
        raise InputError(f"supertags are a category or a dict of probabilities, not {supertags!r:.40}")
    for category, probability in supertags.items():
        if not (isinstance(probability, Real) and 0 <= float(probability) <= 1):
            raise InputError(f"the probability of {category} must be from 0 to 1, not {probability!r:.40}")
    scores = {Category.parse(str(category)): float(value) for category, value in supertags.items() if value}
    if not scores:
        raise InputError("each word needs a category with a probability above 0")
    return scores


def read_multitags(lines: Lines) -> Iterator[Sentence]:
    """The sentences that `tag super --beta` prints. Their text is their words with spaces between."""
    for offset, rows in _blocks(lines):
        words, pos, scores = zip(*(_read_row(*row) for row in rows), strict=True)
        plain = _from_rows(words, pos, rows[0][0])
        yield SupertaggedSentence(plain.words, plain.text, rows[0][0], offset, plain.pos, scores=list(scores))


def read_conllu(lines: Lines) -> Iterator[Sentence]:
    """The words of each sentence of CoNLL-U. Its tags are left, since they are seldom the model's."""
    for offset, rows in _blocks(lines):
        forms = (conllu_word(number, line) for number, line in rows if not line.lstrip().startswith("#"))
        if words := ["_".join(form.split()) for form in forms if form]:
            plain = _from_rows(words, None, rows[0][0])
            yield Sentence(plain.words, plain.text, rows[0][0], offset)


def _blocks(lines: Lines) -> Iterator[tuple[int, list[tuple[int, str]]]]:
    """Each run of lines that are not blank, with its offset."""
    offset = 0
    for is_blank, group in groupby(lines, key=lambda line: not line[1].strip()):
        rows = list(group)
        if not is_blank:
            yield offset, rows
        offset += sum(len(line) for _, line in rows)


def _from_rows(words: Sequence[str], pos: Sequence[str] | None, line: int) -> Sentence:
    try:
        return Sentence.from_words(words, pos)
    except InputError as error:
        raise InputError(error.cause, line=line) from None


def _read_row(number: int, line: str) -> tuple[str, str, Scores]:
    try:
        word, pos, count, *pairs = line.split()
        probabilities = dict(zip(pairs[::2], map(float, pairs[1::2]), strict=True))
        if 2 * int(count) != len(pairs):
            raise InputError(_EXPECTED_ROW)
        return word, pos, _scores(probabilities)
    except InputError as error:
        raise error.at(None, number) from None
    except ValueError:
        raise InputError(_EXPECTED_ROW, line=number) from None
