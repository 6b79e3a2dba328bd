"""The check that each step of a stored derivation is a rule."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.combinators import combinations, substitutions
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.errors import InputError
from ccgpipe.result import Parse
from ccgpipe.support.files import PathName
from ccgpipe.support.progress import log

OWN_RULES = "RULES"  # the header's field for steps that the writer's grammar has, and the default one lacks
_NAMED = 10


@lru_cache(maxsize=1 << 16)
def is_lawful(step: Step, grammar: Grammar) -> bool:
    """Whether a step is a word, glue, any combinator, any type-raising, or a rule that the grammar lists.

    A feature may be left out, as other parsers do, but not changed.
    """
    if step.rule in (Rule.WORD, Rule.GLUE, Rule.OTHER):
        return step.rule is not Rule.OTHER
    if len(step.children) == 2:
        rules = [*grammar.binary(*step.children), *combinations(*step.children), *substitutions(*step.children)]
    elif _is_raising(step.category, *step.children):
        return True
    else:
        rules = list(grammar.unary(*step.children))
    return any(_agrees(rule.category, step.category) for rule in rules)


def _is_raising(result: Category, source: Category) -> bool:
    if result.is_atom or result.conj or result.argument.is_atom or result.slash == result.argument.slash:
        return False
    return _agrees(result.result, result.argument.result) and _agrees(result.argument.argument, source)


def _agrees(first: Category, second: Category) -> bool:
    if first.conj != second.conj or first.without_features is not second.without_features:
        return False
    if first.is_atom:
        return len({first.feature, second.feature} - {None, "nb"}) < 2
    return _agrees(first.result, second.result) and _agrees(first.argument, second.argument)


def _rule_name(step: Step) -> str:
    return f"{'+'.join(child.text for child in step.children)}=>{step.category}"


def own_rules_field(steps: Iterable[Step]) -> str:
    """The end of the header of a derivation that is `ok` by rules which the default grammar lacks, or nothing."""
    grammar = default_grammar()
    as_read = (
        grammar.interpret(step.category, *step.children)
        for step in steps
        if step.children and step.rule is not Rule.GLUE
    )
    names = dict.fromkeys(_rule_name(step) for step in as_read if not is_lawful(step, grammar))
    return f" {OWN_RULES}={'|'.join(names)}" if names else ""


class StepCheck:
    """Warns of stored derivations with a step that is no rule. One check serves any number of files.

    With `keeps_status` they stay as their files state, for a caller that learns or scores other grammars' rules.
    """

    def __init__(self, keeps_status: bool = False) -> None:
        self.keeps_status = keeps_status
        self._count = 0

    def passes(self, parse: Parse, path: PathName, own_rules: Collection[str] = ()) -> bool:
        """Whether the parse may have the status that its file states."""
        steps = (step for step in parse.steps if step.children and not is_lawful(step, parse.grammar))
        odd = {step for step in steps if _rule_name(step) not in own_rules}
        if not odd:
            return True
        self._count += 1
        if self._count <= _NAMED:
            node = next(node for node in parse.tree.postorder() if node.step in odd)
            step = " ".join([*(child.category.text for child in node.children), "=>", node.category.text])
            words, name = " ".join(parse.words[node.start : node.end]), f" {parse.id!r:.40}" * bool(parse.id)
            cause = f"in the sentence{name}, the step {step} over {words[:60]!r} is no rule"
            log.warning("%s%s", InputError(cause, path, parse.line), "; marked as fragments" * (not self.keeps_status))
        return self.keeps_status

    def report(self) -> None:
        """Give the total, if some went unnamed."""
        if self._count > _NAMED:
            log.warning("derivations with a step that is no rule: %s; the first %d are named", self._count, _NAMED)
