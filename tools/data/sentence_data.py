"""The open corpora as paragraphs of sentences, for training and scoring the splitter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccgpipe.text.forms import model_forms
from ccgpipe.text.lexicon import learn_lexicon
from ccgpipe.text.splitter import Splitter
from ccgpipe.training.splitter import SplitterTraining, train_splitter
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.trees import read_trees
from tools.data.ud import read_conllu, starts_document, starts_paragraph

CORPORA = ("ud-train", "masc", "craft")
_CRAFT_STEP = 4  # its articles are long, and much alike
_LONGEST_PARAGRAPH = 5  # sentences, in a treebank, which marks none
_SPACE_IN_TREEBANK = re.compile(r"(?<=[(\[{$“‘]) | (?=[.,;:?!)\]}%”]|n't|'(?:s|re|ve|ll|d|m)?(?!\w))", re.IGNORECASE)


@dataclass
class Paragraph:
    """A paragraph: the raw text of each sentence, and its (word, POS) pairs."""

    document: int
    sentences: list[str] = field(default_factory=list)
    tagged: list[list[tuple[str, str]]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_paragraphs(paths: Iterable[Path]) -> list[Paragraph]:
    """Read the paragraphs of CoNLL-U files."""
    paragraphs: list[Paragraph] = []
    document = 0
    for sentence in read_conllu(paths):
        document += starts_document(sentence)
        if starts_paragraph(sentence):
            paragraphs.append(Paragraph(document))
        paragraphs[-1].sentences.append(sentence.metadata["text"])
        paragraphs[-1].tagged.append([(word["form"], word["xpos"] or "_") for word in sentence])
    return paragraphs


def read_treebank(paths: Iterable[Path]) -> Iterator[Paragraph]:
    """Read trees as paragraphs, spaced as people type. A sentence with no stop ends one, as a heading does."""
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
    return {"EWT": read_paragraphs([ewt]), "GUM": read_paragraphs(gum)}


def trained_splitter(ud: dict[str, list[Paragraph]], settings: SplitterTraining) -> tuple[Splitter, int]:
    """A splitter from these paragraphs of UD and from the treebanks, and the number of its training sentences."""
    trees = read_treebank([*corpus_files("masc", "train"), *corpus_files("craft", "train")[::_CRAFT_STEP]])
    informal, edited = ud["EWT"], [*ud["GUM"], *trees]
    tagged = [sentence for paragraph in informal + edited for sentence in paragraph.tagged]
    splitter = train_splitter(
        [paragraph.sentences for paragraph in informal],
        [paragraph.sentences for paragraph in edited],
        learn_lexicon(tagged),
        settings,
    )
    return splitter, len(tagged)
