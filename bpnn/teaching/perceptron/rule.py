"""The perceptron rule at work on points of the plane, and how it ends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpnn.arrays import Array
from bpnn.optimizers import GradientDescent
from bpnn.teaching.calculator.learner import Learner, Position, Stop
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.notation import factor, number
from bpnn.teaching.perceptron.neurons import Neuron, Point

MAX_UPDATES = 1200


def as_problem(points: Sequence[Point], neuron: Neuron, rate: float) -> Problem:
    return Problem.checked(
        {
            "patterns": [{"input": [point.x1, point.x2], "target": [point.target]} for point in points],
            "weights": [[[neuron.w1], [neuron.w2]]],
            "biases": [[neuron.b]],
            "activations": ["step"],
            "rule": "perceptron",
            "rate": rate,
        }
    )


@dataclass(frozen=True, eq=False)
class History:
    weights: Array  # w₁, w₂ and b at the start and after each update
    per_epoch: int
    stop: Stop | None  # if the rule has settled or gone round by now
    stopped_at: int

    @property
    def updates(self) -> int:
        return len(self.weights) - 1

    def verdict(self) -> str:
        """How the rule has ended, and how we know. Empty while that is open."""
        epoch = self.stopped_at // self.per_epoch
        if self.stop == "settled":
            return f"Settled. In epoch {epoch} every point was right, so nothing changed, and nothing ever will."
        if self.stop == "cycle":
            ends = self.weights[: self.stopped_at + 1 : self.per_epoch]
            earlier = int((ends == ends[-1]).all(axis=1).argmax()) + 1
            began = "it" if earlier == epoch else f"epoch {earlier}"
            w1, w2, b = map(_short, ends[-1])
            return (
                f"It will never settle. Epoch {epoch} made corrections, yet ended on the weights that {began} "
                f"began with: w₁ = {w1}, w₂ = {w2}, b = {b}. So the same mistakes come round for ever. "
                "The rule always finds a line if there is one, so there is none."
            )
        if self.updates == MAX_UPDATES:
            return f"After {MAX_UPDATES:,} updates, this page's limit, it has neither settled nor repeated itself."
        return ""


class _Recorder(Learner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.seen = [self.values.copy()]

    def step(self, parameters: list[Array], gradients: list[Array], rate: float) -> None:
        super().step(parameters, gradients, rate)
        self.seen.append(self.values.copy())


def history(problem: Problem, updates: int, to_the_first_stop: bool = False) -> History:
    learner = _Recorder(problem)
    stop, stopped_at = learner.run_on(updates, 0), learner.updates
    if not (stop and to_the_first_stop):
        learner.advance(updates)
    return History(np.array(learner.seen), len(problem.patterns), stop, stopped_at)


@dataclass(frozen=True, eq=False)
class Update:
    point: int  # counted from 0
    is_misread: bool
    after: Array
    lines: list[tuple[str, str, str, str]]  # a name, its formula, the numbers put in, and the result


def _short(value: float) -> str:
    return number(value, 6, trim=True)


def next_update(problem: Problem, past: History) -> Update:
    """The engine's next update, written out."""
    before = past.weights[-1]
    solution = solve(problem, Position(past.updates, before, GradientDescent()))
    after = np.concatenate([part.ravel() for part in solution.network_after.parameters])
    x1, x2, w1, w2, b = (factor(_short(value)) for value in (*solution.trace.x[0][0], *before))
    u, y, t, delta = (
        float(array[0, 0])
        for array in (solution.trace.u[0], solution.trace.y[0], solution.targets, solution.gradients.deltas[0])
    )
    change = f"{_short(problem.rate)}·{factor(_short(-delta))}"
    lines = [
        ("u", "w₁·x₁ + w₂·x₂ + b", f"{w1}·{x1} + {w2}·{x2} + {b}", _short(u)),
        ("y", "1 if u ≥ 0, else 0", "", _short(y)),
        ("e", "t − y", f"{_short(t)} − {_short(y)}", _short(-delta)),
        ("new w₁", "w₁ + η·e·x₁", f"{w1} + {change}·{x1}", _short(after[0])),
        ("new w₂", "w₂ + η·e·x₂", f"{w2} + {change}·{x2}", _short(after[1])),
        ("new b", "b + η·e", f"{b} + {change}", _short(after[2])),
    ]
    return Update(solution.pattern, y != t, after, lines)
