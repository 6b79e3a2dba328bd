"""Searching derivations with TGrep2's patterns, as NLTK implements them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from nltk.tree import ParentedTree

from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule
from ccgpipe.errors import InputError
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.formats.auto_steps import is_lawful
from ccgpipe.result import FRAGMENTS, OK, Parse
from ccgpipe.result.positions import Selection
from ccgpipe.support.files import ENCODING, PathName
from ccgpipe.treebank.patterns import Pattern

_LINKS = {"": "local", "B": "bounded", "U": "unbounded"}


class Match(NamedTuple):
    """A node of a derivation that a pattern found. For a word, its tag or its dependency, that is the word's leaf."""

    parse: Parse
    node: Derivation

    @property
    def text(self) -> str:
        return " ".join(self.parse.words[self.node.start : self.node.end])

    @property
    def constituent(self) -> Parse:
        """The node's own derivation, with the dependencies inside it."""
        parse, words, steps = self.parse, Selection(range(self.node.start, self.node.end)), self.node.steps()
        is_whole = self.node.rule is not Rule.GLUE and all(is_lawful(step, parse.grammar) for step in steps)
        return replace(
            parse,
            words=words.take(parse.words),
            pos=words.take(parse.pos),
            steps=steps,
            status=OK if parse.status == OK or is_whole else FRAGMENTS,
            id=None,
            text="",
            spans=None,
            probability=None,
            derivation_count=None,
            alternatives=(),
            unmet=(),
            chunks=parse.chunks and words.take(parse.chunks),
            entities=parse.entities and words.take(parse.entities),
        )


def search(
    pattern: str, corpus: PathName | Parse | Iterable[PathName | Parse], *, encoding: str = ENCODING
) -> Iterator[Match]:
    """The matches of a TGrep2 pattern in parses or AUTO files, in order. Runners-up are not searched."""
    matcher = Matcher(pattern)
    sources = [corpus] if isinstance(corpus, str | os.PathLike | Parse) else corpus
    return (
        match
        for source in sources
        for parse in ([source] if isinstance(source, Parse) else read_auto(source, encoding))
        for match in matcher.matches(parse)
    )


class Matcher:
    """A pattern, to be matched against parses."""

    def __init__(self, pattern: str) -> None:
        self._pattern = Pattern(pattern)

    def matches(self, parse: Parse) -> list[Match]:
        """A parse's matches, from left to right, each node once and before those inside it."""
        try:
            trees, owners = zip(*_trees(parse), strict=True)
            nodes = dict.fromkeys(compress(owners, self._pattern.matching(trees)))
        except RecursionError:
            raise InputError("this derivation is too deep to search", line=parse.line) from None
        return [Match(parse, node) for node in sorted(reversed(nodes), key=lambda node: (node.start, -node.end))]


def _trees(parse: Parse) -> list[tuple[ParentedTree, Derivation]]:
    """Every node of the tree that patterns see, in postorder, with the derivation's node that it belongs to.

    A step is `category < rule < children`, and a leaf is `category < POS < word < what is known of the word`.
    """
    nodes: list[tuple[ParentedTree, Derivation]] = []
    tokens, tops = parse.tokens, dict[Derivation, ParentedTree]()

    def add(label: str, node: Derivation, *children: ParentedTree) -> ParentedTree:
        nodes.append((ParentedTree(label, list(children)), node))
        return nodes[-1][0]

    def facts(leaf: Derivation) -> Iterator[ParentedTree]:
        yield add(f"lemma-{tokens[leaf.start].lemma}", leaf)
        for head, _, slot, argument, link, _ in parse.dependencies:
            if leaf.start in (head, argument):
                role, other, at = ("slot", "filler", argument) if leaf.start == head else ("fills", "head", head)
                yield add(
                    f"{role}-{slot}", leaf, add(f"link-{_LINKS[link]}", leaf), add(f"{other}-{tokens[at].lemma}", leaf)
                )

    for node in parse.tree.postorder():
        if node.is_leaf:
            below = add(tokens[node.start].pos, node, add(tokens[node.start].word, node, *facts(node)))
        else:
            below = add(f"rule-{node.rule}", node, *map(tops.pop, node.children))
        tops[node] = add(node.category.text, node, below)
    return nodes
