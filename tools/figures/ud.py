"""Score `--format conllu` on UD EWT dev from raw text, with UD's own scorer and validator, and time it.

It needs `udtools`. The text is the treebank's paragraphs, with a blank line after each.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from udtools import Validator, udeval

from ccgpipe.support.files import ENCODING
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.data.sentence_data import read_paragraphs
from tools.figures.reporting import CCGPIPE, cost_of, print_table, run_tool

MEASURES = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS", "ELAS")
_COPIES = 8  # of the text, for timing
_PEER = (
    "import spacy, sys; list(spacy.load(sys.argv[1], exclude=['ner']).pipe(open(sys.argv[2]).read().split('\\n\\n')))"
)


def raw_text(gold: Path) -> str:
    return "".join(f"{paragraph.text}\n\n" for paragraph in read_paragraphs([gold]))


def scores(gold: Path, system: Path) -> dict[str, float]:
    """The F1 of each of MEASURES."""
    result = udeval.evaluate(udeval.load_conllu_file(gold), udeval.load_conllu_file(system))
    return {name: round(100 * result[name].f1, 2) for name in MEASURES}


def is_valid(path: Path, level: int = 2) -> bool:
    """Whether the validator passes a file. It prints any errors."""
    return bool(Validator(lang="en", level=level).validate_files([str(path)]).passed())


def _some_documents(gold: Path, share: float) -> str:
    documents = [f"# newdoc{rest}" for rest in gold.read_text(ENCODING).split("# newdoc")[1:]]
    chosen = random.Random(0).sample(range(len(documents)), round(share * len(documents)))
    return "".join(documents[number] for number in sorted(chosen))


def _command(model: str) -> tuple[str, ...]:
    return (*CCGPIPE, "parse", "--model", model, "--input", "text", "--format", "conllu")


def _accuracy(models: Iterable[str], gold: Path, folder: Path) -> Iterator[list[object]]:
    text, system = folder / "text.txt", folder / "system.conllu"
    text.write_text(raw_text(gold), ENCODING)
    for model in models:
        system.write_bytes(subprocess.run([*_command(model), str(text)], stdout=subprocess.PIPE, check=True).stdout)
        yield [model, *scores(gold, system).values(), "yes" if is_valid(system) else "no"]


def _speeds(commands: dict[str, tuple[str, ...]], gold: Path, folder: Path) -> Iterator[list[object]]:
    """Words a second of CPU time, less the time that a run takes on one line."""
    short, long = folder / "short.txt", folder / "long.txt"
    short.write_text("She reads the books that he wrote.\n", ENCODING)
    long.write_text(raw_text(gold) * _COPIES, ENCODING)
    words = _COPIES * sum(len(sentence) for paragraph in read_paragraphs([gold]) for sentence in paragraph.tagged)
    for name, command in commands.items():
        _, start, whole = (cost_of(*command, text, OMP_NUM_THREADS="1").cpu_seconds for text in (short, short, long))
        yield [name, words / (whole - start), start]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=["default"])
    parser.add_argument("--share", type=float, default=1, help="use this share of the documents, chosen at random")
    parser.add_argument("--speed", action="store_true", help="time the models, and do not score them")
    parser.add_argument("--peer", help="a spaCy model's name or folder, to time beside them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, gold = Path(name), Path(name) / "gold.conllu"
        gold.write_text(_some_documents(corpus_files("ud-ewt")[0], arguments.share), ENCODING)
        if arguments.speed or arguments.peer:
            commands = {model: _command(model) for model in arguments.model}
            if arguments.peer:
                commands[f"spaCy {Path(arguments.peer).name}"] = (sys.executable, "-c", _PEER, arguments.peer)
            print_table(["system", "words a second", "seconds to start"], _speeds(commands, gold, folder))
        else:
            print_table(["model", *MEASURES, "valid"], _accuracy(arguments.model, gold, folder))


if __name__ == "__main__":
    run_tool(main)
