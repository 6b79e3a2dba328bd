import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from ccgpipe import CcgpipeError
from ccgpipe.maxent import estimate
from ccgpipe.maxent.objective import Summed
from ccgpipe.support import cluster
from tests.maxent.problems import random_events
from tests.maxent.rank import SETTINGS

needs_mpi = pytest.mark.skipif(
    not (shutil.which("mpiexec") and importlib.util.find_spec("mpi4py")), reason="needs mpiexec and mpi4py"
)


def two_ranks(folder, failing_evaluation=0):
    command = [
        "mpiexec",
        "-n",
        "2",
        sys.executable,
        "-m",
        "tests.maxent.rank",
        folder,
        str(failing_evaluation),
    ]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=180)


def test_a_single_process_holds_everything():
    with cluster.job():
        assert (cluster.share([1, 2, 3]), cluster.gather("all"), cluster.is_leader()) == (
            [1, 2, 3],
            ["all"],
            True,
        )
        assert (estimate(Summed(random_events())).weights == estimate(random_events()).weights).all()


@pytest.mark.parametrize(
    ("environment", "met", "expected"),
    [
        ({"SLURM_NTASKS": "4"}, 1, 1),  # a batch script
        ({"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4"}, 4, 4),
        ({"SLURM_STEP_NUM_TASKS": "4"}, 1, None),  # srun --mpi=none
        ({"SLURM_STEP_NUM_TASKS": "3", "PMI_SIZE": "2"}, 2, 2),  # mpiexec, which starts its proxies by srun
        ({"SLURM_STEP_NUM_TASKS": "1", "PMI_SIZE": "1", "OMPI_COMM_WORLD_SIZE": "8"}, 8, 8),  # Open MPI under srun
        ({"SLURM_STEP_NUM_TASKS": "2", "PMI_SIZE": "2", "OMPI_COMM_WORLD_SIZE": "8"}, 8, 8),
    ],
)
def test_ranks_that_slurm_starts_meet_or_are_refused(monkeypatch, environment, met, expected):
    library = SimpleNamespace(MPI=SimpleNamespace(COMM_WORLD=SimpleNamespace(size=met)))
    monkeypatch.setitem(sys.modules, "mpi4py", library)
    monkeypatch.setattr(cluster, "_world", cluster._world.__wrapped__)
    monkeypatch.setattr(cluster, "os", SimpleNamespace(environ=environment))
    if expected:
        assert cluster.size() == expected
    else:
        with pytest.raises(CcgpipeError, match=r"4 ranks cannot meet.*--mpi"):
            cluster.size()


@needs_mpi
def test_two_ranks_stop_together_resume_and_match_one_process(tmp_path):
    failed = two_ranks(tmp_path, failing_evaluation=6)
    assert failed.returncode != 0
    assert "error on rank 1: the disk went away" in failed.stderr
    assert "Traceback" not in failed.stderr
    resumed = two_ranks(tmp_path)
    assert resumed.returncode == 0, resumed.stderr
    for method, settings in SETTINGS.items():
        leader, other = (dict(np.load(tmp_path / f"{method}-{rank}.npz")) for rank in range(2))
        assert leader["contexts"] == other["contexts"] == 30
        assert (other["first_iteration"] > 0) == (method == "lbfgs")
        assert (leader["weights"] == other["weights"]).all()
        np.testing.assert_allclose(leader["weights"], estimate(random_events(), settings).weights, atol=1e-5)
