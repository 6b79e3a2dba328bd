"""Compiling one folder's kernels in a second process, while the first compiles others. They meet in the disk cache."""

import atexit
import contextlib
import os
import subprocess
import sys
from pathlib import Path

from ccgpipe.kernels.backend import compiling

# In isolated mode, nothing is imported from the working folder unless the first process would import it too.
_SCRIPT = (
    "import gc, runpy, sys; gc.disable(); _, name, *sys.path[:] = sys.argv; runpy.run_module(name, {}, '__main__')"
)
_TICK_SECONDS = 0.25
_started: dict[str, subprocess.Popen] = {}  # by the package whose kernels it compiles


def start_ahead(module: str, cache_root: Path) -> None:
    """Run a module that uses its package's kernels, if there is a second core. If it fails, they compile as usual."""
    package = module.rpartition(".")[0]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = Path(sys.executable or "").name.startswith("python")  # and not a program that embeds it
    if cores > 1 and is_python and package not in _started:
        command = [sys.executable, "-I", *["-B"] * sys.dont_write_bytecode, "-c", _SCRIPT, module, *sys.path]
        settings, silent = os.environ | {"NUMBA_CACHE_DIR": str(cache_root)}, subprocess.DEVNULL
        with contextlib.suppress(OSError):
            _started[package] = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, env=settings)
            atexit.register(_stop, _started[package])


def wait_for(module: str) -> bool:
    """Wait for any process that compiles this module's kernels. Returns whether there was one."""
    processes = [process for package, process in _started.items() if module.startswith(f"{package}.")]
    for process in processes:
        with compiling() as bar:
            while process.poll() is None:
                bar.update(0)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK_SECONDS)
    return bool(processes)


def _stop(process: subprocess.Popen) -> None:
    process.kill()  # a forked copy of this process finds that it has no such child, and sends nothing
    process.wait()
