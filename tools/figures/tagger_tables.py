"""The taggers' figures in docs/experiments.md. Each named table trains what it needs."""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import ccgpipe
from ccgpipe.evaluation import score_tags
from ccgpipe.maxent import estimate
from ccgpipe.maxent.classifier import ClassFeatures
from ccgpipe.pipeline.model import Model
from ccgpipe.questions import QuestionClassifier, coarse_class, read_questions
from ccgpipe.questions.predicates import PARSE_PREFIX, question_predicates
from ccgpipe.tagging.features.attributes import LOWER, POS_TAG
from ccgpipe.tagging.features.predicates import TAG, window
from ccgpipe.tagging.features.raw_text import word_clusters, word_evidence
from ccgpipe.tagging.sentences import Batch, Example, with_pos
from ccgpipe.tagging.span_tasks import CHUNKS
from ccgpipe.tagging.tagger import POS_BETA, Tagger
from ccgpipe.tagging.tasks import POS, SUPERTAGS
from ccgpipe.tagging.training import tag_folds, train_tagger
from ccgpipe.text.reading import sentences_in
from ccgpipe.training.data import read_examples
from ccgpipe.training.recipes import with_missing_pos
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.data import open_data
from tools.figures.reporting import print_table

Rows = Iterator[Sequence[object]]
_MATCHED_ACCURACY = 0.95
_XPOS_COLUMN, _ENTITY_COLUMN = 5, 3


def _score(tagger: Tagger, examples: Sequence[Example], spans: bool = False) -> float:
    scores = score_tags([e.tags for e in examples], tagger.tag(*Batch.of(examples)).sentences(), spans=spans)
    return scores.spans.f1 if scores.spans else scores.accuracy


def _raw_lists() -> dict[str, Any]:
    splitter = Model().splitter
    sentences = [sentence.forms for text in open_data.raw_text() for sentence in sentences_in(text, splitter=splitter)]
    return {"evidence": word_evidence(sentences), "clusters": word_clusters(sentences)}


def pos(_: argparse.Namespace) -> Rows:
    """The POS taggers' time and accuracy, on MASC's tags as they stand."""
    train, dev, test = (open_data.tree_examples(split, as_chunks=False) for split in ("train", "dev", "test"))
    plain = replace(POS.options, recased=0.0)
    for name, options, lists in (
        ("maximum entropy", plain, None),
        ("… with evidence and clusters from raw text", plain, _raw_lists()),
        ("CRF", replace(plain, model="crf"), None),
    ):
        started = time.process_time()
        tagger = train_tagger(POS, train, options, lists)
        yield name, time.process_time() - started, _score(tagger, dev), _score(tagger, test)


def outside(_: argparse.Namespace) -> Rows:
    """The default and classic models' scores on data from elsewhere."""
    model = Model()
    examples = read_examples(corpus_files("ud-ewt"), "pos", "utf-8", tag_column=_XPOS_COLUMN)
    tags = [list(map(open_data.journal_tag, e.words, e.tags)) for e in examples]
    for name in ("default", "classic"):
        predicted = [parse.pos for parse in ccgpipe.load(name).pipe(e.words for e in examples)]
        yield f"POS accuracy, UD EWT dev, `{name}`", score_tags(tags, predicted).accuracy
    gold = open_data.entity_examples(corpus_files("uner-ewt"), tag_column=_ENTITY_COLUMN)
    gold, train = (with_missing_pos(part, model) for part in (gold, open_data.entity_splits()[0]))
    yield "entity F1, UNER EWT dev", _score(model.tagger("ner"), gold, spans=True)
    yield "… CRFsuite's, from the same data", _crfsuite(train, gold)


def _window_features(example: Example) -> list[list[str]]:
    def describe(place: int) -> list[str]:
        if not 0 <= place < len(example.words):
            return ["edge"]
        word, tag = example.words[place], (example.pos or ())[place]
        return [
            word.lower(),
            f"pos={tag}",
            f"class={tag[:2]}",
            f"case={word.istitle()},{word.isupper()},{word.isdigit()}",
        ]

    return [
        ["bias", f"-3={word[-3:]}", f"-2={word[-2:]}", f"+3={word[:3]}"]
        + [f"{offset}:{feature}" for offset in range(-2, 3) for feature in describe(place + offset)]
        for place, word in enumerate(example.words)
    ]


