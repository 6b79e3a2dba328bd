"""A cache for the words of a text."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_REMEMBERED = 100_000


class Memo(dict[Key, Value]):
    """A cache of a function's results, at half the cost of `lru_cache`. It empties when full, so memory stays flat."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _REMEMBERED:
            self.clear()
        self[key] = value = self._function(key)
        return value
