"""Progress bars and notes for people, on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any, TextIO

log = logging.getLogger("ccgpipe")


def progress_bar(
    items: Iterable[Any] | None = None,
    *,
    label: str,
    total: int | None = None,
    unit: str = "it",
    beside: TextIO | None = None,
) -> Any:
    """A tqdm bar that shows only on a terminal, and only while `log` reports at level INFO.

    It stays hidden if the results, which go to `beside`, are on the terminal too.
    """
    from tqdm import tqdm

    shown = sys.stderr.isatty() and log.isEnabledFor(logging.INFO) and not (beside and beside.isatty())
    return tqdm(items, desc=label, total=total, unit=unit, disable=not shown, leave=False, delay=0.5)
