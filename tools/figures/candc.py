"""Training and running an existing installation of the C&C tools, as a black box."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgpipe.ccg.category import Category
from ccgpipe.errors import CcgpipeError, InputError
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.result import Parse

_FEATURE_TYPES = "[abcdemnpqrstuvwFGHIJK]"  # those of its normal-form model
_UNSAFE = re.compile(r'[|"()<>#]')  # its scripts split on these


def safe_word(word: str) -> str:
    """A spelling that C&C's scripts can read. Both systems get it."""
    return word if word in ("(", ")") else _UNSAFE.sub("_", word)


@dataclass(frozen=True)
class CandC:
    home: Path  # holds bin/, src/scripts/ccg and src/data/ccg
    work: Path
    python2: str = "python2.7"

    def known_categories(self) -> set[Category]:
        if not (self.home / "bin/parser").is_file():
            raise CcgpipeError(f"{self.home} has no bin/parser; --candc names a built copy of the C&C tools")
        known = set()
        for line in (self.home / "src/data/ccg/cats/markedup").read_text("latin-1").splitlines():
            if line.strip() and line[0] not in "#= \t":
                try:
                    known.add(Category.parse(line.strip()))
                except InputError:
                    continue
        return known

    def _run(self, command: Sequence[object], output: str, errors: str = "") -> float:
        """Run a command in the work folder, and return its CPU seconds."""
        before = os.times()
        with (
            open(self.work / output, "wb") as out,
            open(self.work / (errors or f"{output}.log"), "wb") as log,
        ):
            ended = subprocess.run(list(map(str, command)), stdout=out, stderr=log, cwd=self.work, check=False)
        if ended.returncode:
            raise CcgpipeError(f"{command[0]} failed; see {log.name}")
        return sum(os.times()[2:4]) - sum(before[2:4])

    def _estimate(self, program: str, arguments: Sequence[object], model: Path) -> float:
        """Run an estimator, and return its CPU seconds. It may exit with 0 after an error, so its weights decide."""
        weights, output = model / "weights", f"{program}.out"
        weights.unlink(missing_ok=True)
        seconds = self._run([self.home / "bin" / program, *arguments], output)
        if not (weights.is_file() and _entry_count(weights)):
            raise CcgpipeError(f"{program} wrote no weights; see {self.work / output} and its .log")
        return seconds

    def _script(self, name: str, *arguments: object, output: str) -> None:
        """Run a script of C&C's. Some forks give it a suffix, and its first line may name a wrong path, or none."""
        folder = self.home / "src/scripts/ccg"
        path = next((path for path in folder.glob(f"{name}*") if path.stem == name), None)
        if path is None:
            raise CcgpipeError(f"{folder} has no script {name}; --candc names the folder that holds bin/ and src/")
        interpreters = {"sed": ["sed", "-f"], "python": [self.python2], "perl": ["perl"]}
        first_line = path.read_text("latin-1").partition("\n")[0]
        language = first_line if first_line.startswith("#!") else {".py": "python", ".pl": "perl"}.get(path.suffix, "")
        interpreter = next((command for word, command in interpreters.items() if word in language), ["bash"])
        self._run([*interpreter, path, *arguments], output)

    def prepare(self, auto: Path) -> None:
        self._script("convert_auto", auto, output="escaped.pipe")
        self._script("convert_brackets", "escaped.pipe", output="train.pipe")
        self._script("extract_sequences", "-t", "train.pipe", output="train.pos")
        self._script("extract_sequences", "-s", "train.pipe", output="train.stagged")

    def train_tagger(self, name: str) -> float:
        """Train a tagger with C&C's defaults and its script's settings, and return the CPU seconds."""
        (self.work / name).mkdir(exist_ok=True)
        data = "train.pos" if name == "pos" else "train.stagged"
        options = ["--solver", "bfgs", "--niterations", 500, "--comment", "baseline", "--verbose"]
        seconds = self._estimate(f"train_{name}", ["--model", name, "--input", data, *options], self.work / name)
        if name == "pos":
            seen = {token.rpartition("|")[2] for token in (self.work / data).read_text().split()}
            for listing in (self.work / "pos/unknowns", self.work / "pos/number_unknowns"):
                lines = listing.read_text().splitlines()
                listing.write_text("".join(f"{x}\n" for x in lines if x in seen or not x or x.startswith("# ")))
        return seconds

    def train_parser(self, sentences: int, betas: Sequence[float]) -> float:
        """Train the parser, and return the CPU seconds of its charts and estimation, without the features'."""
        model, cats = self.work / "parser", self.home / "src/data/ccg/cats"
        shutil.copytree(cats, model / "cats", dirs_exist_ok=True)
        if not (model / "info").exists():
            self._run(
                [self.home / "bin/generate", "-t", cats, cats / "markedup", "train.pipe"], "train.deps", "train.feats"
            )
        (model / "config").write_text("# every setting is its default\n\n")
        for folder, separator, file in (
            ("feats", "^$", "train.feats"),
            ("deps", "^$", "train.deps"),
            ("stag", ".", "train.stagged"),
        ):
            (self.work / folder).mkdir(exist_ok=True)
            self._script("distribute", sentences, 1, separator, folder, file, output="distribute.out")
        self._script("count_features", 1, _FEATURE_TYPES, "train.feats", output="parser/features")
        self._script("lexicon_features", "parser/features", output="parser/lexicon")
        self._script("extract_rules", "train.pipe", output="parser/rules")
        features = _entry_count(model / "features")
        (model / "info").write_text(f"nsentences {sentences}\nnfeatures {features}\n")
        settings = f"base {self.work / 'forests'}\nmodel {model}\niterations 10000\nsmoothing gaussian\nalpha 0.6\n"
        (model / "model.config").write_text(f"{settings}norm_form true\n")
        levels = [
            "--int-betas",
            " ".join(map(str, betas)),
            "--int-dict_cutoffs",
            " ".join(["20"] * len(betas)),
        ]
        inputs = ["--nsents", sentences, "--super", "super", "--data", self.work, "--parser", model]
        seconds = self._run(
            [self.home / "bin/forests", *inputs, "--forests", self.work / "forests", *levels], "forests.out"
        )
        return seconds + self._estimate("tree_gis", [model / "model.config"], model)

    def tag(self, tokens: Path) -> float:
        return self._run([self.home / "bin/pos", "--model", "pos", "--input", tokens], "tagged")

    def multitag(self, beta: float, tokens: Path) -> float:
        command = [self.home / "bin/msuper", "--model", "super", "--input", "tagged", "--beta", beta]
        return self.tag(tokens) + self._run(command, "multitagged")

    def parse(self, printer: str, options: Sequence[object], tokens: Path) -> float:
        command = [self.home / "bin/parser", "--model", "parser", "--super", "super", "--input", "tagged"]
        return self.tag(tokens) + self._run([*command, "--printer", printer, *options], "parsed")

    def derivations(self, tokens: Path, count: int, *options: object) -> list[Parse | None]:
        """C&C's derivation of each sentence, or None where it gave up."""
        self.parse("ccgbank", options, tokens)
        lines = (self.work / "parsed").read_text().splitlines()
        (self.work / "parsed.auto").write_text("".join(f"{x}\n" for x in _derivation_lines(lines)))
        by_id = {parse.id: parse for parse in read_auto(self.work / "parsed.auto")}
        return [by_id.get(str(number)) for number in range(1, count + 1)]


def _entry_count(path: Path) -> int:
    """The number of lines in a file of a C&C model, without its preface."""
    return sum(bool(line) and not line.startswith("# ") for line in path.read_text("latin-1").splitlines())


def _derivation_lines(lines: Iterable[str]) -> Iterable[str]:
    return (line for line in lines if line.startswith(("ID=", "(<")))
