"""CCGbank's PARG format: a block of dependencies for each derivation."""

from ccgpipe.formats.shared.escaping import sentence_id, treebank_words
from ccgpipe.result import Parse


def entry(parse: Parse, number: int) -> str:
    name = sentence_id(parse.id, number).replace('"', "_")
    return "".join(_block(ranked, name) for ranked in parse.ranked)


def _block(parse: Parse, name: str) -> str:
    words = treebank_words(parse.words)
    lines = [f'<s id="{name}"> {len(words) - 1}\n']
    for head, category, slot, argument, link, _ in sorted(
        parse.dependencies, key=lambda dependency: dependency.argument
    ):
        mark = f" <X{link}>" if link else ""
        lines.append(f"{argument} \t {head} \t {category} \t {slot} \t {words[argument]} {words[head]}{mark}\n")
    return "".join(lines) + "<\\s>\n"
