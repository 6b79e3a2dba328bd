"""The figures in docs/semantics.md. SICK and FraCaS are read from the folder `entailment` among the corpora."""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.etree import ElementTree

import ccgpipe
from ccgpipe.pipeline.entailment import decide, load_reader, make_judge
from ccgpipe.result import OK, Parse
from ccgpipe.semantics.inference.entailment import CONTRADICTION, ENTAILMENT, NEUTRAL, OUT_OF_TIME, SECONDS
from ccgpipe.support.files import read_lines
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.corpora.catalogue import corpus_files, data_folder
from ccgpipe.treebank.trees import read_trees
from tools.figures.meaning_tools import boxer_meanings, ccg2lambda_meanings, is_first_order
from tools.figures.reporting import CCGPIPE, cost_of, print_table

_FRACAS_LABELS = {"yes": ENTAILMENT, "no": CONTRADICTION, "unknown": NEUTRAL}
_SAMPLE = 200
Row = Sequence[object]


class EntailmentProblem(NamedTuple):
    premises: list[str]
    hypothesis: str
    label: str


def masc(split: str) -> list[list[str]]:
    """The words of every tree, whether or not it converts."""
    trees = (clean(tree) for path in corpus_files("masc", split) for _, tree in read_trees(path))
    return [[leaf.word for leaf in tree.words()] for tree in trees if tree]


def sick(part: str) -> list[EntailmentProblem]:
    lines = (line for _, line in read_lines(data_folder() / "entailment" / f"SICK_{part}.txt"))
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [
        EntailmentProblem([row["sentence_A"]], row["sentence_B"], row["entailment_judgment"].lower()) for row in rows
    ]


def fracas() -> dict[str, list[EntailmentProblem]]:
    """By section, less the problems that have no definite answer."""
    sections: dict[str, list[EntailmentProblem]] = {}
    for element in ElementTree.parse(data_folder() / "entailment" / "fracas.xml").getroot():
        if element.get("class") == "section":
            problems = sections.setdefault(_text(element).lower(), [])
        elif label := _FRACAS_LABELS.get(element.get("fracas_answer", "")):
            *premises, hypothesis = map(_text, [*element.findall("p"), *element.findall("h")])
            problems.append(EntailmentProblem(premises, hypothesis, label))
    return sections


def _text(element: ElementTree.Element) -> str:
    return " ".join("".join(element.itertext()).split())


def has_formula(parse: Parse) -> bool:
    try:
        return is_first_order(parse.logic)
    except ccgpipe.FormulaTooLarge:
        return False


def coverage(model: str | None, split: str) -> Iterator[Row]:
    parses = list(ccgpipe.load(model).pipe(masc(split)))
    good = [parse for parse in parses if has_formula(parse)]
    yield len(parses), 100 * len(good) / len(parses), 100 * sum(parse.status == OK for parse in good) / len(parses)


def speed(model: str | None, text: Path) -> Iterator[Row]:
    """Of the command, less a run on one sentence. The median of three."""
    command = (
        *CCGPIPE,
        "parse",
        "--quiet",
        "--input",
        "lines",
        "--format",
        "logic",
        *(["--model", model] * bool(model)),
    )
    lines = _lines(text)
    with TemporaryDirectory() as folder:
        first = Path(folder, "first")
        first.write_text(lines[0], "utf-8")
        seconds = [cost_of(*command, text).cpu_seconds - cost_of(*command, first).cpu_seconds for _ in range(3)]
    yield len(lines), (len(lines) - 1) / median(seconds)


def entailment(
    model: str | None, sets: dict[str, list[EntailmentProblem]], wordnet: bool, strict: bool = False
) -> Iterator[Row]:
    """Precision and recall are of the answers other than neutral."""
    pipeline, judge = load_reader(model), make_judge(wordnet, SECONDS, strict)
    for name, problems in sets.items():
        counts = Counter[Any]()
        for problem in problems:
            label, obstacle = decide(judge, pipeline, problem.premises, problem.hypothesis)
            counts.update(right=label == problem.label, found=label == problem.label != NEUTRAL)
            counts.update(answered=label != NEUTRAL, wanted=problem.label != NEUTRAL, late=obstacle == OUT_OF_TIME)
        precision, recall = (100 * counts["found"] / max(1, counts[each]) for each in ("answered", "wanted"))
        yield name, len(problems), 100 * counts["right"] / len(problems), precision, recall, int(counts["late"])


def outside_tools(arguments: argparse.Namespace) -> Iterator[Row]:
    texts = {f"MASC {arguments.split}": masc(arguments.split)}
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
    parser.add_argument("measures", nargs="+", choices=("coverage", "speed", "sick", "fracas", "outside"))
    parser.add_argument("--model", metavar="MODEL")
    parser.add_argument("--split", choices=("train", "dev"), default="dev", help="of MASC")
    parser.add_argument("--part", choices=("train", "trial"), default="trial", help="of SICK")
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
    scores = ("problems", "accuracy", "precision", "recall", "out of time")
    if "speed" in measures:
        print_table(("sentences", "to formulas, a CPU second"), speed(model, arguments.text))
    if "coverage" in measures:
        print_table(("sentences", "with a formula", "and not in fragments"), coverage(model, arguments.split))
    if "sick" in measures:
        problems = sick(arguments.part)
        options = {"no word knowledge": False, "WordNet": True}
        rows = (row for name, wordnet in options.items() for row in entailment(model, {name: problems}, wordnet))
        print_table((f"SICK {arguments.part}", *scores), rows)
    if "fracas" in measures:
        print_table(("FraCaS", *scores), entailment(model, fracas(), wordnet=False))
    if "outside" in measures:
        print_table(("tool", "text", "parses", "a meaning", "a clean one"), outside_tools(arguments))


if __name__ == "__main__":
    main()
