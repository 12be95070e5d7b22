"""Recent results, so that a recipe is computed once however many students follow it."""

from collections.abc import Hashable

from cachetools import LRUCache

from bpnn.fitting.run import Run

MAX_BYTES = 16_000_000


def position(run: Run) -> tuple[int, bool]:
    """A run can diverge without making another update, so the count alone does not order its states."""
    return run.updates, run.stop is not None


def _bytes_held(run: Run) -> int:
    copies = {"sgd": 1, "momentum": 2, "adam": 3}[run.recipe.optimizer] + run.recipe.validation
    points = len(run.history) * (500 + 120 * len(run.network.weights))
    return copies * sum(parameter.nbytes for parameter in run.network.parameters) + points + 2000


def _total_bytes(runs: list[Run]) -> int:
    return sum(map(_bytes_held, runs))


class Checkpoints:
    def __init__(self) -> None:
        self._runs: LRUCache[Hashable, list[Run]] = LRUCache(MAX_BYTES, _total_bytes)

    def add(self, key: Hashable, run: Run) -> None:
        runs = [*self._runs.get(key, []), run]
        while _total_bytes(runs) > MAX_BYTES:  # one long run can fill the cache alone
            del runs[0]
        self._runs[key] = runs

    def next_after(self, key: Hashable, run: Run, goal: int) -> Run | None:
        ahead = (
            known for known in self._runs.get(key, []) if position(run) < position(known) and known.updates <= goal
        )
        return min(ahead, key=position, default=None)
