"""The rise in F1 when the parser is told part of each gold derivation.

python -m tools.figures.steering_tables masc.dev.auto [--model MODEL] [--every N]
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ccgpipe
from ccgpipe.evaluation.parses import score_parses
from ccgpipe.evaluation.systems import read_all
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.result import Parse
from tools.figures.reporting import print_table


def _fifths(items: Sequence[Any]) -> dict[int, Any]:
    return dict(list(enumerate(items))[4::5])


def _brackets(gold: Parse, is_labelled: bool) -> list[tuple[Any, ...]]:
    nodes = [node for node in gold.tree.postorder() if len(node.children) == 2]
    return [(node.start, node.end, node.category if is_labelled else None) for node in nodes]


MARKS: dict[str, Callable[[Parse], dict[str, Any]]] = {
    "nothing": lambda gold: {},
    "every fifth POS tag": lambda gold: {"pos": _fifths(gold.pos)},
    "every fifth category": lambda gold: {"categories": _fifths(gold.categories)},
    "brackets": lambda gold: {"constituents": _brackets(gold, is_labelled=False)},
    "brackets with categories": lambda gold: {"constituents": _brackets(gold, is_labelled=True)},
}


def rows(path: str, pipeline: ccgpipe.Pipeline, every: int = 1) -> Iterator[tuple[object, ...]]:
    derivations, gold = list(read_auto(path))[::every], read_all(path)[::every]
    pipeline.parse("Ready")
    for name, marks in MARKS.items():
        sentences = [ccgpipe.marked(parse.words, **marks(parse)) for parse in derivations]
        started = time.process_time()
        parses = list(pipeline.pipe(sentences))
        milliseconds = 1000 * (time.process_time() - started) / len(parses)
        unmet = sum(len(parse.unmet) for parse in parses) / max(sum(len(marked.constraints) for marked in sentences), 1)
        yield name, score_parses(gold, parses).f1, 100 * unmet, milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", metavar="AUTO")
    parser.add_argument("--model", help="default, accurate, or a model's folder")
    parser.add_argument("--encoder", metavar="DIR", help="a transformer's encoder")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth sentence")
    arguments = parser.parse_args()
    table = rows(arguments.gold, ccgpipe.load(arguments.model, encoder=arguments.encoder), arguments.every)
    print_table(["given", "F1", "constraints not met (%)", "CPU ms a sentence"], table)


if __name__ == "__main__":
    main()
