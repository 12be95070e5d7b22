"""The next step from a point of a path, written out as the Calculator will work it."""

import numpy as np

from bpnn.arrays import Array
from bpnn.optimizers import GradientDescent
from bpnn.teaching.calculator.learner import Position
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.descent.landscapes import Landscape
from bpnn.teaching.descent.race import RACERS, RacerName
from bpnn.teaching.notation import factor, number


def _figure(value: float) -> str:
    return number(value, 4, trim=True)


def next_step(
    landscape: Landscape, racer: RacerName, path: Array, step: int, rate: float, momentum: float
) -> list[tuple[str, str, str, str]]:
    """For each weight: its name, the formula, the numbers put in, and the result. For Adam it is a plain step."""
    problem = landscape.problem.but(rate=rate, update="online" if RACERS[racer].is_online else "batch-mean")
    plain = solve(problem, Position(step, path[step], GradientDescent()))
    slopes, after = (
        np.concatenate([np.ravel(array) for array in holder.parameters])
        for holder in (plain.whole.gradients, plain.network_after)
    )
    lines = []
    for n, name in enumerate(landscape.ranges):
        formula, new = f"{name} − η·∂E/∂{name}", after[n]
        numbers = f"{_figure(path[step, n])} − {rate:g}·{factor(_figure(slopes[n]))}"
        if racer == "momentum":
            formula, new = f"{formula} + m·Δ{name}", path[step + 1, n]
            numbers += f" + {momentum:g}·{factor(_figure(path[step, n] - path[max(step - 1, 0), n]))}"
        lines.append((f"new {name}", formula, numbers, _figure(new)))
    return lines
