"""The one place that decides how numba kernels are compiled and cached.

numba's own cache misses edits to a callee in another file. So each subpackage's kernels are cached
under a hash of all its kernel sources, and a kernel may call only kernels of its own subpackage or of
ccgpipe/hashing.py.
"""

import atexit
import hashlib
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.core import caching, cgutils, types
from numba.extending import intrinsic

from ccgpipe.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])
config: Any = numba.config  # its settings exist only at run time
_PACKAGE = Path(__file__).parent
# Everything but the assumption that no value is infinite: log 0 is a normal score here.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "afn"}
# Casts for kernels, in which every number is a machine number whatever its annotation says.
int64 = cast(Callable[[Any], int], np.int64)
uint64 = cast(Callable[[Any], int], np.uint64)
uint32 = cast(Callable[[Any], int], np.uint32)
float32 = cast(Callable[[Any], float], np.float32)
float64 = cast(Callable[[Any], float], np.float64)


@cache
def _cache_root() -> Path:
    root = Path(config.CACHE_DIR or platformdirs.user_cache_path("ccgpipe")) / "kernels"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        log.warning("%s is not writable, so every run compiles again; set NUMBA_CACHE_DIR", root)
        root = Path(tempfile.mkdtemp(prefix="ccgpipe-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@cache
def _cache_folder(subpackage: Path) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for path in [Path(__file__), _PACKAGE / "hashing.py", *sorted(subpackage.glob("*.py"))]:
        source = path.read_bytes()
        if b"ccgpipe.kernels" in source or path.parent == _PACKAGE:
            digest.update(source)
    return str(_cache_root() / f"{subpackage.name}-{digest.hexdigest()[:16]}")


@cache
def _announce_compilation() -> None:
    log.info("compiling for this machine; this happens once and takes under a minute")


class _RepairingCache(caching.FunctionCache):
    """Compiles afresh when a cache entry is damaged, and carries on when it cannot be written."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            compiled = super().load_overload(sig, target_context)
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


def kernel(function: Function) -> Function:
    """Compile a function that Python calls or that allocates: cached on disk, and free of the GIL."""
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", fastmath=_FAST_MATH)
    if not config.DISABLE_JIT and not config.BOUNDSCHECK:
        folder = _cache_folder(Path(function.__code__.co_filename).parent)
        setting, config.CACHE_DIR = config.CACHE_DIR, folder
        try:
            dispatcher._cache = _RepairingCache(function)
        finally:
            config.CACHE_DIR = setting
    return cast(Function, dispatcher)


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    It counts no references and is inlined, so passing it a tuple of arrays is free. It must not return an array.
    """
    options: dict[str, Any] = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(function, error_model="numpy", fastmath=_FAST_MATH, **options))


def machine_code(definition: Callable[..., Any]) -> Callable[..., None]:
    """A function for kernels that is written in LLVM's instructions."""
    return cast(Callable[..., None], intrinsic(definition))


@machine_code
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for array[index] to be brought into the cache. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read; keep it; data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
