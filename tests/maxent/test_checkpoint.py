import numpy as np
import pytest

from ccgpipe.maxent import Settings, estimate, estimation
from tests.maxent.problems import Failing, random_events


@pytest.mark.parametrize("method", ["gis", "lbfgs"])
def test_an_interrupted_run_carries_on(method, tmp_path, monkeypatch):
    monkeypatch.setattr(estimation, "CHECKPOINT_SECONDS", 0.0)
    settings, path = Settings(method, sigma=1.0, tolerance=1e-12), tmp_path / "run.npz"
    with pytest.raises(OSError, match="evaluation 6"):
        estimate(Failing(random_events(), at=6), settings, checkpoint=path)
    resumed, whole = estimate(random_events(), settings, checkpoint=path), estimate(random_events(), settings)
    assert resumed.history[0].iteration > 1
    assert resumed.history[0].value == whole.history[resumed.history[0].iteration].value
    np.testing.assert_allclose(resumed.weights, whole.weights, atol=1e-5)


def test_a_finished_run_is_not_repeated(tmp_path):
    first, second = (estimate(random_events(), checkpoint=tmp_path / "run.npz") for _ in range(2))
    assert (second.converged, second.evaluations) == (True, 2)
    assert (first.weights == second.weights).all()


@pytest.mark.parametrize(("seed", "sigma"), [(1, None), (0, 2.0)])
def test_another_problems_checkpoint_is_ignored(seed, sigma, tmp_path, caplog):
    estimate(random_events(), checkpoint=tmp_path / "run.npz")
    fit = estimate(random_events(seed), Settings(sigma=sigma), checkpoint=tmp_path / "run.npz")
    assert fit.history[0].iteration == 0
    assert "other data or settings" in caplog.text


def test_a_damaged_checkpoint_is_ignored(tmp_path, caplog):
    (tmp_path / "run.npz").write_bytes(b"PK\x03\x04 cut short")
    assert estimate(random_events(), checkpoint=tmp_path / "run.npz").converged
    assert "damaged checkpoint" in caplog.text
