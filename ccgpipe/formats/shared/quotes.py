"""A parse without its quotation marks, for tools that expect CCGbank, which has none."""

from dataclasses import replace
from itertools import compress

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.result import Parse

QUOTES = frozenset({atom("LQU"), atom("RQU")})


def without_quotes(parse: Parse) -> Parse:
    """A sentence of nothing but quotation marks keeps one, as a full stop, so that it keeps its place."""
    alternatives = [
        without_quotes(replace(other, chunks=parse.chunks, entities=parse.entities)) for other in parse.alternatives
    ]
    kept = [category not in QUOTES for category in parse.categories]
    if all(kept) and not alternatives:
        return parse
    steps = _drop_quotes(parse)
    if not steps:
        kept[0], steps = True, [Step(Rule.WORD, atom("."))]
    columns = {
        "words": parse.words,
        "pos": parse.pos,
        "spans": [(token.start, token.end) for token in parse.tokens],
        "chunks": parse.chunks,
        "entities": parse.entities,
    }
    shorter = {name: column and list(compress(column, kept)) for name, column in columns.items()}
    result = replace(parse, steps=steps, alternatives=alternatives, **shorter)  # type: ignore[arg-type]
    # The parser's own dependencies carry probabilities, which working them out again would lose.
    places = {old: new for new, old in enumerate(compress(range(len(kept)), kept))}
    result.dependencies = [
        each._replace(head=places[each.head], argument=places[each.argument])
        for each in parse.dependencies
        if each.head in places and each.argument in places
    ]
    return result


def _drop_quotes(parse: Parse) -> list[Step]:
    steps: list[Step] = []
    tops: list[Category | None] = []  # of each finished subtree; None if nothing is left of it
    for step in parse.steps:
        first = len(tops) - len(step.children)
        children = tuple(filter(None, tops[first:]))
        del tops[first:]
        if not children and (step.children or step.category in QUOTES):
            tops.append(None)
            continue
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
        tops.append(steps[-1].category)
    return steps
