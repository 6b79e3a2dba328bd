"""Run many short records through the readers, or through `ccgpipe parse`, and fail unless memory is flat.

The peak for all the records is compared with the peak for a tenth of them.
"""

import argparse
import csv
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ccgpipe.support.files import ENCODING, packaged, read_lines
from ccgpipe.text.kinds import RECORD_KINDS
from tools.figures.reporting import CCGPIPE, Cost, cost_of, print_table

_MOST_GROWTH = 1.1
_READ = """import sys
from ccgpipe.support.files import read_lines
from ccgpipe.text.records import Fields, read_records
path, kind, count = sys.argv[1:]
assert sum(1 for _ in read_records(kind, read_lines(path), path, Fields())) == int(count)"""


def _records(count: int) -> Iterator[tuple[str, str]]:
    """Ids and texts. Each text has a new name, so that any memory kept for each word type shows."""
    lines = read_lines(packaged("corpora") / "sample.auto")
    sentences = [" ".join(leaf.split()[3] for leaf in line.split("(<L ")[1:]) for _, line in lines if line[0] == "("]
    rng = random.Random(0)
    for number in range(count):
        name = "".join(rng.choices("abcdefghiklmnoprstu", k=7)).title()
        yield f"record-{number}", f"{name} said, {rng.choice(sentences)}"


def _cost(kind: str, count: int, jobs: int | None) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / f"records.{kind}"
        with open(path, "w", encoding=ENCODING, newline="") as file:
            if kind == "csv":
                file.write("id,text\r\n")
                csv.writer(file).writerows(_records(count))
            else:
                file.writelines(json.dumps({"id": name, "text": text}) + "\n" for name, text in _records(count))
        if jobs:
            return cost_of(*CCGPIPE, "parse", path, "--input", kind, "--format", "json", "--jobs", jobs)
        return cost_of(sys.executable, "-c", _READ, path, kind, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=RECORD_KINDS)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--parse", type=int, metavar="JOBS", help="run `ccgpipe parse` with this many jobs")
    arguments = parser.parse_args()
    costs = {n: _cost(arguments.kind, n, arguments.parse) for n in (arguments.records // 10, arguments.records)}
    print_table(("records", "seconds", "CPU seconds", "peak MB"), ((n, *cost) for n, cost in costs.items()))
    few, many = costs.values()
    if many.megabytes > _MOST_GROWTH * few.megabytes:
        sys.exit("memory is not flat")


if __name__ == "__main__":
    main()
