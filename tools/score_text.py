"""Score the tokeniser, the sentence splitter and the lemmatiser on UD EWT dev.

The splitter is scored beside plain Punkt, and both are trained on the State of the Union addresses.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from nltk.tokenize.punkt import PunktSentenceTokenizer

import ccgpipe
from ccgpipe.support.files import ENCODING, read_lines
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.splitter import Splitter
from ccgpipe.text.tagged_files import read_tagged
from ccgpipe.treebank.corpora.catalogue import corpus_files

_LEMMA_COLUMN, _XPOS_COLUMN = 3, 5
Span = tuple[int, int]


@dataclass
class Paragraph:
    """The raw text and the gold words of each sentence."""

    sentences: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_paragraphs() -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for _, line in read_lines(corpus_files("ud-ewt")[0]):
        if line.startswith("# newpar"):
            paragraphs.append(Paragraph())
        elif line.startswith("# text = "):
            paragraphs[-1].sentences.append(line.removeprefix("# text = ").strip())
        elif line.split("\t")[0].isdecimal():
            paragraphs[-1].words.append(line.split("\t")[1])
    return paragraphs


def spans(pieces: Iterable[str]) -> set[Span]:
    """Counted in characters other than white space, so that any two divisions of a text line up."""
    return set(pairwise(accumulate((len("".join(piece.split())) for piece in pieces), initial=0)))


def outside_hyphenated_words(tokens: set[Span], text: str) -> set[Span]:
    """Leave out each stretch between spaces that has a hyphen between two letters or digits."""
    hidden: set[int] = set()
    start = 0
    for chunk in text.split():
        triples = zip(chunk, chunk[1:], chunk[2:], strict=False)
        if any(left.isalnum() and middle == "-" and right.isalnum() for left, middle, right in triples):
            hidden.update(range(start, start + len(chunk)))
        start += len(chunk)
    return {span for span in tokens if span[0] not in hidden}


def f1(pairs: Iterable[tuple[set[Span], set[Span]]]) -> float:
    counts = [(len(gold & found), len(gold) + len(found)) for gold, found in pairs]
    return 200 * sum(right for right, _ in counts) / sum(total for _, total in counts)


def splitter_scores(name: str, splitter: Splitter, paragraphs: list[Paragraph]) -> Iterator[tuple[str, float]]:
    sentences, tokens, unhyphenated = [], [], []
    for paragraph in paragraphs:
        found = list(sentences_in(paragraph.text, splitter=splitter))
        gold, ours = spans(paragraph.words), spans(word for sentence in found for word in sentence.words)
        sentences.append((spans(paragraph.sentences), spans(sentence.text for sentence in found)))
        tokens.append((gold, ours))
        unhyphenated.append(
            (outside_hyphenated_words(gold, paragraph.text), outside_hyphenated_words(ours, paragraph.text))
        )
    yield f"token F1, hyphenated words aside ({name})", f1(unhyphenated)
    yield f"token F1, all tokens ({name})", f1(tokens)
    yield f"sentence F1 ({name})", f1(sentences)


def lemma_accuracy(pipeline: "ccgpipe.Pipeline | None" = None) -> float:
    """Exact matches, case included, from the gold tags or else the pipeline's."""
    # The lemmas are read in place of the POS column, which may be blank where a tag may not.
    gold = list(read_tagged(corpus_files("ud-ewt")[0], tag_column=_XPOS_COLUMN, pos_column=_LEMMA_COLUMN))
    tags = [sentence.tags for sentence in gold]
    if pipeline:
        tags = [[tag for _, tag in tagged] for tagged in pipeline.tag(sentence.words for sentence in gold)]
    matches = [
        lemmatise(word, pos) == lemma
        for sentence, sentence_tags in zip(gold, tags, strict=True)
        for word, pos, lemma in zip(sentence.words, sentence_tags, sentence.pos or (), strict=True)
    ]
    return 100 * sum(matches) / len(matches)


def scores(model: str | None) -> Iterator[tuple[str, float]]:
    paragraphs = read_paragraphs()
    addresses = [path.read_text(ENCODING) for path in corpus_files("state-union")]
    yield from splitter_scores("ours", Splitter.train(addresses), paragraphs)
    punkt = PunktSentenceTokenizer("\n\n".join(addresses))
    yield (
        "sentence F1 (plain Punkt)",
        f1((spans(p.sentences), spans(punkt.tokenize(p.text))) for p in paragraphs),
    )
    yield "lemma accuracy (gold POS)", lemma_accuracy()
    yield "lemma accuracy (the model's POS)", lemma_accuracy(ccgpipe.load(model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", metavar="DIR")
    for name, score in scores(parser.parse_args().model):
        print(f"{score:6.2f}  {name}")


if __name__ == "__main__":
    main()
