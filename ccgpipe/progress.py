"""Progress bars and notes for people, on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

log = logging.getLogger("ccgpipe")


def progress_bar(
    items: Iterable[Any] | None = None, *, label: str, total: int | None = None, unit: str = "it"
) -> Any:
    """A tqdm bar that shows only on a terminal, and only while `log` reports at level INFO."""
    from tqdm import tqdm

    shown = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
    return tqdm(items, desc=label, total=total, unit=unit, disable=not shown, leave=False, delay=0.5)
