"""The disk cache of compiled kernels.

numba's own cache misses edits to a callee or a constant in another file, and then gives wrong answers. Here a
kernel is cached under a hash of its module and of every module that it imports from its package, however indirectly.
The hash also covers the kind of CPU, since the nodes of a cluster may share a home folder.
"""

import atexit
import hashlib
import pickle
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
from llvmlite import binding
from numba.core import caching, codegen
from numba.core.runtime import rtsys

from ccgpipe.kernels.ahead import start_ahead, wait_for
from ccgpipe.support.progress import log

config: Any = numba.config  # its settings exist only at run time
# Parsing the sources would slow every start. The linter forbids relative imports and several on a line.
_IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def sources_seen_by(module: str) -> list[Path]:
    """The files of a module and of all that it imports, directly or not, from its own package or from this one."""
    roots = {
        package: Path(sys.modules[package].__path__[0]).parent for package in ("ccgpipe", module.partition(".")[0])
    }
    files: dict[str, Path | None] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in files and (root := roots.get(name.partition(".")[0])):
            path = files[name] = _file_of(root, name)
            waiting += _imports(path) if path else ()
    return [path for _, path in sorted(files.items()) if path]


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


def cpu() -> tuple[str, str]:
    """LLVM's name for the CPU that numba compiles for, and its features."""
    name = binding.get_host_cpu_name() if config.CPU_NAME is None else config.CPU_NAME
    return name, codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES


@cache
def _target() -> str:
    return " ".join([binding.get_process_triple(), *cpu()])


@cache
def build_digest(module: str) -> str:
    """A hash of all that a module's compiled code depends on: its sources, the libraries and the CPU."""
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__} {_target()}".encode())
    for path in sources_seen_by(module):
        digest.update(_source(path).encode())
    return digest.hexdigest()[:16]


@cache
def _cache_folder(module: str) -> Path:
    return cache_root() / "kernels" / f"{module.removeprefix('ccgpipe.')}-{build_digest(module)}"


def compile_ahead(module: str, unless_cached: str) -> None:
    """Have `module` compile its package's kernels in another process, unless the second module's are in the cache."""
    if not config.BOUNDSCHECK and not any(_cache_folder(unless_cached).glob("*.nbc")):
        start_ahead(module, cache_root())


@cache
def _announce_compilation() -> None:
    log.info("compiling for this machine; this happens once and takes under a minute")


class _Locator(caching._CacheLocator):
    """A kernel's place in the cache. No path counts, so a reinstall or another checkout compiles nothing."""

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
    """numba's way to serialise a compiled kernel, with our locator."""

    _locator_classes: Any = (_Locator,)

    def reduce(self, cres: Any) -> Any:
        """Serialise a kernel without its callees' environments: only Python objects need them, and they load slowly."""
        *kept, _ = super().reduce(cres)
        return (*kept, ())


class _CheckedFiles(caching.IndexDataCacheFile):
    """A kernel's files: one for each signature, which holds its key and starts with a checksum.

    numba's own are numbered in an index, so two processes that compile at once can swap their code. Nor are they
    checked, and damaged machine code crashes the process that loads it.
    """

    def _path(self, key: Any) -> Path:
        name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return Path(self._index_path).with_suffix(f".{name}.nbc")

    def save(self, key: Any, data: Any) -> None:
        contents = self._dump((key, data))
        with self._open_for_write(str(self._path(key))) as file:
            file.write(hashlib.sha256(contents).digest() + contents)

    def load(self, key: Any) -> Any:
        stored = self._path(key).read_bytes()
        checksum, contents = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(contents).digest() != checksum:
            return None
        stored_key, data = pickle.loads(contents)
        return data if stored_key == key else None


class KernelCache(caching.FunctionCache):
    """One kernel's cache. A damaged entry is compiled afresh, and one that cannot be written is done without."""

    _impl_class = _LocatedResults

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, None)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load a kernel without importing numba's compiler, which takes longer than the rest of a start."""
        rtsys.initialize(target_context)
        compiled = self._loaded(sig, target_context)
        if compiled is None:
            _announce_compilation()
            if wait_for(self._py_func.__module__):
                compiled = self._loaded(sig, target_context)
        return compiled

    def _loaded(self, sig: Any, target_context: Any) -> Any:
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # the file is absent, or names a class that has gone: unpickling can raise anything
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            log.warning("could not cache compiled code: %s", error)
