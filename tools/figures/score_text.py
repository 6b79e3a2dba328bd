"""Score a model's sentence splitter, the tokeniser and the lemmatiser on UD EWT dev.

The splitter is scored beside plain Punkt, which is trained on the State of the Union addresses. To tune anything,
use --held-out: it trains a splitter without every tenth document of UD's training parts, and scores it on those.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.support.files import ENCODING
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.splitter import Splitter
from ccgpipe.training.splitter import SplitterTraining
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.data.sentence_data import Paragraph, read_paragraphs, trained_splitter, ud_paragraphs
from tools.data.ud import read_conllu

_HELD_OUT = 10
Span = tuple[int, int]


def spans(pieces: Iterable[str]) -> set[Span]:
    """The pieces' spans, counted without white space so that any two divisions of a text line up."""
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
    counts = [(len(gold & predicted), len(gold) + len(predicted)) for gold, predicted in pairs]
    return 200 * sum(right for right, _ in counts) / sum(total for _, total in counts)


def splitter_scores(splitter: Splitter, paragraphs: list[Paragraph]) -> Iterator[tuple[str, float]]:
    """Token and sentence F1. A gold token that we take for a layout mark counts as missed."""
    sentences, tokens, unhyphenated = [], [], []
    for paragraph in paragraphs:
        text = paragraph.text
        predicted = list(sentences_in(text, splitter=splitter))
        counted = list(accumulate((not character.isspace() for character in text), initial=0))
        gold = spans(word for sentence in paragraph.tagged for word, _ in sentence)
        ours = {(counted[s.offset + start], counted[s.offset + end]) for s in predicted for start, end in s.spans}
        whole = {(counted[s.offset], counted[s.offset + len(s.text)]) for s in predicted}
        sentences.append((spans(paragraph.sentences), whole))
        tokens.append((gold, ours))
        unhyphenated.append((outside_hyphenated_words(gold, text), outside_hyphenated_words(ours, text)))
    yield "token F1, hyphenated words aside", f1(unhyphenated)
    yield "token F1, all tokens", f1(tokens)
    yield "sentence F1", f1(sentences)


def dev_scores(splitter: Splitter) -> Iterator[tuple[str, float]]:
    return splitter_scores(splitter, read_paragraphs(corpus_files("ud-ewt")))


def held_out_scores() -> Iterator[tuple[str, float]]:
    ud = ud_paragraphs()
    kept = {corpus: [p for p in paragraphs if p.document % _HELD_OUT] for corpus, paragraphs in ud.items()}
    splitter, _ = trained_splitter(kept, SplitterTraining())
    for corpus, paragraphs in ud.items():
        held_out = [paragraph for paragraph in paragraphs if not paragraph.document % _HELD_OUT]
        yield from ((f"{name} ({corpus})", score) for name, score in splitter_scores(splitter, held_out))


def lemma_accuracy(pipeline: "ccgpipe.Pipeline | None" = None) -> float:
    """The percentage of lemmas that match exactly, case included, from the gold tags or else the pipeline's."""
    gold = list(read_conllu(corpus_files("ud-ewt")))
    tags = [[word["xpos"] for word in sentence] for sentence in gold]
    if pipeline:
        tagged = pipeline.tag([word["form"] for word in sentence] for sentence in gold)
        tags = [[tag for _, tag in sentence] for sentence in tagged]
    matches = [
        lemmatise(word["form"], pos) == word["lemma"]
        for sentence, sentence_tags in zip(gold, tags, strict=True)
        for word, pos in zip(sentence, sentence_tags, strict=True)
    ]
    return 100 * sum(matches) / len(matches)


def scores(model: str | None) -> Iterator[tuple[str, float]]:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    paragraphs = read_paragraphs(corpus_files("ud-ewt"))
    addresses = [path.read_text(ENCODING) for path in corpus_files("state-union")]
    yield from dev_scores(Model(model).splitter)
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
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    figures = held_out_scores() if arguments.held_out else scores(arguments.model)
    for name, score in figures:
        print(f"{score:6.2f}  {name}")


if __name__ == "__main__":
    main()
