"""The figures in docs/semantics.md: agreement with NLTK, speed, and the meanings that other tools build."""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import ccgpipe
from ccgpipe.result import OK, Parse
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.formulas import to_expression
from ccgpipe.support.files import read_lines
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.trees import read_trees
from tools.figures.drt_agreement import agrees
from tools.figures.meaning_tools import boxer_meanings, ccg2lambda_meanings
from tools.figures.reporting import print_table, run_tool

_SAMPLE = 200
_DOCUMENT_LINES = 20
Row = Sequence[object]


def masc(split: str) -> list[list[list[str]]]:
    """For each file, the words of every tree, whether or not it converts."""
    files = ([clean(tree) for _, tree in read_trees(path)] for path in corpus_files("masc", split))
    return [[[leaf.word for leaf in tree.words()] for tree in trees if tree] for trees in files]


def has_agreeing_formula(discourse: Discourse, parse: Parse) -> bool:
    """Whether the next sentence has a closed formula that agrees with NLTK's. One that is refused has not."""
    try:
        box = discourse.add(parse).basic()
        return agrees(to_expression(box), box)
    except ccgpipe.FormulaTooLarge:
        return False


def agreement(model: str | None, split: str) -> Iterator[Row]:
    """Each file is read as one document."""
    pipeline, total, agreeing = ccgpipe.load(model), 0, list[bool]()
    for sentences in masc(split):
        discourse, total = Discourse(), total + len(sentences)
        agreeing += [parse.status == OK for parse in pipeline.pipe(sentences) if has_agreeing_formula(discourse, parse)]
    yield total, len(agreeing), 100 * len(agreeing) / total, 100 * sum(agreeing) / total


def speed(model: str | None, path: Path) -> Iterator[Row]:
    """One pass through fresh text, after start-up. Every 20 lines are one document of running text."""
    lines, pipeline = _lines(path), ccgpipe.load(model)
    texts = [" ".join(lines[start : start + _DOCUMENT_LINES]) for start in range(0, len(lines), _DOCUMENT_LINES)]
    str(pipeline.document("A dog barked. It left.").drs)
    started, sentences, referents = time.process_time(), 0, 0
    for document in pipeline.documents(texts):
        sentences, referents = sentences + len(document), referents + len(document.drs.referents)
    yield sentences, referents, sentences / (time.process_time() - started)


def outside_tools(arguments: argparse.Namespace) -> Iterator[Row]:
    texts = {f"MASC {arguments.split}": [words for sentences in masc(arguments.split) for words in sentences]}
    if arguments.text:
        texts[arguments.text.name] = [line.split() for line in _lines(arguments.text)]
    pipeline = ccgpipe.load(arguments.model, chunks=True, entities=True)
    for name, sentences in texts.items():
        parses = list(pipeline.pipe(random.Random(0).sample(sentences, min(_SAMPLE, len(sentences)))))
        if arguments.boxer:
            yield "Boxer", name, len(parses), *_tally(boxer_meanings(arguments.boxer, parses))
        if arguments.ccg2lambda:
            meanings = ccg2lambda_meanings(arguments.ccg2lambda, arguments.python, parses)
            yield "ccg2lambda", name, len(parses), *_tally(meanings)


def _tally(meanings: dict[int, bool]) -> tuple[int, int]:
    return len(meanings), sum(meanings.values())


def _lines(path: Path) -> list[str]:
    return [line.strip() for _, line in read_lines(path) if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=("agreement", "speed", "outside"))
    parser.add_argument("--model", metavar="MODEL")
    parser.add_argument("--split", choices=("train", "dev"), default="dev", help="of MASC")
    parser.add_argument("--text", type=Path, help="a sentence a line, to time and to give to the outside tools")
    parser.add_argument("--boxer", type=Path, metavar="PROGRAM")
    parser.add_argument("--ccg2lambda", type=Path, metavar="DIR", help="a checkout")
    parser.add_argument("--python", default="python3", help="one with ccg2lambda's requirements")
    arguments = parser.parse_args()
    model, measures = arguments.model, arguments.measures
    if "speed" in measures and not arguments.text:
        parser.error("speed needs --text")
    if "outside" in measures and not (arguments.boxer or arguments.ccg2lambda):
        parser.error("outside needs --boxer or --ccg2lambda")
    if "speed" in measures:
        print_table(("sentences", "referents", "to a resolved DRS, a CPU second"), speed(model, arguments.text))
    if "agreement" in measures:
        print_table(("sentences", "agree", "%", "% and not in fragments"), agreement(model, arguments.split))
    if "outside" in measures:
        print_table(("tool", "text", "parses", "a meaning", "a clean one"), outside_tools(arguments))


if __name__ == "__main__":
    run_tool(main)
