"""One function over a stream of tasks in several processes, with the results in order."""

import logging
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from threading import Thread
from typing import Any, TypeVar

from ccgpipe.errors import CcgpipeError
from ccgpipe.support.progress import log
from ccgpipe.support.signals import end_at_once

Task = TypeVar("Task")
Result = TypeVar("Result")
# A forked worker shares the model and the kernels that are already loaded.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_QUEUED_PER_WORKER = 3
_MOST_WORKERS_ON_WINDOWS = 61  # it cannot wait for more
_function: Callable[[Any], Any]  # set in each worker


def ordered_map(
    function: Callable[[Task], Result], tasks: Iterable[Task | None], jobs: int
) -> Generator[Result, None, None]:
    """The function's result for each task, in order, from `jobs` processes.

    None among the tasks asks for every result so far. Close the iterator to stop the workers early.
    """
    if jobs == 1:
        yield from (function(task) for task in tasks if task is not None)
        return
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_WORKERS_ON_WINDOWS)
    context = multiprocessing.get_context(START_METHOD)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, context, _start_worker, (function, log.level)) as pool:
        try:
            pool.submit(int).result()  # forks now, before the tasks' reader starts a thread
            yield from _results(pool, iter(tasks), jobs * _QUEUED_PER_WORKER)
        except BrokenExecutor:
            raise CcgpipeError("a worker process was killed, perhaps for lack of memory") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _results(pool: ProcessPoolExecutor, tasks: Iterator[Any], most_pending: int) -> Iterator[Any]:
    pending: deque[Future[Any]] = deque()
    while True:
        try:
            task = next(tasks)
        except Exception as end:  # the results before a fault in the input are still wanted
            yield from (future.result() for future in pending)
            if isinstance(end, StopIteration):
                return
            raise
        if task is not None:
            pending.append(pool.submit(_run, task))
        while pending and (task is None or len(pending) >= most_pending or pending[0].done()):
            yield pending.popleft().result()


def _start_worker(function: Callable[[Any], Any], level: int) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    end_at_once()
    log.setLevel(max(level, logging.WARNING))
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def _run(task: Any) -> Any:
    return _function(task)
