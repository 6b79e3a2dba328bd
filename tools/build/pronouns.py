"""Fit the ranker of grammar/pronouns.npz, and score it on the texts that are held out.

python -m tools.build.pronouns ud-train/en_gum*.conllu.xz [--fit]

The corpus raw-text must be there too, for the passages of tools/data/pronoun_labels.tsv.
"""

import argparse
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

import ccgpipe
from ccgpipe.semantics.drs.agreement import nominative
from ccgpipe.semantics.drs.ranking import RANKER_FILE, Ranker, standard_ranker
from ccgpipe.support.files import packaged
from tools.build.pronoun_network import fit
from tools.build.pronoun_readings import OUTCOMES, Composed, Reading, composed
from tools.data.gum import Annotated, read_gum
from tools.data.pronoun_examples import read_examples
from tools.data.pronoun_labels import read_passages
from tools.figures.reporting import print_table, run_tool

_HELD_OUT = 4  # every so many of GUM's documents
_NETWORKS = 3
_EXCERPT = 6  # sentences
_SHORT_WEIGHT = 6.0  # of the short texts' examples
_CONFIDENCES = (0.65, 0.8, 0.9)


def excerpt(document: Composed) -> Composed:
    """A few sentences from the first after the opening that has a pronoun, whose antecedent may then be missing."""
    later = list(document.sentences.items())[1:]
    starts = (at for at, (_, sentence) in enumerate(later) if any(word.tag == "PRP" for word in sentence.words))
    return Composed(document.gold, dict(later[next(starts, len(later)) :][:_EXCERPT]))


def train(documents: Sequence[Composed], short: Sequence[Composed]) -> Ranker:
    """Fit a first ranker to the right readings, and then a second to the texts as the first reads them."""
    first = fit([example for document in [*documents[::3], *short] for example in Reading(document, None).examples()])
    documents = [*documents, *map(excerpt, documents[::3])]
    examples = [example for document in documents for example in Reading(document, first).examples()]
    examples += [example for document in short for example in Reading(document, first).examples(_SHORT_WEIGHT)]
    return fit(examples, _NETWORKS)


def write(ranker: Ranker) -> None:
    np.savez_compressed(packaged("grammar") / RANKER_FILE, allow_pickle=False, **ranker.arrays())
    standard_ranker.cache_clear()


def report(documents: Sequence[Composed]) -> None:
    """Print each kind of pronoun's outcomes, and how often the links of each confidence are right."""
    counts, links = Counter[tuple[str, str]](), Counter[tuple[int, str]]()
    for document in documents:
        for word, mention, outcome in Reading(document, standard_ranker()).outcomes():
            counts.update([(nominative(word) if word.form[0] in "IiTt" else "he, she", outcome), ("all", outcome)])
            if mention and outcome in ("right", "wrong"):
                links[bisect(_CONFIDENCES, mention.confidence), outcome] += 1
    rows: list[Sequence[object]] = []
    for kind in ("he, she", "it", "they", "all"):
        total = sum(counts[kind, outcome] for outcome in OUTCOMES)
        rows.append([kind, total, *(f"{counts[kind, outcome] / total:.1%}" for outcome in OUTCOMES)])
    print_table(["pronouns", "count", *OUTCOMES], rows)
    bands = [(least, links[band, "right"], links[band, "wrong"]) for band, least in enumerate([0, *_CONFIDENCES])]
    rows = [[f"{least}", right + wrong, f"{right / max(right + wrong, 1):.0%}"] for least, right, wrong in bands]
    print_table(["confidence from", "links", "right"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="GUM in CoNLL-U, with its Entity annotation")
    parser.add_argument("--fit", action="store_true", help="fit the ranker anew, and write it")
    options, pipeline = parser.parse_args(), ccgpipe.load()

    def read(documents: Iterable[Annotated]) -> list[Composed]:
        return [composed(gold, list(pipeline.parse_text(gold.text))) for gold in documents if gold.is_written]

    gum = list(read_gum(options.files))
    if options.fit:
        fitted = [*read_passages("fitted"), *(gold for place, gold in enumerate(gum) if place % _HELD_OUT)]
        write(train(read(fitted), read(read_examples())))
    report(read(read_passages("held-out")))
    report(read(gum[::_HELD_OUT]))


if __name__ == "__main__":
    run_tool(main)
