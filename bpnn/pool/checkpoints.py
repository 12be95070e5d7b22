"""Recent results, so that a recipe is computed once however many students follow it."""

from collections.abc import Hashable

from bpnn.fitting.run import Run

MAX_BYTES = 16_000_000


def progress(run: Run) -> tuple[int, bool]:
    """A run can diverge without making another update, so the count alone does not order its states."""
    return run.updates, run.stop is not None


def _size(run: Run) -> int:
    copies = {"sgd": 1, "momentum": 2, "adam": 3}[run.recipe.optimizer]
    points = len(run.history) * (400 + 120 * len(run.network.weights))
    return copies * sum(parameter.nbytes for parameter in run.network.parameters) + points + 2000


class Checkpoints:
    def __init__(self) -> None:
        self._runs: dict[Hashable, list[Run]] = {}  # the least recently added to comes first
        self._bytes = 0

    def add(self, key: Hashable, run: Run) -> None:
        self._runs[key] = [*self._runs.pop(key, []), run]
        self._bytes += _size(run)
        while self._bytes > MAX_BYTES:
            oldest = next(iter(self._runs))
            self._bytes -= _size(self._runs[oldest].pop(0))
            if not self._runs[oldest]:
                del self._runs[oldest]

    def next_after(self, key: Hashable, run: Run, goal: int) -> Run | None:
        ahead = (
            known for known in self._runs.get(key, []) if progress(run) < progress(known) and known.updates <= goal
        )
        return min(ahead, key=progress, default=None)
