"""The step that builds the stage `ud`, from UD's training parts and our parses of their text."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import conllu
import numpy as np

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.splitter import Splitter
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.ud.model import STAGE, ArcTemplates, UdModel
from tools.build.run import Run, Step
from tools.build.ud_data import Example, example
from tools.build.ud_templates import ARC_PAIRS, ARC_WORDS, LABELS
from tools.build.ud_training import Recipe, find_labels, train_attacher, train_labeller
from tools.data.open_data import credits
from tools.data.ud import read_conllu, starts_document

CORPUS = "ud-train"
ATTACHER = Recipe(width=64, features=36_000, epochs=8)
LABELLER = Recipe(width=96, features=40_000, epochs=5, rate=0.05, output_rate=0.04)
# The default model has seen this text, so it errs less here than it will in use. The classic one has not.
_PARSERS = ("refined", "refined", "classic")
_HELD_OUT = 10
_RAREST = 2


def lemma_exceptions(sentences: Sequence[conllu.TokenList]) -> dict[str, str]:
    """The usual lemma of each word and tag, where our lemmatiser gives another."""
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for word in (word for sentence in sentences for word in sentence if word["xpos"] and word["lemma"] != "_"):
        counts[word["form"], word["xpos"]][word["lemma"]] += 1
    usual = ((form, tag, *lemmas.most_common(1)[0]) for (form, tag), lemmas in counts.items())
    return {
        f"{form} {tag}": lemma
        for form, tag, lemma, count in usual
        if count >= _RAREST and lemma != lemmatise(form, tag)
    }


def case_labels(sentences: Sequence[conllu.TokenList]) -> frozenset[str]:
    counts = Counter(label for sentence in sentences for word in sentence for label, _ in word["deps"] or ())
    return frozenset(label for label, count in counts.items() if count >= _RAREST and ":" in label)


def examples_of(
    sentences: Sequence[conllu.TokenList], parsers: Sequence[Path | str], splitter: Splitter
) -> Iterator[Example]:
    """The sentences as examples, with the parsers taking turns."""
    for turn, name in enumerate(parsers):
        share = sentences[turn :: len(parsers)]
        text = "\n".join(sentence.metadata["text"] for sentence in share)
        parses = ccgpipe.load(name).pipe(sentences_in(text, "lines", splitter))
        yield from filter(None, map(example, parses, share))


def train(sentences: Sequence[conllu.TokenList], examples: Sequence[Example]) -> UdModel:
    attacher = train_attacher(examples, ArcTemplates(ARC_WORDS.split(), ARC_PAIRS.split()), ATTACHER)
    trees = [attacher.attach(example.attributes) for example in examples]
    labels = find_labels(examples, LABELS.split())
    labeller = train_labeller(examples, trees, labels, LABELLER)
    return UdModel(attacher, labels, labeller, lemma_exceptions(sentences), case_labels(sentences))


def accuracy(model: UdModel, examples: Sequence[Example]) -> dict[str, float]:
    """The percentage of our words with the right head, with the right head and relation, and with the right UPOS."""
    rows = [
        (head == gold_head, head == gold_head and relation == gold_relation, bool(gold) and tag.upos == gold.upos)
        for attributes, gold_heads, gold_relations, gold_tags in examples
        for head, relation, tag, gold_head, gold_relation, gold in zip(
            *model.analyse(attributes), gold_heads, gold_relations, gold_tags, strict=True
        )
    ]
    return dict(zip(("heads", "relations", "UPOS"), (100 * np.mean(rows, axis=0)).round(2).tolist(), strict=True))


def build_converter(run: Run) -> None:
    """Train the converter on all the sentences."""
    sentences = list(read_conllu(corpus_files(CORPUS)))
    examples = list(examples_of(sentences, [run.path(name) for name in _PARSERS], run.model("splitter").splitter))
    counts = {"sentences": len(examples), "words": sum(len(example.heads) for example in examples)}
    stage = run.trainer([CORPUS], credits([CORPUS])).store(STAGE, train(sentences, examples), **counts)
    settings = {"attacher": ATTACHER._asdict(), "labeller": LABELLER._asdict(), "parsers": list(_PARSERS)}
    run.write({STAGE: replace(stage, settings=settings)})


CONVERTER = Step("ud", build_converter, ("splitter", "refined", "classic"), [CORPUS])


def main() -> None:
    """For tuning: train without every tenth document, and score those. The embedded models parse."""
    argparse.ArgumentParser(description=main.__doc__).parse_args()
    kept, held_out, document = list[conllu.TokenList](), list[conllu.TokenList](), 0
    for sentence in read_conllu(corpus_files(CORPUS)):
        document += starts_document(sentence)
        (kept if document % _HELD_OUT else held_out).append(sentence)
    model = train(kept, list(examples_of(kept, ["default", "default", "classic"], Model().splitter)))
    for name in ("default", "classic"):
        print(name, accuracy(model, list(examples_of(held_out, [name], Model().splitter))))


if __name__ == "__main__":
    main()
