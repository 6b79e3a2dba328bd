"""Build the construction bank from corpora/constructions, or score a model on its dev part."""

import argparse
import sys
from pathlib import Path

import ccgpipe
from ccgpipe.errors import InputError
from tools.data.construction_bank.building import SOURCE, generate, write_bank
from tools.data.construction_bank.frames import Frames
from tools.data.construction_bank.report import mistakes, parse_entries, report


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.data.construction_bank", description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--output", type=Path, metavar="DIR", help="write constructions.{train,dev}.auto here")
    job.add_argument("--score", metavar="MODEL", help="print this model's scores on the dev part, by construction")
    parser.add_argument("--gold-categories", action="store_true", help="with --score: give the parser the gold tags")
    parser.add_argument("--mistakes", action="store_true", help="with --score: list the sentences that are wrong")
    parser.add_argument("--source", type=Path, default=SOURCE, metavar="DIR", help="other frames and words")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        if arguments.output:
            sizes = write_bank(arguments.output, arguments.source, arguments.seed)
            print(", ".join(f"{part}: {size:,} derivations" for part, size in sizes.items()))
            return
        pipeline = ccgpipe.load(arguments.score)
        entries = list(generate(Frames(arguments.source), "dev", arguments.seed))
        parses = parse_entries(pipeline, entries, arguments.gold_categories)
    except InputError as error:
        sys.exit(str(error))
    if arguments.mistakes:
        print(mistakes(entries, parses), end="\n\n")
    print(report(entries, parses))


if __name__ == "__main__":
    main()
