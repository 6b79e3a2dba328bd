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
    parser.add_argument("--ccgbank", metavar="DIR", help="read CCGbank from the LDC's folder")
    parser.add_argument(
        "--sections", default=default_sections, help="of CCGbank, as in 00,02-21 (default: %(default)s)"
    )


def section_numbers(sections: str) -> list[int]:
    numbers: set[int] = set()
    for part in sections.split(","):
        bounds = _RANGE.fullmatch(part)
        chosen = range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1) if bounds else ()
        if not chosen:
            raise InputError(f"{sections!r} is not a list of sections such as 23 or 00,02-21")
        numbers.update(chosen)
    return sorted(numbers)


def ccgbank_files(folder: PathName, sections: str, kind: str = "AUTO") -> list[Path]:
    """The AUTO or PARG files of `sections`, in order."""
    root = _data_folder(Path(folder), kind) / kind
    files = []
    for number in section_numbers(sections):
        section = root / f"{number:02}"
        in_section = sorted(section.glob(f"[!.]*.{kind.lower()}"))  # macOS leaves ._ files beside copies
        if not in_section:
            raise InputError(f"section {number:02} has no .{kind.lower()} files", section)
        files += in_section
    return files


def _data_folder(given: Path, kind: str) -> Path:
    """The folder that holds AUTO or PARG. The user may name it, one of those, or a folder up to three above it."""
    if not given.is_dir():
        raise InputError("there is no such folder", given)
    if given.resolve().name in ("AUTO", "PARG") and (given.resolve().parent / kind).is_dir():
        return given.resolve().parent
    for pattern in (f"data/{kind}", kind, f"[!._]*/data/{kind}", f"[!._]*/[!._]*/data/{kind}"):
        places = sorted(place.parent for place in given.glob(pattern) if place.is_dir())
        if len(places) > 1:
            raise InputError(f"there is more than one CCGbank here; name {places[0]} or {places[1]}", given)
        if places:
            return places[0]
    raise InputError(f"expected CCGbank's folder, but there is no data/{kind} in it", given)
