"""C&C's tagged text: a sentence a line, with each token as `word|TAG` or `word|POS|TAG`."""

from ccgpipe.errors import InputError


def is_comment(line: str) -> bool:
    """Whether this is one of C&C's header lines. A tagged hash is `#|#`, so no sentence looks like one."""
    return line.startswith("#") and not line[1:2].strip()


def split_fields(line: str, names: tuple[str, ...]) -> list[list[str]]:
    """A column for each of `names`. Fields are counted from the right, so that a word may hold `|`."""
    rows = [token.rsplit("|", len(names) - 1) for token in line.split()]
    for row in rows:
        if len(row) != len(names) or "" in row:
            raise InputError(f"expected {'|'.join(names)}, but found {'|'.join(row)[:40]!r}")
    return [list(column) for column in zip(*rows, strict=True)]


def count_fields(line: str) -> int:
    """How many fields every token of the line has. The bar itself, `||SYM`, counts as a word."""
    return min(token.lstrip("|").count("|") + token.startswith("|") for token in line.split()) + 1
