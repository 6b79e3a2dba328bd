"""Tables for the docs, and the cost of a command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ccgpipe.errors import CcgpipeError

CCGPIPE = (sys.executable, "-m", "ccgpipe")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_tool(main: Callable[[], None]) -> None:
    """Run a tool, and report a fault in its input in one line."""
    try:
        main()
    except (CcgpipeError, OSError) as error:
        raise SystemExit(f"error: {error}") from None


def cost_of(*command: object, **environment: str) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 200 else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
