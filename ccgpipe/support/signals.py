"""Signals that end a command as Ctrl-C does, so that it tidies up first."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Terminated(KeyboardInterrupt):
    """The interrupt that one of ENDING_SIGNALS raises. The argument is the signal's number."""


def exit_code(interrupt: KeyboardInterrupt) -> int:
    return 128 + (interrupt.args[0] if isinstance(interrupt, Terminated) else signal.SIGINT)


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Raise Terminated on ENDING_SIGNALS, unless they are ignored, as under nohup, or already handled."""
    if threading.current_thread() is threading.main_thread():
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _terminate)
    try:
        yield
    finally:
        end_at_once()


def end_at_once() -> None:
    """Give the signals their default action back."""
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) is _terminate and threading.current_thread() is threading.main_thread():
            signal.signal(number, signal.SIG_DFL)


def _terminate(number: int, _: object) -> None:
    if not isinstance(sys.exception(), Terminated):  # `timeout` sends two, and the second would cut the tidying short
        raise Terminated(number)
