"""Malouf's comparison: every estimator on one problem under one stopping rule, as a table and a plot."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TextIO

from ccgpipe.errors import CcgpipeError, InputError
from ccgpipe.maxent.estimation import estimate
from ccgpipe.maxent.events import Events
from ccgpipe.maxent.run import Fit
from ccgpipe.maxent.settings import L1_METHODS, METHODS, SCALING_METHODS, Settings
from ccgpipe.support.progress import log

PRECONDITIONED = "lbfgs, preconditioned"
_HEADINGS = ("method", "KL divergence", "accuracy", "iterations", "evaluations", "CPU seconds", "ended by")
_ENDINGS = {"tolerance": "convergence", "time": "TIME CAP", "iterations": "ITERATION CAP"}


class Trial(NamedTuple):
    """One estimator's result on one problem."""

    name: str
    fit: Fit
    divergence: float
    accuracy: float | None  # on the held-out events


def compare(
    events: Events, held_out: Events | None, methods: Iterable[str] | None, settings: Settings
) -> Iterator[Trial]:
    """A trial of each method as Malouf (2002) defines it, and then of L-BFGS as this package normally runs it."""
    if methods is None:
        methods = _applicable_methods(events, settings)
    plans = {method: replace(settings, method=method, precondition=False) for method in methods}
    if "lbfgs" in plans:
        plans[PRECONDITIONED] = replace(settings, method="lbfgs", precondition=True)
    for name, plan in plans.items():
        estimate(Events([[1], [0]], [2, 1], [2]), Settings(plan.method))  # loading code is not timed
        fit = estimate(events, plan, label=name)
        accuracy = None if held_out is None else held_out.accuracy(fit.weights)
        yield Trial(name, fit, events.divergence(fit.log_likelihood), accuracy)


def _applicable_methods(events: Events, settings: Settings) -> list[str]:
    methods = list(L1_METHODS if settings.l1 else METHODS)
    try:
        events.largest_feature_sum()
    except InputError as error:
        log.warning("leaving some methods out: %s", error)
        return [method for method in methods if method not in SCALING_METHODS]
    return methods


def format_table(trials: Sequence[Trial]) -> str:
    """A Markdown table that also lines up as plain text."""
    rows = [_HEADINGS, *map(_cells, trials)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    alignments = [str.ljust, *[str.rjust] * (len(widths) - 2), str.ljust]
    lines = [[align(cell, width) for align, cell, width in zip(alignments, row, widths, strict=True)] for row in rows]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(trial: Trial) -> tuple[str, ...]:
    fit = trial.fit
    return (
        trial.name,
        f"{trial.divergence:.3e}",
        "-" if trial.accuracy is None else f"{100 * trial.accuracy:.2f}",
        str(fit.iterations),
        str(fit.evaluations),
        f"{fit.seconds:.2f}",
        _ENDINGS.get(fit.stopped_by, "FAILED LINE SEARCH"),
    )


def require_plotting() -> None:
    """Raise an error if matplotlib is missing. Call this before the trials, which can take an hour."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise CcgpipeError("plotting needs matplotlib: install ccgpipe[plot]") from None


def plot_convergence(problems: Mapping[str, Sequence[Trial]], output: TextIO) -> None:
    """An SVG with a panel for each problem: how far each method is from the best objective, over time."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(len(problems), 2)
    rows = -(-len(problems) // columns)
    figure = Figure(figsize=(5.5 * columns + 2, 3.8 * rows), layout="constrained")
    for number, (title, trials) in enumerate(problems.items(), 1):
        axes = figure.add_subplot(rows, columns, number, xlabel="CPU seconds", ylabel="objective below the best")
        axes.set_title(title, parse_math=False)
        axes.set(xscale="log", yscale="log")
        best = max(step.value for trial in trials for step in trial.fit.history)
        for trial in trials:
            steps = [step for step in trial.fit.history if step.value < best]
            axes.plot([step.seconds for step in steps], [best - step.value for step in steps], label=trial.name)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(output, format="svg", metadata={"Date": None})
