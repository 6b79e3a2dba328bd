"""numba's compiler, made to do less and to show its progress.

numba optimises each function twice and makes its machine code, and then does it all again in every caller. Here an
inner kernel is only translated, and the rest is done once, in the kernel that Python calls.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from numba import _dynfunc  # type: ignore[attr-defined]
from numba.core import codegen, compiler, typed_passes, untyped_passes

from ccgpipe.support.progress import progress_bar

_compiled = count()
_bars: list[Any] = []  # one, while a kernel compiles; numba compiles in one thread at a time


@contextmanager
def compiling() -> Iterator[Any]:
    """The progress bar of a compilation, which counts this process's functions."""
    is_outermost = not _bars
    if is_outermost:
        _bars.append(progress_bar(label="compiling", unit=" functions"))
    try:
        yield _bars[0]
    finally:
        if is_outermost:
            _bars.pop().close()


class _Library(codegen.JITCodeLibrary):
    """A kernel's code, with that of its callees."""

    def _optimize_final_module(self) -> None:
        passes, builder = _as_pair(self._codegen._module_pass_manager())
        passes.run(self._final_module, *builder)


def _as_pair(made: Any) -> tuple[Any, list[Any]]:
    passes, *builder = made if isinstance(made, tuple) else (made,)
    return passes, [part for part in builder if part is not None]


class _InnerLibrary(codegen.JITCodeLibrary):
    """An inner kernel's code, which is linked into its callers and never run alone."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(compiler.Compiler):
    """The compiler of a kernel that Python calls."""

    library_class: Any = _Library

    def compile_extra(self, func: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        with compiling() as bar:
            result = super().compile_extra(func)
            bar.update(next(_compiled) + 1 - bar.n)
        return result


class InnerCompiler(KernelCompiler):
    """The compiler of an inner kernel, which has no comprehension, closure or array expression."""

    library_class = _InnerLibrary

    def define_pipelines(self) -> Any:
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=_no_entry_point)
        [pipeline] = super().define_pipelines()
        needless = (untyped_passes.InlineClosureLikes, typed_passes.NopythonRewrites)
        pipeline.passes = [entry for entry in pipeline.passes if entry[0] not in needless]
        return [pipeline]


def _no_entry_point(library: Any, description: Any, environment: Any) -> Any:
    """The object by which numba knows a function. Python cannot call it."""
    return _dynfunc.make_function(description.lookup_module(), description.qualname, "", 0, environment, (library,))
