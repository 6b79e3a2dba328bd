"""A word a line: number, word, lemma, POS, category, head, chunk, entity, and the slots that it fills.

The head is the head word of the phrase that the word's own phrase joins, or 0.
"""

from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.result import Parse


def entry(parse: Parse, number: int) -> str:
    name = sentence_id(parse.id, number)
    return "".join(
        _block(ranked, name if rank == 1 else f"{name}.{rank}") for rank, ranked in enumerate(parse.ranked, 1)
    )


def _block(parse: Parse, name: str) -> str:
    heads = {
        child.head: node.head + 1
        for node in parse.tree.postorder()
        for child in node.children
        if child.head != node.head
    }
    slots: dict[int, list[str]] = {}
    for dependency in parse.dependencies:
        slots.setdefault(dependency.argument, []).append(f"{dependency.head + 1}:{dependency.slot}")
    lines = [f"# sent_id = {name}", f"# text = {printable(parse.text)}", f"# status = {parse.status}"]
    for index, token in enumerate(parse.tokens):
        tags = (token.chunk or "_", token.entity or "_", "|".join(slots.get(index, "_")))
        lines.append("\t".join(map(str, (index + 1, *token[:4], heads.get(index, 0), *tags))))
    return "\n".join(lines) + "\n\n"
