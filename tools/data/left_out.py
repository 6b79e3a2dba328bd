"""The sentences that no further corpus may bring into training."""

from collections.abc import Iterable
from pathlib import Path

from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.support.files import read_lines
from ccgpipe.training.distillation.labelling import identity
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.data import sentence_data


def known_sentences(treebank: Path, left_out: Iterable[Path]) -> set[str]:
    """The identities of the sentences in MASC, in a dev or test set, or on a line of the files `left_out`."""
    files = [*treebank.glob("*.dev.auto"), *treebank.glob("*.test.auto"), treebank / "masc.train.auto"]
    outside = sentence_data.read_paragraphs(corpus_files("ud-ewt"))
    known = {identity(parse.words) for path in files for parse in read_auto(path)}
    known |= {identity(sentence) for paragraph in outside for sentence in paragraph.sentences}
    return known | {identity(line) for path in left_out for _, line in read_lines(path)}
