"""What each MPI rank runs in test_cluster.py: `python -m tests.maxent.rank FOLDER FAILING_EVALUATION`."""

import sys
from pathlib import Path

import numpy as np

from ccgpipe.maxent import Events, Settings, estimate, estimation
from ccgpipe.maxent.objective import Summed
from ccgpipe.support import cluster
from tests.maxent.problems import Failing, random_events

SETTINGS = {method: Settings(method, sigma=1.0, tolerance=1e-12) for method in ("lbfgs", "gis")}


def own_share(events):
    contexts = cluster.share(range(len(events.context_sizes)))
    starts = np.cumsum([0, *events.context_sizes])
    rows = slice(starts[contexts.start], starts[contexts.stop])
    return Events(events.features[rows], events.frequencies[rows], events.context_sizes[contexts])


def main(folder, failing_evaluation):
    estimation.CHECKPOINT_SECONDS = 0.0
    with cluster.job():
        events = own_share(random_events())
        for method, settings in SETTINGS.items():
            objective = Summed(Failing(events, failing_evaluation) if cluster.rank() else events)
            fit = estimate(objective, settings, checkpoint=folder / f"{method}.checkpoint")
            np.savez(
                folder / f"{method}-{cluster.rank()}.npz",
                weights=fit.weights,
                contexts=len(events.context_sizes),
                first_iteration=fit.history[0].iteration,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
