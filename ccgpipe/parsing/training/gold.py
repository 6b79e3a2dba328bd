"""Gold derivations as the parser would build them, and their place in a forest."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, atom
from ccgpipe.ccg.combinators import without_nb
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.derivation import Derivation, fold
from ccgpipe.ccg.grammar import CONJUNCTION, Grammar
from ccgpipe.ccg.punctuation import OPENING, reattach_marks
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.forest.packed import Forest
from ccgpipe.parsing.grammar.entries import LINK_BITS
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.decoding import dependency_part
from ccgpipe.parsing.search.passes import TwoPassSearch

_COMMON = 10  # a category that is a child this often may absorb any mark but a comma
_COMMA = atom(",")
_VERB_PHRASE = Category("S\\NP")


def canonical_steps(steps: Sequence[Step], grammar: Grammar) -> list[Step] | None:
    """A derivation with the grammar's features, and punctuation in its standard place. None if a step is no rule."""
    exact: list[Step] = []

    # Each gives a subtree's exact category, or None if a step in it is no rule.
    def leaf(step: Step, _: int) -> Category | None:
        exact.append(step._replace(coindexation=None))
        return step.category

    def branch(step: Step, children: list[Category | None]) -> Category | None:
        if None in children or not (like := grammar.like(step.category, *filter(None, children))):
            return None
        wanted = without_nb(step.category)
        exact.append(max(like, key=lambda option: (option.category is wanted, option.rule is step.rule)))
        return exact[-1].category

    return exact if fold(reattach_marks(Derivation.from_steps(steps), grammar).steps(), leaf, branch) else None


def seen_rules(derivations: Iterable[Sequence[Step]], grammar: Grammar) -> list[Step]:
    """The steps of the training data, commonest first, then absorption by every common category, and clusters."""
    counts = Counter(step for steps in derivations for step in steps if step.children)
    uses: Counter = Counter()
    for step, count in counts.items():
        uses.update(dict.fromkeys(step.children, count))
    marks = [category for category in uses if category in grammar.punctuation]
    pairs = [pair for root in grammar.roots for mark in marks for pair in ((root, mark), (mark, root))]
    for category in (category for category, count in uses.items() if count >= _COMMON):
        pairs += [(mark, category) if mark in OPENING else (category, mark) for mark in marks if mark is not _COMMA]
    absorptions = [step for pair in pairs for step in grammar.binary(*pair) if step.rule in (Rule.LP, Rule.RP)]
    return list(dict.fromkeys([*(step for step, _ in counts.most_common()), *absorptions, *_clusters(uses, grammar)]))


def _clusters(seen: Collection[Category], grammar: Grammar) -> list[Step]:
    """An argument cluster that one verb took may follow any form of verb, and be listed with commas.

    Clusters are too rare for a treebank to show each case, and apposition would stand in for the rest.
    """
    pairs = []
    for cluster in (category.without_conj for category in seen if category.conj and _is_cluster(category)):
        verbs = [category for category in seen if category.without_features is cluster.argument.without_features]
        pairs += [(left, cluster) for left in (*verbs, CONJUNCTION, _COMMA)]
    return [step for pair in pairs for step in grammar.binary(*pair) if step.rule in (Rule.BA, Rule.CONJ)]


def _is_cluster(category: Category) -> bool:
    """A function from a verb that lacks arguments to a verb phrase."""
    return category.slash == BACKWARD and category.result is _VERB_PHRASE and category.argument.slash == FORWARD


def gold_forest(
    passes: TwoPassSearch, words: np.ndarray, steps: Sequence[Step], by_dependencies: bool
) -> Forest | None:
    """The last forest cut down to the gold derivation, or else to those with just its dependencies."""
    tables, forest_parts = passes.tables, passes.parts.copy()
    kinds = forest_parts >> parts.KIND_AT
    categories = tables.numbers(step.category for step in steps if not step.children).tolist()
    wanted = [parts.pack(parts.WORD, category, word) for word, category in enumerate(categories)]
    if by_dependencies:
        judged = kinds == parts.DEPENDENCY
        forest_parts[judged] &= -1 << LINK_BITS
        listed = [tables.grammar.markup.words[number] for number in words["markup"]]
        gold = find_dependencies(steps, tables.grammar, listed)
        wanted += [dependency_part(arc, categories[arc.head]) for arc in gold]
    else:
        judged = kinds == parts.SPAN
        labels, places = np.unique(forest_parts[judged] >> parts.LABEL_AT & parts.LABEL, return_inverse=True)
        forest_parts[judged] += (tables.first_copies(labels) - labels)[places] << parts.LABEL_AT
        starts, end = [], 0
        for step in steps:
            if not step.children:
                starts.append(end)
                end += 1
                continue
            split, number = starts.pop() if len(step.children) == 2 else end, tables.step_number(step)
            if number is None:
                return None
            wanted.append(parts.pack(parts.SPAN, number, starts[-1], split, end))
    judged |= kinds == parts.WORD
    forest = passes.forest
    scores = forest.edge_scores(np.where(judged, np.where(np.isin(forest_parts, wanted), 1.0, -np.inf), 0.0))
    best, _ = forest.viterbi(scores)
    if best[-1] < len(wanted):
        return None
    # A derivation that has everything has the most that it can at each of its nodes.
    edges = forest.edges
    totals = scores + best[edges["left"]] + best[edges["right"]]
    return forest.restricted((totals == best[edges["parent"]]) & (totals > -np.inf))
