"""Fit a conditional maximum-entropy model to a TADM event file, or compare the estimators on one.

In an event file, each context is a line with its number of events, and then a line for each event:
its frequency, its number of pairs, then pairs of feature number (from 0) and value.

examples:
  ccgpipe maxent fit train.events --method lbfgs --sigma 1 --output weights.txt
  ccgpipe maxent compare train.events --held-out test.events --plot convergence.svg
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from pathlib import Path

from ccgpipe.cli.options import add_encoding, add_estimator_options, add_output, add_quiet, positive_integer
from ccgpipe.errors import InputError
from ccgpipe.maxent import METHODS, Events, Settings, comparison, estimate, read_events
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log

_FIT_DEFAULTS = Settings(max_iterations=10_000)
_COMPARE_DEFAULTS = Settings(max_iterations=1_000_000, max_seconds=600.0)


def estimator_settings(arguments: argparse.Namespace, defaults: Settings) -> Settings:
    """The defaults, overridden by each option that was given."""
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Settings)}
    return replace(defaults, **{name: value for name, value in given.items() if value is not None})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    fit = _add_action(actions, "fit", "write the weights, one a line in feature order", _FIT_DEFAULTS)
    fit.add_argument("--method", choices=METHODS, help="default: lbfgs")
    compare = _add_action(actions, "compare", "tabulate the estimators' fit and cost", _COMPARE_DEFAULTS)
    compare.add_argument("--held-out", metavar="EVENTS", help="an event file on which to measure accuracy")
    compare.add_argument(
        "--method",
        dest="methods",
        action="append",
        choices=METHODS,
        help="may be repeated (default: all that apply)",
    )
    compare.add_argument("--plot", metavar="FILE.svg", help="draw each method's convergence")


def _add_action(
    actions: argparse._SubParsersAction, name: str, summary: str, defaults: Settings
) -> argparse.ArgumentParser:
    cap = f", or {defaults.max_seconds:g} seconds a method" if defaults.max_seconds else ""
    parser = actions.add_parser(
        name,
        help=summary,
        description=f"{summary.capitalize()}. By default there is no prior, and a run stops at a tolerance "
        f"of {defaults.tolerance:g} or after {defaults.max_iterations:,} iterations{cap}.",
    )
    parser.add_argument("events", metavar="EVENTS", help="a TADM event file, or - for standard input")
    parser.add_argument(
        "--cutoff", type=positive_integer, metavar="N", help="leave out features seen fewer than N times"
    )
    add_estimator_options(parser)
    parser.add_argument("--max-seconds", type=float, metavar="S", help="a limit on CPU time")
    add_encoding(parser)
    add_output(parser)
    add_quiet(parser)
    return parser


def run(arguments: argparse.Namespace) -> None:
    {"fit": _fit, "compare": _compare}[arguments.action](arguments)


@contextmanager
def _training_events(arguments: argparse.Namespace) -> Iterator[Events]:
    events = read_events(arguments.events, arguments.encoding)
    try:
        yield events.with_cutoff(arguments.cutoff) if arguments.cutoff else events
    except MemoryError:
        cause = f"there is not enough memory for {events.feature_count:,} weights"
        raise InputError(f"{cause}, one for each feature number up to the highest", arguments.events) from None


def _fit(arguments: argparse.Namespace) -> None:
    settings = estimator_settings(arguments, _FIT_DEFAULTS)
    with output_file(arguments.output, [arguments.events]) as output, _training_events(arguments) as events:
        fit = estimate(events, settings, label=settings.method)
        output.writelines(f"{weight!r}\n" for weight in fit.weights.tolist())
    log.info(
        "%d weights, %d of them zero; KL divergence %.6g after %d iterations and %d evaluations",
        len(fit.weights),
        (fit.weights == 0).sum(),
        events.divergence(fit.log_likelihood),
        fit.iterations,
        fit.evaluations,
    )


def _compare(arguments: argparse.Namespace) -> None:
    settings = estimator_settings(arguments, _COMPARE_DEFAULTS)
    inputs = [name for name in (arguments.events, arguments.held_out) if name]
    with ExitStack() as files:
        output = files.enter_context(output_file(arguments.output, inputs))
        if arguments.plot:
            if Path(arguments.plot).suffix.lower() != ".svg":
                raise InputError("the plot is an SVG picture, so its name must end in .svg", arguments.plot)
            comparison.require_plotting()
            picture = files.enter_context(output_file(arguments.plot, [*inputs, arguments.output]))
        events = files.enter_context(_training_events(arguments))
        held_out = read_events(arguments.held_out, arguments.encoding) if arguments.held_out else None
        trials = list(comparison.compare(events, held_out, arguments.methods, settings))
        output.write(comparison.format_table(trials))
        if arguments.plot:
            comparison.plot_convergence({Path(arguments.events).name: trials}, picture)
