"""One parse for a sentence that reached the parser in pieces, or without its quotation marks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.derivation import Derivation, glue
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.result import FRAGMENTS, Parse

OPENING, CLOSING = atom("LQU"), atom("RQU")
QUOTE_TAGS = {OPENING: "``", CLOSING: "''"}


def join_pieces(pieces: Sequence[Parse]) -> Parse:
    """The pieces' fragments under one tree. Runners-up are dropped."""
    words: list[str] = []
    dependencies = []
    for piece in pieces:
        dependencies += _renumbered(piece.dependencies, range(len(words), len(words) + len(piece.words)))
        words += piece.words
    fragments = [fragment.steps() for piece in pieces for fragment in _fragments(piece.tree)]
    pos = [tag for piece in pieces for tag in piece.pos]
    whole = Parse(words, pos, glue(fragments), FRAGMENTS, grammar=pieces[0].grammar)
    whole.dependencies = dependencies
    probabilities = [piece.probability for piece in pieces if piece.probability is not None]
    if len(probabilities) == len(pieces):
        whole.probability = math.prod(probabilities)
    return whole


def find_quotes(forms: Sequence[str]) -> dict[int, Category]:
    """The category of each quotation mark, by its position. A lone apostrophe is a possessive."""
    quotes = {}
    is_open = False
    for index, form in enumerate(forms):
        if form in ("``", "`"):
            quotes[index] = OPENING
        elif form == "''" or (form == "'" and is_open):
            quotes[index] = CLOSING
        if form in ("`", "'"):
            is_open = form == "`"
    return quotes


def restore_quotes(parse: Parse | None, forms: Sequence[str], grammar: Grammar) -> Parse:
    """Put the quotation marks of `forms` into the parse of its other words, which is None if it has none."""
    quotes = find_quotes(forms)
    kept = [index for index in range(len(forms)) if index not in quotes]
    tags = iter(parse.pos if parse else ())
    pos = [QUOTE_TAGS[quotes[index]] if index in quotes else next(tags) for index in range(len(forms))]
    if parse is None:
        marks = [[Step(Rule.WORD, mark)] for mark in quotes.values()]
        return Parse(forms, pos, glue(marks), FRAGMENTS, grammar=grammar)
    before, after = _attachments(quotes, kept, parse)
    fragments = [_with_quotes(fragment, before, after, grammar) for fragment in _fragments(parse.tree)]
    alternatives = [restore_quotes(other, forms, grammar) for other in parse.alternatives]
    whole = replace(parse, words=forms, pos=pos, steps=glue(fragments), alternatives=alternatives)
    whole.dependencies = _renumbered(parse.dependencies, kept)
    return whole


def _attachments(
    quotes: Mapping[int, Category], kept: Sequence[int], parse: Parse
) -> tuple[dict[int, list[Category]], dict[int, list[Category]]]:
    """The marks that go before and after each of the parse's words."""
    before, after = {}, {}
    for word, (start, end) in enumerate(zip([-1, *kept], [*kept, len(kept) + len(quotes)], strict=True)):
        marks = [quotes[index] for index in range(start + 1, end)]
        # Of two punctuation marks the left absorbs the right, so a quote must not be put on a comma's left.
        if word == len(kept) or (word and parse.categories[word] in parse.grammar.punctuation):
            split = len(marks)
        else:
            split = [*marks, OPENING].index(OPENING) if word else 0
        after[word - 1], before[word] = marks[:split], marks[split:]
    return before, after


def _with_quotes(
    root: Derivation, before: dict[int, list[Category]], after: dict[int, list[Category]], grammar: Grammar
) -> list[Step]:
    """Each mark is absorbed by the largest constituent that it touches."""
    nodes = list(root.postorder())
    largest_from = {node.start: node for node in nodes}
    largest_to = {node.end: node for node in nodes}
    stack: list[list[Step]] = []
    for node in nodes:
        children = [stack.pop() for _ in node.children][::-1]
        steps = [step for child in children for step in child]
        steps.append(node.step._replace(children=tuple(child[-1].category for child in children)))
        for mark in reversed(before[node.start]) if largest_from[node.start] is node else ():
            steps = [Step(Rule.WORD, mark), *steps, _absorption(mark, steps[-1].category, grammar)]
        for mark in after[node.end - 1] if largest_to[node.end] is node else ():
            steps += [Step(Rule.WORD, mark), _absorption(steps[-1].category, mark, grammar)]
        stack.append(steps)
    return stack[0]


def _absorption(left: Category, right: Category, grammar: Grammar) -> Step:
    return next(step for step in grammar.binary(left, right) if step.rule in (Rule.LP, Rule.RP))


def _fragments(tree: Derivation) -> list[Derivation]:
    if tree.rule is not Rule.GLUE:
        return [tree]
    return [fragment for child in tree.children for fragment in _fragments(child)]


def _renumbered(dependencies: Sequence[Dependency], positions: Sequence[int]) -> list[Dependency]:
    return [each._replace(head=positions[each.head], argument=positions[each.argument]) for each in dependencies]
