"""One parse for a sentence that reached the parser in pieces, or without its quotation marks."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.derivation import Derivation, glue
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.punctuation import absorb_marks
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
    spaced: dict[Derivation, Derivation] = {}
    for node in parse.tree.postorder():
        children = [spaced[child] for child in node.children]
        spaced[node] = Derivation(node.category, node.rule, children, None if children else kept[node.start])
    steps = absorb_marks(spaced[parse.tree], quotes, grammar).steps()
    alternatives = [restore_quotes(other, forms, grammar) for other in parse.alternatives]
    whole = replace(parse, words=forms, pos=pos, steps=steps, alternatives=alternatives)
    whole.dependencies = _renumbered(parse.dependencies, kept)
    return whole


def _fragments(tree: Derivation) -> list[Derivation]:
    if tree.rule is not Rule.GLUE:
        return [tree]
    return [fragment for child in tree.children for fragment in _fragments(child)]


def _renumbered(dependencies: Sequence[Dependency], positions: Sequence[int]) -> list[Dependency]:
    return [each._replace(head=positions[each.head], argument=positions[each.argument]) for each in dependencies]
