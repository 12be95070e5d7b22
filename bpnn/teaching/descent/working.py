"""A plain step from a point of a path, written out as the Calculator will work it."""

import numpy as np

from bpnn.arrays import Array
from bpnn.optimizers import GradientDescent
from bpnn.teaching.calculator.learner import Position
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.descent.landscapes import Landscape
from bpnn.teaching.descent.race import RACERS, RacerName
from bpnn.teaching.notation import number


def _figure(value: float) -> str:
    return number(value, 4, trim=True)


def plain_step(
    landscape: Landscape, racer: RacerName, step: int, point: Array, rate: float
) -> list[tuple[str, str, str, str]]:
    """For each weight: its name, the formula, the numbers put in, and the result."""
    problem = landscape.problem.but(rate=rate, update="online" if RACERS[racer].is_online else "batch-mean")
    solution = solve(problem, Position(step, point, GradientDescent()))
    slopes, after = (
        np.concatenate([np.ravel(array) for array in holder.parameters])
        for holder in (solution.whole.gradients, solution.network_after)
    )
    return [
        (
            f"new {name}",
            f"{name} − η·∂E/∂{name}",
            f"{_figure(w)} − {rate:g}·{f'({_figure(slope)})' if slope < 0 else _figure(slope)}",
            _figure(new),
        )
        for name, w, slope, new in zip(landscape.ranges, point, slopes, after, strict=True)
    ]
