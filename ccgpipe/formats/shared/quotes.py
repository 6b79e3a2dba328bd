"""A parse without its quotation marks, for tools that expect CCGbank, which has none."""

from dataclasses import replace

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.derivation import fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.result.parse import KnownDependencies, Parse
from ccgpipe.result.positions import QUOTE_TAGS, Selection


def without_quotes(parse: Parse) -> Parse:
    """A copy of the parse without its quotation marks.

    A sentence of nothing but quotation marks keeps one, as a full stop, so that it keeps its place.
    """
    alternatives = [
        without_quotes(replace(other, chunks=parse.chunks, entities=parse.entities)) for other in parse.alternatives
    ]
    positions = [position for position, category in enumerate(parse.categories) if category not in QUOTE_TAGS]
    if len(positions) == len(parse.words) and not alternatives:
        return parse
    kept, steps = Selection(positions or [0]), _steps_without_quotes(parse) or [Step(Rule.WORD, atom("."))]
    return replace(
        parse,
        words=kept.take(parse.words),
        pos=kept.take(parse.pos),
        steps=steps,
        spans=kept.take([(token.start, token.end) for token in parse.tokens]),
        alternatives=alternatives,
        unmet=kept.constraints_in(parse.unmet),
        chunks=parse.chunks and kept.take(parse.chunks),
        entities=parse.entities and kept.take(parse.entities),
        known_dependencies=KnownDependencies(steps, parse.grammar, kept.dependencies_in(parse.dependencies)),
    )


def _steps_without_quotes(parse: Parse) -> list[Step]:
    steps: list[Step] = []

    # Each gives the category of what is left of a subtree, or None if nothing is.
    def leaf(step: Step, _: int) -> Category | None:
        if step.category in QUOTE_TAGS:
            return None
        steps.append(step)
        return step.category

    def branch(step: Step, below: list[Category | None]) -> Category | None:
        children = tuple(filter(None, below))
        if not children:
            return None
        if children == step.children:
            steps.append(step)
        elif step.rule in (Rule.GLUE, Rule.LP, Rule.RP) and step.category not in children:
            # The step took its category from the marks, or only dropped the feature `nb`.
            if len(children) == 2:
                steps.append(Step(step.rule, children[step.head], children))
        elif len(children) == 2:
            steps.append(step._replace(children=children))
        elif children != (step.category,):
            steps.append(parse.grammar.interpret(step.category, *children))
        return steps[-1].category

    fold(parse.steps, leaf, branch)
    return steps
