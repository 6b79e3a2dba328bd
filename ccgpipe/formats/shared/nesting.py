"""Writing a derivation as nested text, with no recursion."""

from collections.abc import Callable, Iterable, Sequence

from ccgpipe.ccg.rules import Step

Brackets = tuple[str, str, str]  # what goes before a step's children, between them and after them


def nest(steps: Sequence[Step], leaves: Iterable[str], brackets: Callable[[Step], Brackets], margin: str = "") -> str:
    """A derivation as bracketed text.

    `leaves` has the text of each word. With a `margin`, the line breaks in `brackets` indent by depth.
    """
    unwritten = list(leaves)
    pieces = []
    waiting = [("", margin)]  # for each subtree still to come: the text that leads it, and its margin
    for step in reversed(steps):
        lead, outer = waiting.pop()
        if not step.children:
            pieces.append(lead + unwritten.pop())
            continue
        opening, between, closing = brackets(step)
        inner = outer and outer + " "
        if margin:
            opening, between = opening.replace("\n", "\n" + inner), between.replace("\n", "\n" + inner)
            closing = closing.replace("\n", "\n" + outer)
        pieces.append(closing)
        waiting.append((lead + opening, inner))
        if len(step.children) == 2:
            waiting.append((between, inner))
    return margin + "".join(reversed(pieces))
