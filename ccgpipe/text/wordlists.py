"""The word lists in grammar/."""

from functools import cache

from ccgpipe.support.files import packaged, read_lines


@cache
def word_lists(name: str) -> dict[str, frozenset[str]]:
    """The entries under each `[heading]` of grammar/`name`.txt."""
    lists: dict[str, list[str]] = {}
    for _, line in read_lines(packaged("grammar") / f"{name}.txt"):
        if line.startswith("["):
            entries = lists[line.strip().strip("[]")] = []
        elif line.strip() and not line.startswith("#"):
            entries += line.split()
    return {heading: frozenset(entries) for heading, entries in lists.items()}
