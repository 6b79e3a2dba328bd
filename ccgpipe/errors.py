"""The errors that users can cause, each with a one-line message."""

from os import PathLike
from typing import Self


class CcgpipeError(Exception):
    """An error that the user can put right. The command line prints it without a traceback."""


class InputError(CcgpipeError, ValueError):
    """An error in the input. The message names the file and line when they are known."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        name = "standard input" if self.path == "-" else self.path
        place = ", ".join(str(part) for part in (name, self.line and f"line {self.line}") if part)
        return f"{place}: {self.cause}" if place else self.cause

    def at(self, path: str | PathLike[str] | None, line: int | None = None) -> Self:
        """The same error, placed by a caller that knows where the input came from."""
        return type(self)(self.cause, self.path or path, self.line or line)


class CategoryError(InputError):
    """An error for text that is no category. Readers of treebanks skip its sentence."""


class ModelError(CcgpipeError):
    """A model folder that is missing, damaged or too new."""


class FormulaTooLarge(CcgpipeError):
    """A sentence whose logical form would pass the limit on size."""
