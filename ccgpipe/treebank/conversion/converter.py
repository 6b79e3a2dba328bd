"""Penn-style trees to CCGbank-style derivations, after Hockenmaier and Steedman (2007)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ccgpipe.ccg.category import MAX_ATOMS, atom
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.punctuation import absorb_marks
from ccgpipe.result import Parse
from ccgpipe.support.files import ENCODING, STANDARD_STREAM, PathName
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.conversion.conventions import follow_conventions
from ccgpipe.treebank.conversion.derivations import Deriver
from ccgpipe.treebank.conversion.frames import Frames, restore_frames
from ccgpipe.treebank.conversion.marks import category_name, lift_marks
from ccgpipe.treebank.conversion.sentences import split_sentences
from ccgpipe.treebank.conversion.structure import find_roles
from ccgpipe.treebank.conversion.traces import read_null_elements
from ccgpipe.treebank.labels import MARKS, ConversionError
from ccgpipe.treebank.trees import UNTAGGED, Tree, read_trees


class FailedTree(NamedTuple):
    """A tree that did not convert, with its place and the cause."""

    path: PathName
    line: int
    error: ConversionError


@dataclass
class Tally:
    """Trees with words, by outcome. A tree of several sentences has converted only if all of them have."""

    converted: int = 0
    wordless: int = 0
    failures: list[FailedTree] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.converted / max(self.converted + len(self.failures), 1)

    def reasons(self) -> list[tuple[str, int]]:
        return Counter(failure.error.reason for failure in self.failures).most_common()

    def summary(self) -> str:
        total = self.converted + len(self.failures)
        skipped = f"; {self.wordless:,} more had no words" if self.wordless else ""
        return (
            f"converted {self.converted:,} of {total:,} trees ({self.rate:.1%}), {len(self.failures):,} failed{skipped}"
        )


def convert_tree(tree: Tree, frames: Frames | None = None, grammar: Grammar | None = None) -> list[Parse]:
    """A derivation for each sentence of the tree: none if it has no words. Raises ConversionError."""
    for node in tree.nodes():
        if node.label == UNTAGGED or (node.word and node.children):
            raise ConversionError("a word has no tag of its own", node.word[:40])
    cleaned = clean(tree)
    if cleaned is None or all(word.label in MARKS for word in cleaned.words()):
        return []
    if frames:
        restore_frames(cleaned, frames)
    return [_convert_sentence(sentence, grammar or default_grammar()) for sentence in split_sentences(cleaned)]


def _convert_sentence(tree: Tree, grammar: Grammar) -> Parse:
    tokens = lift_marks(tree)
    words, tags = [token.word for token in tokens], [token.label for token in tokens]
    follow_conventions(tree)
    read_null_elements(tree)
    deriver = Deriver(grammar)
    try:
        find_roles(tree)
        root = deriver.root(tree)
    except RecursionError:
        raise ConversionError("nested too deeply") from None
    leaves = [leaf.start for leaf in root.leaves()]
    if leaves != sorted(set(leaves)):
        raise ConversionError("words out of order")
    if any(node.category.size >= 2 * MAX_ATOMS for node in root.postorder()):
        raise ConversionError("category too large")
    absorbed = [token for token in tokens if token.label in MARKS and token not in deriver.used_marks]
    marks = {mark.position: atom(category_name(mark)) for mark in absorbed}
    if len(leaves) + len(marks) != len(tokens):
        raise ConversionError("words left over")
    return Parse.from_tree(words, tags, absorb_marks(root, marks, grammar), grammar=grammar)


def convert_files(
    paths: Iterable[PathName], tally: Tally, encoding: str = ENCODING, frames: Frames | None = None
) -> Iterator[Parse]:
    """The derivations of the files' trees.

    A derivation's ID is its file's name and its tree's number, with one more for a tree that was cut.
    """
    for path in paths:
        name = "stdin" if path == STANDARD_STREAM else Path(path).stem
        for number, (line, tree) in enumerate(read_trees(path, encoding), 1):
            try:
                parses = convert_tree(tree, frames)
            except ConversionError as error:
                tally.failures.append(FailedTree(path, line, error.with_traceback(None)))
                continue
            tally.converted += bool(parses)
            tally.wordless += not parses
            for part, parse in enumerate(parses, 1):
                yield replace(parse, id=f"{name}.{number}" + (f".{part}" if len(parses) > 1 else ""))
