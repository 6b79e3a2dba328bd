"""The figures in docs/entailment.md. The sets are read from the folder `entailment` among the corpora."""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from ccgpipe.pipeline.entailment import decide, load_reader, make_judge
from ccgpipe.semantics.inference.entailment import SECONDS
from ccgpipe.semantics.inference.verdict import CONTRADICTION, ENTAILMENT, NEUTRAL, OUT_OF_TIME, Verdict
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


def scores(names: Sequence[str], model: str | None, most: int | None, seconds: float) -> Iterator[Sequence[object]]:
    """Precision and recall are of the answers other than neutral. The speed is in CPU time, and includes parsing.

    A problem is answered with WordNet straight after it is answered without, so that its parses are still remembered.
    """
    reader = load_reader(model)
    for name in names:
        choices = (False, True) if name in _WITH_WORDNET else (False,)
        judges = [make_judge(reader, wordnet, seconds, strict=name != "sick") for wordnet in choices]
        decide(judges[0], reader, "A dog barks.", "A dog barks.")
        for title, problems in labelled(name).items():
            chosen, tallies, spent = problems[:most], [Counter[str]() for _ in judges], 0.0
            for problem in chosen:
                for judge, tally in zip(judges, tallies, strict=True):
                    start = time.process_time()
                    verdict = decide(judge, reader, problem.premises, problem.hypothesis)
                    spent += 0.0 if judge.wordnet else time.process_time() - start
                    tally.update(_outcome(verdict, problem.label.lower(), has_two_labels=name == "med"))
            for wordnet, tally in zip(choices, tallies, strict=True):
                shares = (("right", "problems"), ("found", "claimed"), ("found", "wanted"))
                figures = [100 * tally[part] / max(1, tally[whole]) for part, whole in shares]
                speed = "" if wordnet else len(chosen) / spent
                yield (title + ", WordNet" * wordnet, len(chosen), *figures, int(tally["late"]), speed)


def _outcome(verdict: Verdict, label: str, has_two_labels: bool) -> dict[str, int]:
    answer = _NOT_ENTAILMENT if has_two_labels and verdict != ENTAILMENT else verdict.label
    is_claim, is_wanted = (one not in (NEUTRAL, _NOT_ENTAILMENT) for one in (answer, label))
    counts = {"problems": 1, "right": answer == label, "found": is_claim and answer == label}
    return counts | {"claimed": is_claim, "wanted": is_wanted, "late": verdict.reason == OUT_OF_TIME}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=_SETS)
    parser.add_argument("--model", metavar="MODEL")
    parser.add_argument("--first", type=int, metavar="N", help="only so many problems of each set")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for a problem; give more on a busy machine")
    arguments = parser.parse_args()
    print_table(_HEADINGS, scores(arguments.sets, arguments.model, arguments.first, arguments.seconds))


if __name__ == "__main__":
    main()
