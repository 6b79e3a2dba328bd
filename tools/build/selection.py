"""Count which nouns fill which slots in parsed raw text, and write their vectors to grammar/selection.npz.

python -m tools.build.selection

The vectors are a truncated SVD of the nouns' association with the slots. Fit the pronouns' ranker again afterwards.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.sparse import coo_array
from scipy.sparse.linalg import svds

import ccgpipe
from ccgpipe.semantics.drs.selection import SELECTION_FILE
from ccgpipe.semantics.lexicon.templates import load_templates
from ccgpipe.support.files import packaged
from ccgpipe.text.lemmas import lemmatise
from tools.data.pronoun_labels import held_out_lines, raw_lines
from tools.figures.reporting import run_tool

Arc = tuple[int, str, int, int]  # a dependency's head, category, slot and argument
SOURCES = """news-wikinews news-onestop oanc-news wiki-squad wiki-pages fiction-children textbooks gov-reports
    web-18f oanc-travel""".split()  # noqa: SIM905
_PRONOUNS = dict.fromkeys(["he", "him", "his", "she", "her", "i", "me", "my"], "he") | {"it": "it", "its": "it"}
_LEAST_COUNT, _DIMENSIONS, _GRADES, _CLUSTERS = 12, 32, 8, 60
_SMOOTHING = 10  # fillers of the average kind that are added to each slot, and slots to each noun
_lemma = cache(lambda word, tag: lemmatise(word, tag).lower())


def filled_slots(words: Sequence[str], tags: Sequence[str], arcs: Sequence[Arc]) -> Iterator[tuple[str, str]]:
    """Each noun or pronoun of a sentence, with a slot that it fills."""
    fillers = {(head, slot): argument for head, _, slot, argument in arcs}
    takers = {argument: head for head, category, slot, argument in arcs if slot > 1 and "/PP" in category}
    for head, category, slot, argument in arcs:
        tag, role, word = tags[head], "", head
        if tag == "PRP$":
            role, word, argument = "of", argument, head
        elif tag == "POS" and slot == 2:
            role, word = "of", fillers.get((head, 1), head)
        elif tag == "JJ" and slot == 1:
            role = "is"
        elif tag in ("IN", "TO") and category.endswith("/NP") and (head, slot + 1) not in fillers:
            role, word = words[head].lower(), fillers.get((head, slot - 1), takers.get(head, head))
        elif tag.startswith("VB") and "/(S[" not in category:
            role = "subject" if slot == 1 and "S[pss]" not in category else "object"
        is_noun = tags[argument].startswith("NN")
        noun = _lemma(words[argument], tags[argument]) if is_noun else _PRONOUNS.get(words[argument].lower())
        if role and noun and (lemma := _lemma(words[word], tags[word])).isalpha() and noun.isalpha():
            yield noun, f"{role} {lemma}"


def build(counts: Counter[tuple[str, str]]) -> dict[str, np.ndarray]:
    totals = Counter[str]()
    for pair, count in counts.items():
        totals[pair[0]] += count
        totals[pair[1]] += count
    kept = sorted(name for name, total in totals.items() if total >= _LEAST_COUNT)
    nouns, slots = [name for name in kept if " " not in name], [name for name in kept if " " in name]
    place = {name: at for names in (nouns, slots) for at, name in enumerate(names)}
    cells = [(place[noun], place[slot], n) for (noun, slot), n in counts.items() if noun in place and slot in place]
    rows, columns, values = np.array(cells).T
    table = coo_array((values.astype(float), (rows, columns)), (len(nouns), len(slots)))
    of_noun, of_slot = table.sum(axis=1) + 1, table.sum(axis=0) + 1
    expected = of_noun[rows] * of_slot[columns] / values.sum()
    association = coo_array((np.log1p(values / (expected + 0.5)), (rows, columns)), table.shape).tocsr()
    left, strengths, right = svds(association, _DIMENSIONS + 1, random_state=0)
    order = np.argsort(-strengths)[1:]  # the strongest direction is only frequency
    vectors = np.vstack([left, right.T])[:, order] * np.sqrt(strengths[order])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9

    def share(weights: np.ndarray, counted: coo_array, sizes: np.ndarray) -> np.ndarray:
        """The smoothed mean of the weights over each row's counts."""
        sums = counted @ weights
        return (sums + _SMOOTHING * sums.sum() / sizes.sum()) / (sizes + _SMOOTHING)

    classes = load_templates().reader.classes
    human = share(np.array([noun == "he" or "PERSON" in classes.get(noun, ()) for noun in nouns]), table.T, of_slot)
    neuter = share(np.array([noun == "it" for noun in nouns]), table.T, of_slot)
    prominent = share(np.array([slot.startswith("subject ") for slot in slots]), table, of_noun)
    of_nouns = np.column_stack([_graded(share(human, table, of_noun), of_noun), _graded(prominent, of_noun)])
    of_slots = np.column_stack([_graded(human, of_slot), _graded(neuter, of_slot)])
    clusters = [_clusters(part) for part in np.split(vectors, [len(nouns)])]
    grades = np.column_stack([np.vstack([of_nouns, of_slots]), np.concatenate([clusters[0], _CLUSTERS + clusters[1]])])
    return {
        "names": np.frombuffer("\n".join(["", *nouns, *slots]).encode(), np.uint8),
        "vectors": np.vstack([np.zeros(_DIMENSIONS), vectors * 127]).round().astype(np.int8),
        "grades": np.vstack([[0, 0, 0], grades]).astype(np.int8),
    }


def _clusters(vectors: np.ndarray) -> np.ndarray:
    """Each vector's cluster, from 1 up."""
    return 1 + kmeans2(vectors, _CLUSTERS, 20, minit="++", seed=0)[1]


def _graded(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Grades from 1 up, which are narrower at the top, where the values differ most."""
    order = np.argsort(values)
    below = np.cumsum(np.sqrt(counts[order])) / np.sqrt(counts).sum()
    return 1 + np.minimum(below**2 * _GRADES, _GRADES - 1).astype(int)[np.argsort(order)]


def write(sentences: Iterable[tuple[Sequence[str], Sequence[str], Sequence[Arc]]]) -> None:
    counts = Counter(pair for sentence in sentences for pair in filled_slots(*sentence))
    np.savez_compressed(packaged("grammar") / SELECTION_FILE, allow_pickle=False, **build(counts))


def main() -> None:
    held_out = held_out_lines()  # the ranker must not be scored on what was counted
    lines = (pair for name in SOURCES for pair in enumerate(raw_lines(name), 1) if (name, pair[0]) not in held_out)
    write(
        (parse.words, parse.pos, [(arc.head, str(arc.category), arc.slot, arc.argument) for arc in parse.dependencies])
        for parse in ccgpipe.load().parse_documents(lines)
    )


if __name__ == "__main__":
    run_tool(main)
