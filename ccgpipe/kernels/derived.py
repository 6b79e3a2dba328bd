"""The table cache's former names, until its callers have moved."""

from ccgpipe.kernels.table_cache import NO_CACHE as NOT_KEPT
from ccgpipe.kernels.table_cache import Arrays
from ccgpipe.kernels.table_cache import TableCache as Derived

__all__ = ["NOT_KEPT", "Arrays", "Derived"]
