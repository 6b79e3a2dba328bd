"""Reading a derivation into nodes: its punctuation goes, its lists are flat, and a template's phrase is one word."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ccgpipe.ccg.category import BACKWARD, Category, functor
from ccgpipe.ccg.rules import COMBINATORS, SUBSTITUTION, Rule, Step
from ccgpipe.semantics.compose.nodes import (
    APPLY,
    CHANGE,
    CHILDLESS,
    CONJ,
    CONJUNCT,
    DETERMINER,
    NOUN_MODIFIER,
    NP,
    WORD,
    N,
    Node,
    Op,
    applied,
    changed,
    leaf,
)
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.templates import Templates

_LONGEST_PHRASE = 6  # words that one template may match
_ABSORBING = (Rule.LP, Rule.RP, Rule.LTC, Rule.RTC)  # of punctuation; the last two also change the type


class Builder:
    """Makes one sentence's nodes, and lists those that the tree will ask for."""

    def __init__(self, words: Sequence[Anchor], templates: Templates, before: Callable[[int], frozenset[str]]) -> None:
        self.words, self.templates, self.before = words, templates, before
        self.leaves: list[Node] = []  # the tokens' own, though some may leave the tree
        self.at: list[Node | None] = []
        self.bare_nouns: list[Node] = []  # every N that becomes a noun phrase
        self.coordinations: list[Node] = []
        self.changes: list[Node] = []

    def built(self, steps: Iterable[Step]) -> Node:
        stack: list[Node] = []
        openers, words, at = self.templates.phrase_openers, self.words, self.at
        for step in steps:
            _, category, children, signature = step
            if not children:
                node, place = Node(WORD, category, CHILDLESS), len(at)
                node.anchor, node.start, node.end, node.signature = words[place], place, place + 1, signature
                at.append(node)
                self.leaves.append(node)
                stack.append(node)
                if self.templates.path and self._is_users(node):
                    node.mark("OWN")
                continue
            if len(children) == 1:
                node = self._changed(category, stack.pop())
            else:
                right = stack.pop()
                node = self._joined(step, stack.pop(), right)
            if (
                node.children
                and node.end - node.start <= _LONGEST_PHRASE
                and not openers.isdisjoint(words[node.start].keys)
            ):
                node = self._phrase(node)
            stack.append(node)
        return _without_conjunction(stack[0], at)

    def _is_users(self, word: Node) -> bool:
        """Whether the user's templates give the word a meaning, so that it must stay a word of its own."""
        raised = {N: [NP], NOUN_MODIFIER: [DETERMINER]}.get(word.category, [])
        return self.templates.is_users([word.category, *raised], word.anchor.keys)

    def _phrase(self, node: Node) -> Node:
        """The node as one word, if a template matches its words."""
        words = self.words[node.start : node.end]
        if len(words) < 2 or node.op is CONJUNCT:
            return node
        template = self.templates.for_phrase(node.category, words, self.before)
        if template is None:
            return node
        word = leaf(node.category, self.templates.reader.phrase(words, node.head.anchor.tag, ["FIXED"]))
        word.term = template
        self.at[node.start : node.end] = [word] * len(words)
        return word

    def _changed(self, category: Category, child: Node) -> Node:
        node = changed(category.without_conj, _without_conjunction(child, self.at))
        (self.bare_nouns if child.category.name == "N" and category.name == "NP" else self.changes).append(node)
        return node

    def _joined(self, step: Step, left: Node, right: Node) -> Node:
        op, primary, lead, category = _shape(step)
        if op is not None:
            node = Node(op, category, [right, left] if primary else [left, right], lead)
            if op is APPLY and right.category.name == "N" and left.category.is_determiner:
                self.bare_nouns.append(node)
            return _noun_conjunction(node, self.coordinations) if right.op is CONJUNCT else node
        rule, (kept, other) = step.rule, (right, left) if lead else (left, right)
        if rule in _ABSORBING:
            self.at[other.start : other.end] = [None] * (other.end - other.start)
            return kept if rule in _ABSORBING[:2] else self._changed(category, kept)
        if rule in (Rule.CONJ, Rule.UCP, Rule.FUNNY):
            if right.op is CONJUNCT:
                self.at[left.start] = None
                return right
            return Node(CONJUNCT, category, [left, self._changed(category, right) if rule is Rule.UCP else right], 1)
        if rule in (Rule.COORD, Rule.APPO):
            return self._coordinated(category, left, right)
        left, right = (_without_conjunction(child, self.at) for child in (left, right))
        if rule is Rule.GLUE:
            pieces = [piece for child in (left, right) for piece in _fragments(child)]
            return Node(Op.FRAGMENTS, category, pieces)
        kept, other = (right, left) if lead else (left, right)
        return applied(changed(functor(category, BACKWARD, category), other), changed(category, kept))

    def _coordinated(self, category: Category, left: Node, right: Node) -> Node:
        """A flat coordination. A comma takes the conjunction that ends its list."""
        link, last = right.children if right.op is CONJUNCT else (None, right)
        if link and link.category is not CONJ:
            self.at[link.start], link = None, None
        rest, inner = [last], last.children[0] if last.op is CHANGE and last.category is NP else last
        if link is None and right.op is CONJUNCT and inner.op is Op.COORDINATE:
            link, rest = inner.link, inner.children
            if inner is not last:
                (self.bare_nouns if last in self.bare_nouns else self.changes).remove(last)
                rest = [self._changed(NP, conjunct) for conjunct in rest]
        node = Node(Op.COORDINATE, category, [_without_conjunction(left, self.at), *rest])
        if link:
            node.link, link.parent = link, node
        self.coordinations.append(node)
        return node


@lru_cache(maxsize=1 << 14)
def _shape(step: Step) -> tuple[Op | None, int, int, Category]:
    """A combinator's operation, whether its functor is on the right, its lead and its category."""
    category = step.category.without_conj
    if step.rule in COMBINATORS or step.rule in SUBSTITUTION:
        op = APPLY if step.rule in COMBINATORS else Op.SUBSTITUTE
        return op, step.primary, int(step.head != step.primary), category
    return None, 0, step.head, category


def _noun_conjunction(node: Node, coordinations: list[Node]) -> Node:
    """Read CCGbank's flat `research and development`, where the first noun is N/N, as a coordination."""
    first, second = node.children
    if second.op is not CONJUNCT:
        return node
    link, last = second.children
    if first.op is not WORD or first.category is not NOUN_MODIFIER or not first.anchor.tag.startswith("NN"):
        return Node(node.op, node.category, [first, last], node.lead)
    joined = Node(Op.COORDINATE, node.category, [first.retype(N), last])
    joined.link, link.parent = link, joined
    coordinations.append(joined)
    return joined


def _without_conjunction(node: Node, at: list[Node | None]) -> Node:
    """A conjunct that found no other."""
    if node.op is not CONJUNCT:
        return node
    link, conjunct = node.children
    at[link.start : link.end] = [None] * (link.end - link.start)
    return conjunct


def _fragments(node: Node) -> Sequence[Node]:
    return node.children if node.op is Op.FRAGMENTS else [node]
