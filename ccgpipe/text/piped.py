"""C&C's tagged text: a sentence a line, with each token as `word|TAG` or `word|POS|TAG`."""

import re

from ccgpipe.errors import InputError

# A POS tag and then a category, which no word with a bar in it is likely to end in.
_POS_AND_CATEGORY = re.compile(r".+\|[^|a-z]+\|(?:[^|]*[/\\\[][^|]*|N|NP|PP|S|conj|[LR](?:RB|QU)|[,.:;])")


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


def check_width(line: str, names: tuple[str, ...], advice: str = "") -> None:
    """Refuse fields beyond `names`, which would pass for part of a word."""
    tokens = line.split()
    if line.count("|") <= len(tokens) * (len(names) - 1):
        return
    wider = [token for token in tokens if len(names) == 2 and _POS_AND_CATEGORY.fullmatch(token)]
    if wider or (len(tokens) > 1 and count_fields(line) > len(names)):
        raise InputError(f"expected {'|'.join(names)}, but {(wider or tokens)[0][:40]!r} has more fields{advice}")
