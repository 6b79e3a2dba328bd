"""What a problem shows of a sentence's analysis, where the parser missed it and should try again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccgpipe.result import Parse

_CORRELATIVES = {"either": "or", "neither": "nor"}
_CLAUSE_ENDS = (".", ";", "then")


class Hints(NamedTuple):
    """POS tags by place, and spans that must be constituents."""

    tags: dict[int, str]
    constituents: list[tuple[int, int]]


def missed(parse: Parse, adjectives: set[str]) -> Hints | None:
    """`adjectives` are the words that are known to be such from the other sentences."""
    words, pos = [word.lower() for word in parse.words], list(parse.pos)
    listed = (at for at, word in enumerate(words) if word in adjectives and pos[at + 1 : at + 3] == [",", "JJ"])
    tags = {place: "JJ" for place in listed if pos[place] != "JJ"}  # kind, big dogs
    conjuncts = list(_first_conjuncts(words, pos))
    is_met = not conjuncts or set(conjuncts) <= set(_spans(parse))
    return Hints(tags, conjuncts) if tags or not is_met else None


def _first_conjuncts(words: Sequence[str], pos: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The words between "either" and "or", where those after "or" begin in the same way."""
    for opener, word in enumerate(words):
        for place in range(opener + 3, len(words) - 1) if word in _CORRELATIVES else ():
            if words[place] in _CLAUSE_ENDS:
                break
            is_parallel = pos[place + 1] == pos[opener + 1] and not pos[place + 1].startswith("NN")
            if words[place] == _CORRELATIVES[word] and (is_parallel or words[place + 1] == "neither"):
                yield opener + 1, place - (words[place - 1] == ",")
                break


def _spans(parse: Parse) -> Iterator[tuple[int, int]]:
    """The constituents, with and without an opening "either" and a closing comma."""
    starts: list[int] = []
    end = 0
    for step in parse.steps:
        if step.children:
            del starts[len(starts) - len(step.children) + 1 :]
        else:
            starts.append(end)
            end += 1
        start = starts[-1]
        yield start, end
        yield start + (parse.words[start].lower() in _CORRELATIVES), end - (parse.words[end - 1] == ",")
