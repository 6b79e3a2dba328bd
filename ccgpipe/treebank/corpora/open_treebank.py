"""Building the open CCG treebank: the catalogue's Penn trees as AUTO and PARG files, with their splits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.formats import Format
from ccgpipe.result import Parse
from ccgpipe.support.files import ENCODING, PathName, output_file, output_folder
from ccgpipe.support.progress import log, progress_bar
from ccgpipe.treebank.conversion.converter import Tally, convert_files
from ccgpipe.treebank.conversion.frames import learn_frames
from ccgpipe.treebank.corpora.catalogue import corpus_files, find_corpus
from ccgpipe.treebank.corpora.ccgbank import DEVELOPMENT_SECTION, TEST_SECTION, TRAINING_SECTIONS, section_numbers

TREE_CORPORA = ("masc", "craft")
_SECTIONS = {"train": TRAINING_SECTIONS, "dev": DEVELOPMENT_SECTION, "test": TEST_SECTION}


def build_open_treebank(
    output: PathName, corpora: Sequence[str] = TREE_CORPORA, as_ccgbank: bool = False
) -> dict[tuple[str, str], Tally]:
    """Write `masc.train.auto`, `masc.train.parg` and so on, or CCGbank's sections. Tallies are by corpus and split."""
    for name in corpora:
        if name not in TREE_CORPORA:
            raise InputError(f"{name!r} is not a corpus of trees; choose from {', '.join(TREE_CORPORA)}")
    if Path(output).exists() and (not Path(output).is_dir() or any(Path(output).iterdir())):
        raise InputError("the treebank needs a new or empty folder", output)
    sources = {(name, split): corpus_files(name, split) for name in corpora for split in _SECTIONS}
    # CRAFT does not mark which prepositional phrases are arguments; MASC's training trees show that.
    craft_frames = learn_frames(corpus_files("masc", "train")) if "craft" in corpora else None
    tallies = {part: Tally() for part in sources}
    documents = dict.fromkeys(_SECTIONS, 0)
    with output_folder(output) as folder:
        for (name, split), paths in sources.items():
            tally, frames = tallies[name, split], craft_frames if name == "craft" else None
            shown = progress_bar(paths, label=f"{name} {split}", unit="file")
            if as_ccgbank:
                for path in shown:
                    _write_document(convert_files([path], tally, frames=frames), folder, split, documents[split])
                    documents[split] += 1
            else:
                parses = (parse for path in shown for parse in convert_files([path], tally, frames=frames))
                _write(parses, folder / f"{name}.{split}.auto", folder / f"{name}.{split}.parg", quotes=True)
            log.info("%s %s: %s", name, split, tally.summary())
        (folder / "CREDITS.txt").write_text(_credits(tallies), ENCODING)
    return tallies


def _write_document(parses: Iterable[Parse], folder: Path, split: str, index: int) -> None:
    """Write one document's derivations. The documents of a split are dealt out over its sections in turn."""
    sections = section_numbers(_SECTIONS[split])
    earlier, place = divmod(index, len(sections))
    section = f"{sections[place]:02}"
    stem = f"wsj_{section}{earlier + 1:02}"
    parses = [replace(parse, id=f"{stem}.{number}") for number, parse in enumerate(parses, 1)]
    auto, parg = (folder / "data" / kind.upper() / section / f"{stem}.{kind}" for kind in ("auto", "parg"))
    for path in (auto, parg):
        path.parent.mkdir(parents=True, exist_ok=True)
    _write(parses, auto, parg, quotes=False)


def _write(parses: Iterable[Parse], auto_path: Path, parg_path: Path, quotes: bool) -> None:
    auto, parg = Format("auto", quotes), Format("parg", quotes)
    with output_file(auto_path) as auto_file, output_file(parg_path) as parg_file:
        for number, parse in enumerate(parses, 1):
            auto_file.write(auto.entry(parse, number))
            parg_file.write(parg.entry(parse, number))


def _credits(tallies: dict[tuple[str, str], Tally]) -> str:
    lines = ["These derivations were converted by ccgpipe from the trees of:"]
    for name in dict.fromkeys(name for name, _ in tallies):
        corpus = find_corpus(name)
        lines += [
            "",
            corpus.title,
            f"Annotated by {corpus.credit}. Licence: {corpus.licence}.",
            corpus.source,
        ]
        lines += [f"{split}: {tallies[name, split].summary()}" for split in _SECTIONS]
    return "\n".join(lines) + "\n"
