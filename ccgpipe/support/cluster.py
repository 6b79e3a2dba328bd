"""Training across MPI ranks. In a single process everything here is trivial, and mpi4py is not needed."""

import os
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from ccgpipe.errors import CcgpipeError
from ccgpipe.support.progress import log
from ccgpipe.support.signals import exit_code

Item = TypeVar("Item")
# What the launchers of Open MPI, MPICH and Slurm tell their processes. mpiexec may itself run under srun, which may set
# PMI_SIZE too, so the first that is set counts. SLURM_NTASKS would not do: a batch script has it, and is one process.
_SIZE_VARIABLES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


@cache
def _world() -> Any:
    """MPI's communicator, or None when this process is alone."""
    variable = next((name for name in _SIZE_VARIABLES if os.environ.get(name, "").isdecimal()), None)
    launched = int(os.environ[variable]) if variable else 1
    alone = f"To train alone, set {variable}=1"
    if launched <= 1:
        return None
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise CcgpipeError(
            f"training on {launched} ranks needs mpi4py: install ccgpipe[mpi] ({cause}). {alone}"
        ) from None
    if MPI.COMM_WORLD.size != launched:
        raise CcgpipeError(
            f"the {launched} ranks cannot meet: use the mpiexec of mpi4py's own MPI library, "
            f"or srun with the --mpi option that suits it. {alone}"
        )
    return MPI.COMM_WORLD


def rank() -> int:
    return 0 if _world() is None else _world().rank


def size() -> int:
    return 1 if _world() is None else _world().size


def is_leader() -> bool:
    """Whether this is the one rank that reports and writes."""
    return rank() == 0


def share(items: Sequence[Item]) -> Sequence[Item]:
    """This rank's slice. The slices, in rank order, make up the whole."""
    return items[len(items) * rank() // size() : len(items) * (rank() + 1) // size()]


def gather(value: Item) -> list[Item]:
    """Every rank's value, in rank order. All ranks must call this together."""
    return [value] if _world() is None else _world().allgather(value)


def total(array: np.ndarray) -> np.ndarray:
    """The element-wise sum over ranks. All ranks must call this together."""
    if _world() is None:
        return array
    summed = np.empty(array.shape, array.dtype)
    _world().Allreduce(np.ascontiguousarray(array), summed)
    return summed


@contextmanager
def job() -> Iterator[None]:
    """Let only the leader report, and end every rank when one fails: the others would wait for ever."""
    if _world() is None:
        yield
        return
    level = log.level
    if not is_leader():
        log.setLevel("ERROR")
    try:
        yield
    except (CcgpipeError, OSError) as error:
        log.error("error on rank %d: %s", rank(), error)
        _world().Abort(1)
    except KeyboardInterrupt as interrupt:
        _world().Abort(exit_code(interrupt))
    except BaseException:
        log.error("rank %d failed:\n%s", rank(), traceback.format_exc())
        _world().Abort(1)
    finally:
        log.setLevel(level)
