"""The predicate-argument dependencies of a derivation."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import fold_forest
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.markup import ANY_WORD
from ccgpipe.ccg.plans import Plan, plan_step
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LEXICAL_HEAD, LINK_NAMES, LOCAL, Signature

HEAD_SLOT = 0


class Dependency(NamedTuple):
    """A predicate-argument dependency.

    The word `argument` fills a slot of the word `head`. Words count from 0, slots from 1.
    """

    head: int
    category: Category
    slot: int
    argument: int
    link: str = ""  # "B" for a bounded long-range link, "U" for an unbounded one
    probability: float | None = None  # its marginal, when the parser was asked for that

    @property
    def long_range(self) -> bool:
        return bool(self.link)


class _Entry(NamedTuple):
    """A word that heads a variable (HEAD_SLOT), or a slot of a word that waits for the variable's head."""

    variable: int
    word: int
    slot: int
    link: int


def find_dependencies(steps: Iterable[Step], grammar: Grammar, words: Sequence[str] = ()) -> list[Dependency]:
    """The derivation's dependencies, sorted by head, slot and argument.

    Without the words, each has its category's usual dependencies.
    """
    categories: list[Category] = []
    filled: dict[tuple[int, int, int], int] = {}

    def leaf(step: Step, position: int) -> tuple[Signature, list[_Entry]]:
        word = words[position] if words else ANY_WORD
        signature = step.coindexation or grammar.coindexation(step.category, word)
        slots = [(HEAD_SLOT, LEXICAL_HEAD), *grammar.slots(signature, word)]
        categories.append(step.category)
        return signature, [_Entry(variable, position, slot, LOCAL) for slot, variable in slots]

    def branch(step: Step, children: list[tuple[Signature, list[_Entry]]]) -> tuple[Signature, list[_Entry]]:
        signatures, entries = zip(*children, strict=True)
        plan = plan_step(step, signatures)
        return plan.result, _replay(plan, entries, filled)

    fold_forest(steps, leaf, branch)
    return [
        Dependency(head, categories[head], slot, argument, LINK_NAMES[link])
        for (head, slot, argument), link in sorted(filled.items())
    ]


def _replay(plan: Plan, children: Iterable[list[_Entry]], filled: dict[tuple[int, int, int], int]) -> list[_Entry]:
    entries = [
        _Entry(classes[variable], word, slot, max(link, links[variable]))
        for child, classes, links in zip(children, plan.classes, plan.links, strict=True)
        for variable, word, slot, link in child
    ]
    heads: dict[int, list[int]] = {}
    for variable, word, slot, _ in entries:
        if slot == HEAD_SLOT:
            heads.setdefault(variable, []).append(word)
    kept, variable_count = [], plan.result.variable_count
    for entry in entries:
        if entry.slot != HEAD_SLOT and entry.variable in heads:
            for argument in heads[entry.variable]:
                if argument != entry.word:
                    key = entry.word, entry.slot, argument
                    filled[key] = max(entry.link, filled.get(key, LOCAL))
        elif entry.variable < variable_count:
            kept.append(entry)
    return kept
