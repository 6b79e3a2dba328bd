"""The open corpora as paragraphs of sentences, for training and scoring the splitter."""

import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccgpipe.support.files import ENCODING
from ccgpipe.text.forms import model_forms
from ccgpipe.text.lexicon import learn_lexicon
from ccgpipe.text.splitter import Splitter
from ccgpipe.training.splitter import SplitterTraining, train_splitter
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.trees import read_trees

CORPORA = ("ud-train", "masc", "craft")
_CRAFT_STEP = 4  # its articles are long, and much alike
_LONGEST_PARAGRAPH = 5  # sentences, in a treebank, which marks none
_SPACE_IN_TREEBANK = re.compile(r"(?<=[(\[{$“‘]) | (?=[.,;:?!)\]}%”]|n't|'(?:s|re|ve|ll|d|m)?(?!\w))", re.IGNORECASE)


@dataclass
class Paragraph:
    """The raw text of each sentence, and its (word, POS) pairs."""

    document: int
    sentences: list[str] = field(default_factory=list)
    tagged: list[list[tuple[str, str]]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_conllu(paths: Iterable[Path]) -> list[Paragraph]:
    paragraphs, document = [], 0
    for path in paths:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding=ENCODING) as lines:
            for line in lines:
                if line.startswith(("# newdoc", "# newpar ", "# newpar\n")):
                    document += line.startswith("# newdoc")
                    paragraphs.append(Paragraph(document))
                elif line.startswith("# text = "):
                    paragraphs[-1].sentences.append(line.removeprefix("# text = ").strip())
                    paragraphs[-1].tagged.append([])
                elif (columns := line.split("\t"))[0].isdecimal():
                    paragraphs[-1].tagged[-1].append((columns[1], columns[4]))
    return [paragraph for paragraph in paragraphs if paragraph.sentences]


def read_treebank(paths: Iterable[Path]) -> Iterator[Paragraph]:
    """Spaced as people type. A sentence with no stop is taken to end its paragraph, as a heading does."""
    for document, path in enumerate(paths):
        paragraph = Paragraph(document)
        for tree in filter(None, (clean(tree) for _, tree in read_trees(path))):
            tagged = tree.tagged()
            words = [{"``": "“", "''": "”", "`": "‘"}.get(form, form) for form in model_forms([w for w, _ in tagged])]
            paragraph.sentences.append(_SPACE_IN_TREEBANK.sub("", " ".join(words)))
            paragraph.tagged.append(tagged)
            has_stop = paragraph.sentences[-1].rstrip("”')]").endswith((".", "?", "!"))
            if not has_stop or len(paragraph.sentences) == _LONGEST_PARAGRAPH:
                yield paragraph
                paragraph = Paragraph(document)
        if paragraph.sentences:
            yield paragraph


def ud_paragraphs() -> dict[str, list[Paragraph]]:
    ewt, *gum = corpus_files("ud-train")
    return {"EWT": read_conllu([ewt]), "GUM": read_conllu(gum)}


def trained_splitter(ud: dict[str, list[Paragraph]], settings: SplitterTraining) -> tuple[Splitter, int]:
    """A splitter from these paragraphs of UD and from the treebanks, and the number of its training sentences."""
    trees = read_treebank([*corpus_files("masc", "train"), *corpus_files("craft", "train")[::_CRAFT_STEP]])
    informal, edited = ud["EWT"], [*ud["GUM"], *trees]
    tagged = [sentence for paragraph in informal + edited for sentence in paragraph.tagged]
    splitter = train_splitter(
        [each.sentences for each in informal], [each.sentences for each in edited], learn_lexicon(tagged), settings
    )
    return splitter, len(tagged)
