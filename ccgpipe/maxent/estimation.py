"""The one entry point to the estimators, with progress, checkpoints and the warning about convergence."""

import math
import time
from pathlib import Path

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.maxent.checkpoint import Checkpoint, Saved
from ccgpipe.maxent.objective import Objective
from ccgpipe.maxent.run import Fit, Run
from ccgpipe.maxent.settings import SCALING_METHODS, Settings
from ccgpipe.support import cluster
from ccgpipe.support.files import PathName
from ccgpipe.support.progress import log, progress_bar

CHECKPOINT_SECONDS = 30.0
_REASONS = {
    "iterations": "it reached the limit on iterations",
    "time": "it reached the time limit",
    "line search": "the line search found no better weights",
}


def estimate(
    objective: Objective,
    settings: Settings | None = None,
    initial: np.ndarray | None = None,
    label: str = "estimation",
    checkpoint: PathName | None = None,
) -> Fit:
    """Find the weights that maximise the objective under the prior, starting from `initial` or from zeros.

    With `checkpoint`, the weights are saved to that file now and then, and a later call on the same
    problem carries on from them. The caller deletes the file.
    """
    weights = np.zeros(objective.feature_count) if initial is None else np.array(initial, dtype=np.float64)
    if weights.shape != (objective.feature_count,):
        raise InputError(f"{weights.size} initial weights for {objective.feature_count} features")
    run = Run(objective, settings or Settings(), weights)
    checkpointer = None if checkpoint is None else _Checkpointer(run, Path(checkpoint), label)
    with progress_bar(label=label) as bar:

        def after_step() -> None:
            bar.set_postfix_str(f"objective {run.history[-1].value:.7g}", refresh=False)
            bar.update()
            if checkpointer and checkpointer.is_due():
                checkpointer.save(math.inf)

        run.after_step = after_step
        if objective.feature_count and not run.stopped_by:
            _optimise(run)
    fit = run.finish()
    if checkpointer:
        checkpointer.save(run.settings.tolerance if fit.converged else math.inf)
    if not fit.converged:
        log.warning("%s did not converge in %d iterations: %s", label, fit.iterations, _REASONS[fit.stopped_by])
    return fit


def _optimise(run: Run) -> None:
    # Imported here because SciPy and numba are slow to load, and each method needs only one of them.
    if run.settings.method in SCALING_METHODS:
        from ccgpipe.maxent.scaling import scale_iteratively

        scale_iteratively(run)
    else:
        from ccgpipe.maxent.gradient import follow_gradient

        follow_gradient(run)


class _Checkpointer:
    """A run's checkpointing: it resumes from the file and keeps it up to date. Among ranks, the leader has it."""

    def __init__(self, run: Run, path: Path, label: str) -> None:
        self._run = run
        self._has_file = cluster.is_leader() or not run.is_shared
        self._saved_at = time.monotonic()
        log_likelihood, observed, _ = run.point.expectations
        self._checkpoint = Checkpoint(path, observed, run.precision, np.array([log_likelihood, run.settings.l1]))
        saved = self._checkpoint.load() if self._has_file else None
        saved = cluster.gather(saved)[0] if run.is_shared else saved
        if saved is not None:
            log.info("%s: resuming after iteration %d", label, saved.iterations)
            run.start_at(saved.weights, saved.iterations)
            if saved.met_tolerance <= run.settings.tolerance:
                run.stopped_by = "tolerance"
            elif saved.iterations >= run.settings.max_iterations:
                run.stopped_by = "iterations"

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS

    def save(self, met_tolerance: float) -> None:
        if self._has_file:
            self._checkpoint.save(Saved(self._run.point.weights, self._run.history[-1].iteration, met_tolerance))
        self._saved_at = time.monotonic()
