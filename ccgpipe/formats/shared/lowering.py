"""A derivation in fewer kinds of rule, for tools that know only the combinators, punctuation and type-changing."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, functor
from ccgpipe.ccg.derivation import Derivation, fold
from ccgpipe.ccg.rules import SUBSTITUTION, Rule, Step
from ccgpipe.formats.shared.escaping import treebank_words
from ccgpipe.result import Token

_SIDE_BY_SIDE = (Rule.APPO, Rule.FUNNY, Rule.GLUE, Rule.OTHER)


def as_modifier(category: Category) -> Category:
    """The category with `X[conj]` written as `X\\X`, as those tools write it."""
    return functor(category.without_conj, BACKWARD, category.without_conj) if category.conj else category


def lowered(steps: Sequence[Step], kept: Collection[Rule] = ()) -> Derivation:
    """The derivation in those fewer rules, and any that are in `kept`."""
    return fold(steps, lambda step, position: Derivation(step.category, index=position), partial(_lower, kept))


def _changed(node: Derivation, category: Category) -> Derivation:
    return node if node.category is category else Derivation(category, Rule.LEX, [node])


def _lower(kept: Collection[Rule], step: Step, children: list[Derivation]) -> Derivation:
    rule, category = step.rule, as_modifier(step.category)
    left, right = children[0], children[-1]
    if rule is Rule.COORD:
        return Derivation(category, Rule.BA, children)
    if rule is Rule.UCP:
        return Derivation(category, Rule.CONJ, [left, _changed(right, category.result)])
    if rule in kept:
        return Derivation(category, rule, children)
    if rule in (Rule.LTC, Rule.RTC):
        absorption = Rule.LP if rule is Rule.LTC else Rule.RP
        return _changed(Derivation(children[step.head].category, absorption, children), category)
    if rule in SUBSTITUTION:
        if step.primary:
            return Derivation(category, Rule.BA, [left, _changed(right, functor(category, BACKWARD, left.category))])
        return Derivation(category, Rule.FA, [_changed(left, functor(category, FORWARD, right.category)), right])
    if rule not in _SIDE_BY_SIDE:
        return Derivation(category, rule, children)
    if step.head:
        modifier = _changed(left, functor(right.category, FORWARD, right.category))
        return _changed(Derivation(right.category, Rule.FA, [modifier, right]), category)
    modifier = _changed(right, functor(left.category, BACKWARD, left.category))
    return _changed(Derivation(left.category, Rule.BA, [left, modifier]), category)


def tagged_tokens(tokens: Sequence[Token]) -> Iterator[dict[str, str]]:
    """The columns of C&C's formats. `O` stands for no chunk and no entity."""
    for token in tokens:
        word, lemma = treebank_words([token.word, token.lemma])
        yield {
            "word": word,
            "lemma": lemma,
            "pos": token.pos,
            "chunk": token.chunk or "O",
            "entity": token.entity or "O",
        }