def _crfsuite(train: Sequence[Example], gold: Sequence[Example]) -> float:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
    for example in train:
        trainer.append(_window_features(example), example.tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
        scores = score_tags([e.tags for e in gold], [tagger.tag(_window_features(e)) for e in gold], spans=True)
    return scores.spans.f1 if scores.spans else 0.0


def chunks(_: argparse.Namespace) -> Rows:
    """The chunkers' F1 on CoNLL-2000, with its own POS tags."""
    train, test = (read_examples(corpus_files("conll2000", split), "chunk") for split in ("train", "test"))
    singles = replace(CHUNKS, predicates=tuple(p for p in CHUNKS.predicates if len(p.observed) < 2))
    maxent = replace(CHUNKS.options, model="maxent")
    for name, task, options in (
        ("CRF (the default)", CHUNKS, CHUNKS.options),
        ("maximum entropy", CHUNKS, maxent),
        ("… with no written conjunctions", singles, maxent),
        ("… and 10 discovered ones", singles, replace(maxent, conjunctions=10)),
    ):
        yield name, _score(train_tagger(task, train, options), test, spans=True)


def questions(_: argparse.Namespace) -> Rows:
    data = [read_questions(corpus_files("trec-qc", split)[0], "latin-1") for split in ("train", "test")]
    predicates = [
        list(map(question_predicates, ccgpipe.load("classic").pipe(q.sentence for q in part))) for part in data
    ]
    labels, answers = ([question.label for question in part] for part in data)
    for name, prefixes in (("words alone", (PARSE_PREFIX,)), ("with the parse", ())):
        train, test = (
            [{p for p in question if not p.startswith(prefixes)} for question in part] for part in predicates
        )
        features = ClassFeatures(train, labels, coarse_class)
        classifier = features.classifier(estimate(features.events(train, labels), QuestionClassifier.ESTIMATOR).weights)
        fine = coarse = 0
        for row, answer in zip(classifier.probabilities(test), answers, strict=True):
            totals: Counter[str] = Counter()
            for label, probability in zip(classifier.classes, row, strict=True):
                totals[coarse_class(label)] += probability
            fine += classifier.classes[row.argmax()] == answer
            coarse += totals.most_common(1)[0][0] == coarse_class(answer)
        yield name, 100 * coarse / len(test), 100 * fine / len(test)


def supertags(arguments: argparse.Namespace) -> Rows:
    """Unitagging, and then the multitagging table of Curran (2004), for taggers trained on a sample of MASC."""
    train, dev = (read_examples([arguments.treebank / f"masc.{split}.auto"], "super") for split in ("train", "dev"))
    train = train[:: arguments.every]
    tagged = [Example(example.words, example.pos or ()) for example in train]
    folds = [train_tagger(POS, tagged, fold=(number, 2)) for number in range(2)]
    automatic = with_pos(dev, train_tagger(POS, tagged).tag([example.words for example in dev], beta=POS_BETA))
    linear = replace(SUPERTAGS.options, model="maxent", recased=0.0)
    curran = replace(SUPERTAGS, predicates=(*window(LOWER, -2, 2), *window(POS_TAG, -2, 2), TAG[-1], TAG[-2] & TAG[-1]))
    taggers = {
        "Curran's predicates, history-free": train_tagger(curran, train, replace(linear, history=False)),
        "Curran's predicates, forward-backward": train_tagger(curran, train, linear),
        "history-free": train_tagger(SUPERTAGS, train, replace(linear, history=False)),
        "forward-backward": train_tagger(SUPERTAGS, train, linear),
        "… with POS distributions": train_tagger(
            SUPERTAGS,
            with_pos(train, tag_folds(folds, tagged, POS_BETA)),
            replace(linear, pos_distribution=True),
        ),
        "recurrent": train_tagger(SUPERTAGS, train, replace(SUPERTAGS.options, recased=0.0)),
    }
    lexicon = taggers["recurrent"].lexicon
    commonest = [
        [
            lexicon.names[of_word if of_word >= 0 else max(of_pos, 0)]
            for of_word, of_pos in zip(
                lexicon.words.commonest(e.words), lexicon.pos.commonest(e.pos or ()), strict=True
            )
        ]
        for e in dev
    ]
    yield "commonest category", "-", 1.0, score_tags([e.tags for e in dev], commonest).accuracy, "-", "-", "-"
    for name, tagger in taggers.items():
        scores = [
            score_tags([e.tags for e in dev], tagger.tag(*Batch.of(part)).sentences()) for part in (dev, automatic)
        ]
        yield (
            name,
            "one tag",
            1.0,
            *(figure for score in scores for figure in (score.accuracy, score.sentence_accuracy)),
        )
        for beta in (0.1, 0.01, _beta_for(tagger, dev, _MATCHED_ACCURACY)):
            with_gold, with_automatic = (_coverage(tagger, part, beta) for part in (dev, automatic))
            yield name, f"{beta:.2g}", *with_gold, *with_automatic[1:]


def _beta_for(tagger: Tagger, examples: Sequence[Example], accuracy: float) -> float:
    """The beta that keeps the right category for this share of the words."""
    likely = tagger.tag(*Batch.of(examples), 0.001).probabilities()
    ratios = [
        probabilities.get(tag, 0.0) / max(probabilities.values())
        for e, sentence in zip(examples, likely, strict=True)
        for tag, probabilities in zip(e.tags, sentence, strict=True)
    ]
    return float(np.quantile(ratios, 1 - accuracy))


def _coverage(tagger: Tagger, examples: Sequence[Example], beta: float) -> tuple[float, float, float]:
    """Categories a word, and the shares of words and of sentences that have the right ones."""
    likely = tagger.tag(*Batch.of(examples), beta).probabilities()
    hits = [
        [tag in probabilities for tag, probabilities in zip(e.tags, sentence, strict=True)]
        for e, sentence in zip(examples, likely, strict=True)
    ]
    words = sum(map(len, hits))
    sizes = sum(len(probabilities) for sentence in likely for probabilities in sentence)
    return sizes / words, 100 * sum(map(sum, hits)) / words, 100 * sum(map(all, hits)) / len(hits)


_TABLES = {
    pos: ("POS tagger", "CPU seconds to train", "dev", "test"),
    outside: ("default model", "score"),
    chunks: ("chunker", "F1"),
    questions: ("features", "6 classes", "50 classes"),
    supertags: (
        "tagger",
        "beta",
        "categories a word",
        "words, gold POS",
        "sentences",
        "words, automatic POS",
        "sentences",
    ),
}


def main() -> None:
    by_name = {table.__name__: table for table in _TABLES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=by_name)
    parser.add_argument("--treebank", type=Path, default=Path("treebank"), help="what `ccgpipe corpora build` wrote")
    parser.add_argument("--every", type=int, default=4, help="the supertaggers train on one sentence in this many")
    arguments = parser.parse_args()
    for name in arguments.tables:
        print_table(_TABLES[by_name[name]], by_name[name](arguments))


if __name__ == "__main__":
    main()
