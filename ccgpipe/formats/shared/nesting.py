"""Writing a derivation as nested text, with no recursion."""

from collections.abc import Callable, Iterable, Sequence

from ccgpipe.ccg.rules import Step

Brackets = tuple[str, str, str]  # what goes before a step's children, between them and after them


def nest(steps: Sequence[Step], leaves: Iterable[str], brackets: Callable[[Step], Brackets], margin: str = "") -> str:
    """A derivation as bracketed text.

    `leaves` has the text of each word. With a `margin`, the line breaks in `brackets` indent by depth.
    """
    unwritten, pieces = list(leaves), []
    # The text runs backwards. For each subtree still to come: the text that leads it, and its margin.
    lead, leads, margins = "", [""], [margin]
    for step in reversed(steps):
        if margin:
            outer = margins.pop()
            margins += [outer + " "] * len(step.children)
        if not (children := step.children):
            pieces.append(lead + unwritten.pop())
            lead = leads.pop()
            continue
        opening, between, closing = brackets(step)
        if margin:
            opening, between = opening.replace("\n", f"\n{outer} "), between.replace("\n", f"\n{outer} ")
            closing = closing.replace("\n", "\n" + outer)
        pieces.append(closing)
        if len(children) == 2:
            leads.append(lead + opening)
            lead = between
        else:
            lead += opening
    pieces.append(margin)
    pieces.reverse()
    return "".join(pieces)
