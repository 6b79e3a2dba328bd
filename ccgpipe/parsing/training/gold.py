"""Gold derivations as the parser would build them, and their place in a forest."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ccgpipe.ccg.category import atom
from ccgpipe.ccg.combinators import without_nb
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.punctuation import OPENING, reattach_marks
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.forest.packed import Forest
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.decoding import dependency_part
from ccgpipe.parsing.search.workspace import Workspace

_COMMON = 10  # a category that is a child this often may absorb any mark but a comma
_COMMA = atom(",")


def canonical_steps(steps: Sequence[Step], grammar: Grammar) -> list[Step] | None:
    """With the grammar's own features and punctuation in its standard place. None if a step is no rule."""
    stack: list[Step] = []
    exact = []
    for step in reattach_marks(Derivation.from_steps(steps), grammar).steps():
        first = len(stack) - len(step.children)
        if step.children:
            children = tuple(child.category for child in stack[first:])
            wanted, like = without_nb(step.category), grammar.like(step.category, *children)
            if not like:
                return None
            step = max(like, key=lambda option: (option.category is wanted, option.rule is step.rule))
        stack[first:] = [step._replace(coindexation=None)]
        exact.append(stack[-1])
    return exact


def seen_rules(derivations: Iterable[Sequence[Step]], grammar: Grammar) -> list[Step]:
    """The steps of the training data, commonest first, and then absorption by every common category."""
    counts = Counter(step for steps in derivations for step in steps if step.children)
    uses: Counter = Counter()
    for step, count in counts.items():
        uses.update(dict.fromkeys(step.children, count))
    marks = [category for category in uses if category in grammar.punctuation]
    pairs = [pair for root in grammar.roots for mark in marks for pair in ((root, mark), (mark, root))]
    for category in (category for category, count in uses.items() if count >= _COMMON):
        pairs += [(mark, category) if mark in OPENING else (category, mark) for mark in marks if mark is not _COMMA]
    absorptions = [step for pair in pairs for step in grammar.binary(*pair) if step.rule in (Rule.LP, Rule.RP)]
    return list(dict.fromkeys([*(step for step, _ in counts.most_common()), *absorptions]))


def gold_forest(space: Workspace, words: np.ndarray, steps: Sequence[Step], by_dependencies: bool) -> Forest | None:
    """The part of the workspace's forest that is the gold derivation, or else has just its dependencies."""
    tables, found = space.tables, space.parts.copy()
    kinds = found >> parts.KIND_AT
    categories = tables.numbers(step.category for step in steps if not step.children).tolist()
    wanted = [parts.pack(parts.WORD, category, word) for word, category in enumerate(categories)]
    if by_dependencies:
        judged = kinds == parts.DEPENDENCY
        found[judged] &= ~3
        listed = [tables.grammar.markup.words[number] for number in words["markup"]]
        gold = find_dependencies(steps, tables.grammar, listed)
        wanted += [dependency_part(each, categories[each.head]) for each in gold]
    else:
        judged = kinds == parts.SPAN
        labels, places = np.unique(found[judged] >> parts.LABEL_AT & parts.LABEL, return_inverse=True)
        found[judged] += (tables.first_copies(labels) - labels)[places] << parts.LABEL_AT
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
    forest = space.forest
    scores = forest.edge_scores(np.where(judged, np.where(np.isin(found, wanted), 1.0, -np.inf), 0.0))
    best, _ = forest.viterbi(scores)
    if best[-1] < len(wanted):
        return None
    # A derivation that has everything has the most that it can at each of its nodes.
    edges = forest.edges
    totals = scores + best[edges["left"]] + best[edges["right"]]
    return forest.restricted((totals == best[edges["parent"]]) & (totals > -np.inf))
