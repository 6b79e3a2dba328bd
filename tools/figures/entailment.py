"""The figures in docs/entailment.md. The sets are read from the folder `entailment` among the corpora."""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from ccgpipe.pipeline.entailment import decide, load_reader, make_judge
from ccgpipe.semantics.inference.verdict import CONTRADICTION, ENTAILMENT, NEUTRAL, OUT_OF_TIME
from ccgpipe.support.files import read_lines
from ccgpipe.text.problems import Problem, read_problems
from ccgpipe.treebank.corpora.catalogue import data_folder
from tools.figures.reporting import print_table

_TABLES = {"proofwriter": "ProofWriter", "med": "MED", "neubaroco": "NeuBAROCO", "folio": "FOLIO"}
_SETS = (*_TABLES, "fracas", "sick")
_WITH_WORDNET = ("med", "sick")
_FRACAS_LABELS = {"yes": ENTAILMENT, "no": CONTRADICTION, "unknown": NEUTRAL}
_NOT_ENTAILMENT = "not-entailment"  # MED's other label
_HEADINGS = ("set", "problems", "accuracy", "precision", "recall", "out of time", "problems a second")


def labelled(name: str) -> dict[str, list[Problem]]:
    """A set's problems, under its name or those of its sections."""
    folder = data_folder() / "entailment"
    if name == "fracas":
        return _fracas(ElementTree.parse(folder / "fracas.xml").getroot())
    if name == "sick":
        return {"SICK trial, `--no-strict`": list(filter(None, read_problems(folder / "SICK_trial.txt")))}
    rows = ((line, text.rstrip("\n").split("\t")) for line, text in read_lines(folder / f"{name}.dev.tsv"))
    return {_TABLES[name]: [Problem(cells[1:-1], cells[-1], line, cells[0]) for line, cells in rows]}


def _fracas(root: ElementTree.Element) -> dict[str, list[Problem]]:
    """By section, less the problems that have no definite answer."""
    sections: dict[str, list[Problem]] = {}
    for element in root:
        if element.get("class") == "section":
            problems = sections.setdefault(f"FraCaS {_text(element).lower()}", [])
        elif label := _FRACAS_LABELS.get(element.get("fracas_answer", "")):
            *premises, hypothesis = map(_text, [*element.findall("p"), *element.findall("h")])
            problems.append(Problem(premises, hypothesis, 0, label))
    return sections


def _text(element: ElementTree.Element) -> str:
    return " ".join("".join(element.itertext()).split())


def scores(names: Sequence[str], model: str | None, most: int | None) -> Iterator[Sequence[object]]:
    """Precision and recall are of the answers other than neutral. The speed includes parsing, but not start-up."""
    for name in names:
        for wordnet in (False, True) if name in _WITH_WORDNET else (False,):
            reader = load_reader(model)
            judge = make_judge(reader, wordnet, strict=name != "sick")
            decide(judge, reader, "A dog barks.", "A dog barks.")
            for title, problems in labelled(name).items():
                chosen, counts, start = problems[:most], Counter[str](), time.perf_counter()
                for problem in chosen:
                    verdict, label = decide(judge, reader, problem.premises, problem.hypothesis), problem.label.lower()
                    answer = _NOT_ENTAILMENT if name == "med" and verdict != ENTAILMENT else verdict.label
                    is_claim, is_wanted = (one not in (NEUTRAL, _NOT_ENTAILMENT) for one in (answer, label))
                    counts.update(right=answer == label, found=is_claim and answer == label)
                    counts.update(claimed=is_claim, wanted=is_wanted, late=verdict.reason == OUT_OF_TIME)
                speed, accuracy = len(chosen) / (time.perf_counter() - start), 100 * counts["right"] / len(chosen)
                precision, recall = (100 * counts["found"] / max(1, counts[key]) for key in ("claimed", "wanted"))
                yield (
                    title + ", WordNet" * wordnet,
                    len(chosen),
                    accuracy,
                    precision,
                    recall,
                    int(counts["late"]),
                    speed,
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=_SETS)
    parser.add_argument("--model", metavar="MODEL")
    parser.add_argument("--first", type=int, metavar="N", help="only so many problems of each set")
    arguments = parser.parse_args()
    print_table(_HEADINGS, scores(arguments.sets, arguments.model, arguments.first))


if __name__ == "__main__":
    main()
