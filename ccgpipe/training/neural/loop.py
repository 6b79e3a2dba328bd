"""The training loop: the schedule of rates, gradient clipping, reports, checkpoints and the final average."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch

from ccgpipe.support.progress import log, progress_bar
from ccgpipe.training.neural.checkpoint import Checkpoint
from ccgpipe.training.neural.loss import Losses
from ccgpipe.training.neural.settings import NeuralTraining

CHECKPOINT_SECONDS = 120.0
_SEEDS_PER_WINDOW = 1 << 20

Step = Callable[[], Losses]  # runs the network on one batch
Window = Callable[[], Sequence[Step]]  # reads as much of the data as is in memory at once


class Learner(NamedTuple):
    """The weights that training changes, and what changes them."""

    weights: Mapping[str, torch.Tensor]
    optimisers: Sequence[torch.optim.Optimizer]  # each made with its highest rate
    longest_gradient: float  # of the weights whose gradients are dense


def fit(learner: Learner, windows: Sequence[Window], settings: NeuralTraining, path: Path, data: object) -> None:
    """Train on each window in turn. A checkpoint at `path` of the same weights, settings and `data` is carried on."""
    checkpoint = Checkpoint(path, (settings, data), learner.weights, learner.optimisers)
    (first_window, first_step), report = checkpoint.resume(), _Report(path.stem)
    is_on_cpu = all(values.is_cpu for values in learner.weights.values())
    seed = torch.default_generator.manual_seed if is_on_cpu else torch.manual_seed  # the latter takes milliseconds
    with _training_mode(), progress_bar(label=path.stem, total=100, unit="%") as bar:
        for window in range(first_window, len(windows)):
            steps = windows[window]()
            for step in range(first_step if window == first_window else 0, len(steps)):
                done = (window + (step + 0.5) / len(steps)) / len(windows)
                if done > settings.snapshot and not checkpoint.snapshot:
                    checkpoint.snapshot = [values.detach().cpu().clone() for values in learner.weights.values()]
                seed(window * _SEEDS_PER_WINDOW + step)  # so that a resumed run drops out what an unbroken one would
                losses = steps[step]()
                _update(learner, losses.total(settings), settings.rate_share(done))
                report.add(losses)
                bar.update(round(100 * done) - bar.n)
                if report.seconds >= CHECKPOINT_SECONDS or (window + 1, step + 1) == (len(windows), len(steps)):
                    checkpoint.save((window, step + 1))
                    report.send((window + (step + 1) / len(steps)) / len(windows))
    for values, earlier in zip(learner.weights.values(), checkpoint.snapshot, strict=False):
        values.data.lerp_(earlier.to(values.device), 0.5)


def _update(learner: Learner, loss: torch.Tensor, rate_share: float) -> None:
    loss.backward()
    dense = [values for values in learner.weights.values() if values.grad is not None and not values.grad.is_sparse]
    torch.nn.utils.clip_grad_norm_(dense, learner.longest_gradient)
    for optimiser in learner.optimisers:
        optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate_share
        optimiser.step()
        optimiser.zero_grad()


@contextmanager
def _training_mode() -> Iterator[None]:
    """Spare the caller's random numbers, and count tiny numbers as 0, or products would crawl."""
    with torch.random.fork_rng([]), torch.sparse.check_sparse_tensor_invariants(False):
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)


class _Report:
    """The speed and the mean losses since the last report."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._restart()

    def _restart(self) -> None:
        self._since, self._words = time.monotonic(), 0
        self._sums: dict[str, float] = {}
        self._counts: Counter[str] = Counter()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._since

    def add(self, losses: Losses) -> None:
        self._words += losses.words
        for task, loss in losses.sums.items():
            self._sums[task] = self._sums.get(task, 0.0) + loss.item()
            self._counts[task] += losses.words

    def send(self, done: float) -> None:
        means = ", ".join(f"{task} {loss / self._counts[task]:.3f}" for task, loss in self._sums.items())
        speed = self._words / max(self.seconds, 1e-3)
        log.info("%s: %.0f%% done, %.0f words a second; loss: %s", self._label, 100 * done, speed, means)
        self._restart()
