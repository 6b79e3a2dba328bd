"""The disk cache of compiled kernels.

numba's own cache misses edits to a callee or a constant in another file, and then gives wrong answers. Here a
kernel is cached under a hash of its module and of every module that it imports from its package, however indirectly.
"""

import atexit
import hashlib
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

from ccgpipe.support.progress import log

config: Any = numba.config  # its settings exist only at run time
# Parsing the sources would slow every start. The linter forbids relative imports and several on a line.
_IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)


def sources_seen_by(module: str) -> list[Path]:
    """The files of a module and of all that it imports, directly or not, from its own package or from this one."""
    roots = {
        package: Path(sys.modules[package].__path__[0]).parent for package in ("ccgpipe", module.partition(".")[0])
    }
    found: dict[str, Path | None] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and (root := roots.get(name.partition(".")[0])):
            path = found[name] = _file_of(root, name)
            waiting += _imports(path) if path else ()
    return [path for _, path in sorted(found.items()) if path]


@cache
def _file_of(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()), None)


@cache
def _source(path: Path) -> str:
    return path.read_text("utf-8")


@cache
def _imports(path: Path) -> list[str]:
    """Every name that may be a module: in `from a import b`, both `a` and `a.b`."""

    def names(whole: str, parent: str, listed: str) -> Iterator[str]:
        yield whole or parent
        yield from (f"{parent}.{name}" for name in re.findall(r"\w+", listed))

    return [name for groups in _IMPORT.findall(_source(path)) for name in names(*groups)]


@cache
def cache_root() -> Path:
    root = Path(config.CACHE_DIR or platformdirs.user_cache_path("ccgpipe"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        log.warning("%s is not writable, so every run compiles again; set NUMBA_CACHE_DIR", root)
        root = Path(tempfile.mkdtemp(prefix="ccgpipe-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@cache
def source_digest(module: str) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for path in sources_seen_by(module):
        digest.update(_source(path).encode())
    return digest.hexdigest()[:16]


@cache
def _cache_folder(module: str) -> Path:
    return cache_root() / "kernels" / f"{module.removeprefix('ccgpipe.')}-{source_digest(module)}"


@cache
def _announce_compilation() -> None:
    log.info("compiling for this machine; this happens once and takes under a minute")


class _Locator(caching._CacheLocator):
    """Places a kernel by its sources' contents alone, so that a reinstall or another checkout compiles nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._py_file = function.__code__.co_filename  # numba's warnings name it

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func)

    def get_cache_path(self) -> str:
        return str(_cache_folder(self._function.__module__))

    def get_source_stamp(self) -> str:
        return _cache_folder(self._function.__module__).name

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _LocatedResults(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)

    def reduce(self, cres: Any) -> Any:
        """Without its callees' environments, which only Python objects need, and which import much of numba."""
        *kept, _ = super().reduce(cres)
        return (*kept, ())


class KernelCache(caching.FunctionCache):
    """Compiles afresh when a cache entry is damaged, and carries on when it cannot be written."""

    _impl_class = _LocatedResults

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own first imports all that it could need to compile, which takes longer than the rest of a start."""
        rtsys.initialize(target_context)
        try:
            compiled = self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            self.flush()
            compiled = None
        if compiled is None:
            _announce_compilation()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            log.warning("could not cache compiled code: %s", error)
