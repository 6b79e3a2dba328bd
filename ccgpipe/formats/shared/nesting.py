"""Writing a derivation as nested text, with no recursion."""

from collections.abc import Callable, Iterable, Sequence

from ccgpipe.ccg.rules import Step

Brackets = tuple[str, str, str]  # what goes before a step's children, between them and after them


def nest(steps: Sequence[Step], leaves: Iterable[str], brackets: Callable[[Step], Brackets]) -> str:
    """A derivation as bracketed text. `leaves` has the text of each word."""
    unwritten, pieces = list(leaves), []
    lead, leads = "", [""]  # the text runs backwards: what leads this subtree, and each that is still to come
    for step in reversed(steps):
        if children := step.children:
            opening, between, closing = brackets(step)
            pieces.append(closing)
            if len(children) == 2:
                leads.append(lead + opening)
                lead = between
            else:
                lead += opening
        else:
            pieces.append(lead + unwritten.pop())
            lead = leads.pop()
    pieces.reverse()
    return "".join(pieces)


def nest_indented(steps: Sequence[Step], leaves: Iterable[str], brackets: Callable[[Step], Brackets]) -> str:
    """A derivation as bracketed text, in which each line break in `brackets` indents by depth."""
    waiting, margins = [" "], []
    for step in reversed(steps):
        margin = waiting.pop()
        waiting += [margin + " "] * len(step.children)
        margins += [margin] * bool(step.children)
    unused = iter(margins)

    def indented(step: Step) -> Brackets:
        (opening, between, closing), outer = brackets(step), "\n" + next(unused)
        return opening.replace("\n", outer + " "), between.replace("\n", outer + " "), closing.replace("\n", outer)

    return " " + nest(steps, leaves, indented)
