"""Generating the bank's parts, and writing them as AUTO files."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.errors import InputError
from ccgpipe.formats import Format
from ccgpipe.result import Parse
from ccgpipe.support.files import output_file, packaged
from tools.data.construction_bank.deriving import derive
from tools.data.construction_bank.frames import Construction, Frames, Production
from tools.data.construction_bank.sampling import Draft, Intended, Sampler, Unfillable

NAME = "constructions"
SOURCE = packaged("corpora") / NAME
PARTS = ("train", "dev")
CREDIT = "The construction bank, generated from ccgpipe's own model-labelled frames"
_DEV_ONE_IN = 12
_DEV_LEAST = 12
_DRAWS = 5000


class BankSentence(NamedTuple):
    """A generated derivation, with the dependencies that its frame intends."""

    construction: str
    parse: Parse
    intended: frozenset[Intended]
    lemmas: frozenset[str]  # of the words that came from lists


def generate(frames: Frames, part: str, seed: int = 0, per_frame: int | None = None) -> Iterator[BankSentence]:
    """Generate a part's sentences, all different. `per_frame` replaces the numbers that the constructions ask for."""
    seen: set[str] = set()
    for construction in frames.constructions:
        sampler = Sampler(frames, part, Random(f"{seed} {part} {construction.name}"))
        for number, frame in enumerate(_turns(construction, part, per_frame), 1):
            try:
                draft = _new_draft(sampler, frame, seen)
                tree = derive(draft, default_grammar())
            except InputError as error:
                raise error.at(frame.path, frame.line) from None
            words, tags = [word.text for word in draft.words], [word.pos for word in draft.words]
            parse = Parse.from_tree(words, tags, tree, id=f"{construction.name.replace(' ', '-')}.{number}")
            lemmas = frozenset(word.lemma for word in draft.words if word.lemma)
            yield BankSentence(construction.name, parse, frozenset(draft.root.intended), lemmas)


def _turns(construction: Construction, part: str, per_frame: int | None) -> list[Production]:
    """The frame of each sentence to generate."""
    frames = construction.frames[part]
    if per_frame:
        return frames * per_frame
    size = construction.size if part == "train" else max(construction.size // _DEV_ONE_IN, _DEV_LEAST)
    return list(islice(cycle(frame for frame in frames for _ in range(frame.weight)), size))


def _new_draft(sampler: Sampler, frame: Production, seen: set[str]) -> Draft:
    obstacle = "its sentences are used up"
    for _ in range(_DRAWS):
        try:
            draft = sampler.draft(frame)
        except Unfillable as error:
            obstacle = f"one draw failed at {error}"
            continue
        key = " ".join(word.text.lower() for word in draft.words)
        if key not in seen:
            seen.add(key)
            return draft
    raise InputError(f"the frame gave no new sentence in {_DRAWS} draws: {obstacle}")


def write_bank(output: Path, source: Path = SOURCE, seed: int = 0) -> dict[str, int]:
    """Write constructions.train.auto and constructions.dev.auto in a folder, and return their sizes."""
    frames, auto, sizes = Frames(source), Format("auto"), {}
    output.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        parses = [entry.parse for entry in generate(frames, part, seed)]
        Random(seed).shuffle(parses)  # so that any stretch of the file, such as a fold, has every construction
        with output_file(output / f"{NAME}.{part}.auto") as file:
            file.writelines(auto.entry(parse, number) for number, parse in enumerate(parses, 1))
        sizes[part] = len(parses)
    return sizes
