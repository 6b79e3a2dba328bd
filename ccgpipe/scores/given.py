"""The check on the POS tags that a user gives to a tagger."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice

from ccgpipe.support.progress import log

_MOST_WARNINGS = 5
_MOST_NAMED = 10


class PosCheck:
    """Warns of given POS tags that a tagger has never seen, each once. One that knows none does not read them."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._passed = {"", *known}
        self._warnings = 0

    def __call__(self, given: Iterable[Sequence[str] | None]) -> None:
        unknown = set(chain.from_iterable(filter(None, given))) - self._passed
        if unknown and self._known and self._warnings < _MOST_WARNINGS:
            self._passed |= unknown
            self._warnings += 1
            log.warning(
                "these POS tags are unknown to the model, and will mislead it: %.200s. It knows tags such as %s",
                " ".join(sorted(unknown)),
                " ".join(islice(self._known, _MOST_NAMED)),
            )
