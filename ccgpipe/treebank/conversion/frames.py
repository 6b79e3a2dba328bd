"""Which prepositional phrases are arguments, for corpora that lack the function tag CLR."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from ccgpipe.support.files import PathName
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.labels import CLOSELY_RELATED, VERBS, first_word, is_plain
from ccgpipe.treebank.trees import Tree, read_trees

Frame = tuple[str, str]  # a verb's lemma, or "" for any verb just before the phrase, and a preposition
Frames = dict[Frame, float]  # the share of such phrases that are arguments
_PRIOR_WEIGHT = 1.0


def _phrases(tree: Tree) -> Iterator[tuple[Tree, Frame, bool]]:
    """Each prepositional phrase that could be a verb's argument, and whether it comes straight after the verb."""
    for node in tree.nodes():
        verb = node.child(*VERBS) if node.label == "VP" else None
        if verb is None:
            continue
        overt = [child for child in node.children if child.words()]
        for previous, child in itertools.pairwise(overt):
            preposition = first_word(child).lower
            if child.label == "PP" and is_plain(child) and "PRD" not in child.functions and preposition != "by":
                yield child, (lemmatise(verb.word, verb.label).lower(), preposition), previous is verb


def learn_frames(paths: Iterable[PathName]) -> Frames:
    seen: Counter[Frame] = Counter()
    related: Counter[Frame] = Counter()
    for path in paths:
        for _, raw in read_trees(path):
            for phrase, frame, is_adjacent in _phrases(tree) if (tree := clean(raw)) else ():
                for key in (frame, ("", frame[1])) if is_adjacent else (frame,):
                    seen[key] += 1
                    related[key] += not phrase.functions.isdisjoint(CLOSELY_RELATED)
    prior = {preposition: related["", preposition] / count for (verb, preposition), count in seen.items() if not verb}
    return {
        frame: (related[frame] + _PRIOR_WEIGHT * prior.get(frame[1], 0)) / (count + _PRIOR_WEIGHT)
        for frame, count in seen.items()
    }


def restore_frames(tree: Tree, frames: Frames) -> None:
    for phrase, frame, is_adjacent in _phrases(tree):
        if frames.get(frame, frames.get(("", frame[1]), 0) if is_adjacent else 0) > 0.5:
            phrase.add_function("CLR")
