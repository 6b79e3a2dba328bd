"""Finding files in a folder laid out as the LDC's CCGbank: data/AUTO/NN/wsj_NNMM.auto, and the same for PARG."""

import argparse
import re
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName

TRAINING_SECTIONS = "02-21"
DEVELOPMENT_SECTION = "00"
TEST_SECTION = "23"
_RANGE = re.compile(r"\s*([0-9]{1,2})\s*(?:[-–]\s*([0-9]{1,2})\s*)?")


def add_ccgbank_options(parser: argparse.ArgumentParser, default_sections: str = TRAINING_SECTIONS) -> None:
    parser.add_argument("--ccgbank", metavar="DIR", help="read CCGbank from the folder that holds data/AUTO")
    parser.add_argument(
        "--sections", default=default_sections, help="of CCGbank, as in 00,02-21 (default: %(default)s)"
    )


def section_numbers(sections: str) -> list[int]:
    numbers: set[int] = set()
    for part in sections.split(","):
        found = _RANGE.fullmatch(part)
        chosen = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not chosen:
            raise InputError(f"{sections!r} is not a list of sections such as 23 or 00,02-21")
        numbers.update(chosen)
    return sorted(numbers)


def ccgbank_files(folder: PathName, sections: str, kind: str = "AUTO") -> list[Path]:
    """The AUTO or PARG files of `sections`, in order. `folder` may also be CCGbank's data or AUTO folder."""
    given = Path(folder)
    if not given.is_dir():
        raise InputError("there is no such folder", folder)
    places = [given / "data" / kind, given / kind]
    if given.resolve().name == "AUTO":
        places.append(given.resolve().parent / kind)
    root = next((place for place in places if place.is_dir()), None)
    if root is None:
        raise InputError(f"expected CCGbank's folder, but there is no data/{kind} in it", folder)
    files = []
    for number in section_numbers(sections):
        section = root / f"{number:02}"
        found = sorted(section.glob(f"[!.]*.{kind.lower()}"))  # macOS leaves ._ files beside copies
        if not found:
            raise InputError(f"section {number:02} has no .{kind.lower()} files", section)
        files += found
    return files
