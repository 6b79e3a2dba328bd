"""Scoring a pipeline, or a file of any parser's output, against gold files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

from ccgpipe.errors import InputError
from ccgpipe.evaluation.alignment import pair_up
from ccgpipe.evaluation.analysis import Analysis
from ccgpipe.evaluation.parses import Scores, score_parses
from ccgpipe.evaluation.readers import read_analyses
from ccgpipe.result import Parse
from ccgpipe.support.files import ENCODING, PathName, path_list
from ccgpipe.support.progress import log, progress_bar

GIVEN = ("tokens", "pos", "supertags")
Paths = PathName | Sequence[PathName]


@runtime_checkable
class ParsingSystem(Protocol):
    """Anything that parses a stream of sentences, such as a pipeline."""

    def pipe(self, sentences: Iterable[Any]) -> Iterator[Parse]: ...


def read_all(paths: Paths, encoding: str = ENCODING) -> list[Analysis]:
    files = [(path, list(read_analyses(path, encoding))) for path in path_list(paths)]
    sentences = [sentence for _, own in files for sentence in own]
    for path in (path for path, own in files if not own):
        fault = InputError("there are no sentences here", path)
        if not sentences:
            raise fault
        log.warning("%s", fault)
    return sentences


def with_words(gold: Sequence[Analysis], source: Sequence[Analysis]) -> list[Analysis]:
    """The sentences of `source`, with the dependencies of `gold`.

    PARG names only the words that it links. The matching AUTO files have the rest, and their tags.
    """
    for pair, derivation in zip(pair_up(gold, source, "the derivations"), source, strict=True):
        if pair.is_shifted:
            raise InputError(f"the gold data{pair.gold.place} and its derivation differ in their quotation marks")
        derivation.dependencies, derivation.fault = pair.gold.dependencies, pair.gold.fault or derivation.fault
    return list(source)


def evaluate(gold: Paths, system: ParsingSystem | Paths, *, given: str = "tokens", encoding: str = ENCODING) -> Scores:
    """A system's scores against gold files.

    `system` is a pipeline, which is given the gold tokens, POS tags or supertags; or a file of output.
    """
    return score_system(read_all(gold, encoding), system, given, encoding)


def score_system(gold: Sequence[Analysis], system: ParsingSystem | Paths, given: str, encoding: str) -> Scores:
    if given not in GIVEN:
        raise InputError(f"a parser can be given {', '.join(GIVEN)}, not {given!r}")
    if not isinstance(system, ParsingSystem):
        return score_parses(gold, read_all(system, encoding))
    found = system.pipe(_input(sentence, given) for sentence in gold if not sentence.fault)
    parses = (None if sentence.fault else next(found) for sentence in gold)
    return score_parses(gold, progress_bar(parses, label="parsing", total=len(gold), unit=" sentences"))


def _input(sentence: Analysis, given: str) -> list[Any]:
    if not (sentence.has_every_word and sentence.pos and sentence.categories):
        cause = "this sentence lacks some of its words, so it cannot be parsed; give its AUTO file with --words-from"
        raise InputError(cause, sentence.path, sentence.line)
    words = [sentence.words[index] for index in range(len(sentence.words))]
    if given == "tokens":
        return words
    return list(zip(words, sentence.pos, *([sentence.categories] if given == "supertags" else []), strict=True))
