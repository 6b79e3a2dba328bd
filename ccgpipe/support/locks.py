"""Locks and cached properties that are safe to fork: a child must never inherit a lock that another thread holds."""

import functools
import os
import threading
from typing import TYPE_CHECKING, Any


def fork_safe_lock() -> "threading.Lock":
    """A lock that a fork waits for. Make one for each module and not for each object, since it is never freed."""
    lock = threading.Lock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


class _UnlockedProperty(functools.cached_property):
    """A cached property with no lock, as in Python 3.12. That of 3.11 holds one for all the instances of a class."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:
    cached_property = _UnlockedProperty
