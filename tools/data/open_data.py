"""The open corpora as examples for the taggers."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from ccgpipe.evaluation.tags import as_bio, find_spans
from ccgpipe.support.files import read_lines
from ccgpipe.tagging.sentences import Example
from ccgpipe.text.forms import model_forms
from ccgpipe.training.data import read_examples
from ccgpipe.treebank.chunks import chunk_tags
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.corpora.catalogue import corpus_files, find_corpus
from ccgpipe.treebank.trees import read_trees

ENTITY_CORPORA = ("wikigold", "btc", "gmb")
ENTITY_TYPES = ("PER", "LOC", "ORG")
_JOURNAL_TAGS = {"ADD": "NN", "GW": "NN", "AFX": "JJ", "NFP": "SYM", "HYPH": ":"}
_UNDIVIDED_RUN = 20  # sentences that count as a document, in a corpus that marks none


def credits(names: Iterable[str]) -> list[str]:
    return [f"{c.title}, by {c.credit} ({c.licence})" for c in map(find_corpus, names)]


def journal_tag(word: str, tag: str) -> str:
    """The Wall Street Journal's POS tag for one of UD's."""
    return "TO" if word.lower() == "to" else ":" if word in (";", "...", "-", "--") else _JOURNAL_TAGS.get(tag, tag)


def raw_text() -> list[str]:
    return ["".join(line for _, line in read_lines(path)) for path in corpus_files("state-union")]


def tree_examples(split: str, as_chunks: bool) -> list[Example]:
    """MASC's chunks, or else its words and tags as they stand."""
    trees = [tree for path in corpus_files("masc", split) for _, tree in read_trees(path)]
    if not as_chunks:
        return [Example(*zip(*tree.tagged(), strict=True)) for tree in trees if tree.words()]
    cleaned = filter(None, map(clean, trees))
    return [Example(model_forms([w.word for w in tree.words()]), chunk_tags(tree)) for tree in cleaned]


def entity_examples(paths: Sequence[Path], **columns: int) -> list[Example]:
    """Entity examples in BIO, with only the types that every corpus has, and without POS tags."""
    examples = []
    for path in paths:
        in_file = read_examples([path], "ner", "utf-8", **columns)
        is_divided = len({example.document for example in in_file}) > 1
        for number, example in enumerate(in_file):
            tags = as_bio(find_spans(example.tags, ENTITY_TYPES), len(example.tags))
            document = example.document if is_divided else number // _UNDIVIDED_RUN
            examples.append(_with_handles(Example(example.words, tags, None, (path.name, document))))
    return examples


def _with_handles(example: Example) -> Example:
    """The example with each `@` joined to its name, as our tokeniser has it and the Broad Twitter Corpus does not."""
    words: list[str] = []
    tags: list[str] = []
    for word, tag in zip(example.words, example.tags, strict=True):
        if words[-1:] == ["@"] and tags[-1] != "O":
            words[-1] += word
        else:
            words.append(word)
            tags.append(tag)
    return example._replace(words=words, tags=tags)


def entity_splits() -> tuple[list[Example], list[Example]]:
    """The training and dev examples of entities. Every tenth document is for dev."""
    examples = entity_examples([path for name in ENTITY_CORPORA for path in corpus_files(name)])
    documents = [list(group) for _, group in groupby(examples, lambda example: example.document)]
    train = [example for number, document in enumerate(documents) if number % 10 != 9 for example in document]
    return train, [example for document in documents[9::10] for example in document]
