"""Scoring a pipeline, or a file of any parser's output, against gold files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

from ccgpipe.errors import InputError
from ccgpipe.evaluation.alignment import in_order_of, pair_up, share_ids
from ccgpipe.evaluation.analysis import Analysis
from ccgpipe.evaluation.parses import Scores, score_parses
from ccgpipe.evaluation.readers import read_analyses
from ccgpipe.formats.auto_steps import StepCheck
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
    """The sentences of gold or output files. Another parser's own rules do not count against its coverage."""
    check = StepCheck(keeps_status=True)
    files = [(path, list(read_analyses(path, encoding, check))) for path in path_list(paths)]
    check.report()
    sentences = [sentence for _, in_file in files for sentence in in_file]
    for path in (path for path, in_file in files if not in_file):
        fault = InputError("there are no sentences here", path)
        if not sentences:
            raise fault
        log.warning("%s", fault)
    return sentences


def with_words(gold: Sequence[Analysis], source: Sequence[Analysis]) -> list[Analysis]:
    """The sentences of `source`, with the dependencies of `gold`.

    PARG names only the words that it links. The matching AUTO files have the rest, and their tags.
    """
    if share_ids(gold, source):
        gold = in_order_of(source, gold, "gold dependencies with no derivation")
    for pair, derivation in zip(pair_up(gold, source, "the derivations"), source, strict=True):
        if pair.is_shifted:
            raise InputError(f"the gold data{pair.gold.place} and its derivation differ in their quotation marks")
        derivation.dependencies, derivation.fault = pair.gold.dependencies, pair.gold.fault or derivation.fault
        if not derivation.fault and (pair.gold.is_missing or derivation.categories is None):
            lacked = "entry among the gold dependencies" if pair.gold.is_missing else "derivation"
            derivation.fault = InputError(f"this sentence has no {lacked}", derivation.path, derivation.line)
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
        output = read_all(system, encoding)
        if share_ids(gold, output):
            output = in_order_of(gold, output, "sentences that the gold data lacks")
        if missing := [sentence.id for sentence in output if sentence.is_missing]:
            log.warning("sentences that the system lacks, as failures: %d; the first is %s", len(missing), missing[0])
        return score_parses(gold, output)
    results = system.pipe(_input(sentence, given) for sentence in gold if not sentence.fault)
    parses = (None if sentence.fault else next(results) for sentence in gold)
    return score_parses(gold, progress_bar(parses, label="parsing", total=len(gold), unit=" sentences"))


def _input(sentence: Analysis, given: str) -> list[Any]:
    if not (sentence.has_every_word and sentence.pos and sentence.categories):
        cause = "this sentence lacks some of its words, so it cannot be parsed; give its AUTO file with --words-from"
        raise InputError(cause, sentence.path, sentence.line)
    words = [sentence.words[index] for index in range(len(sentence.words))]
    if given == "tokens":
        return words
    return list(zip(words, sentence.pos, *([sentence.categories] if given == "supertags" else []), strict=True))
