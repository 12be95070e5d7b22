"""Tiny networks whose only free numbers are the one or two that are plotted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.descent.copies import slopes

Shape = Literal["bowl", "valley", "plateau", "minima"]
Range = tuple[float, float]
Points = dict[float, float]  # each input's target

SHAPES: dict[Shape, tuple[str, str]] = {  # the title, and what to see there
    "bowl": ("Bowl", "A linear neuron's loss is a bowl. At a rate past the mark, each plain step overshoots more."),
    "valley": (
        "Narrow valley",
        "The bowl's targets, with inputs that were not centred and scaled. The steep sides allow only a small rate.",
    ),
    "plateau": ("Plateau", "Far out, the sigmoid is saturated. The loss is high but flat, so plain descent crawls."),
    "minima": ("Two minima", "Descent ends in the hollow below its start, which need not be the deeper one."),
}


@dataclass(frozen=True, eq=False)
class Landscape:
    formula: str
    data: Points
    activations: tuple[str, ...]
    ranges: dict[str, Range]  # of each free number, by its name: the weights, then any bias
    start: tuple[float, ...]
    rate: float
    top_rate: float  # of the slider

    @cached_property
    def problem(self) -> Problem:
        layers = len(self.activations)
        return Problem.checked(
            {
                "patterns": [{"input": [x], "target": [t]} for x, t in self.data.items()],
                "weights": [[[w]] for w in self.start[:layers]],
                "biases": [[b] for b in self.start[layers:]] or None,
                "activations": self.activations,
                "loss": "half-squared",
                "update": "batch-mean",
                "rate": self.rate,
            }
        )

    @cached_property
    def critical_rate(self) -> float | None:
        """Above 2/(the steepest curvature), plain descent diverges. Only a linear neuron has one curvature all over."""
        if self.activations != ("linear",):
            return None
        units = np.eye(len(self.start))
        hessian = slopes(self.problem, units) - slopes(self.problem, 0 * units)
        return 2 / float(np.linalg.eigvalsh(hessian).max())


_CENTRED = {-1.5: -1.0, -0.5: 0.5, 0.5: 0.5, 1.5: 2.0}
_UNSCALED = {1.0: -1.0, 2.0: 0.5, 3.0: 0.5, 4.0: 2.0}
_RISING = {-2.0: 0.1, -1.0: 0.3, 1.0: 0.6, 2.0: 0.9}
_BOTH_ENDS_HIGH = {-2.0: 2.0, -1.0: 1.2, 1.0: 1.4, 2.0: 3.0}
_LEFT_OR_RIGHT = {-2.0: -1.5, -0.5: 0.0, 0.5: 0.0, 2.0: 2.0}

LANDSCAPES: dict[tuple[Shape, int], Landscape] = {  # by shape and number of weights
    ("bowl", 1): Landscape("y = w·x", _CENTRED, ("linear",), {"w": (-2, 4)}, (-1.5,), 0.3, 2),
    ("bowl", 2): Landscape("y = w·x + b", _CENTRED, ("linear",), {"w": (-2, 4), "b": (-2.5, 3.5)}, (-1.6, 1.7), 0.2, 2),
    ("valley", 1): Landscape("y = w·x", _UNSCALED, ("linear",), {"w": (-2, 3)}, (-1.5,), 0.23, 0.4),
    ("valley", 2): Landscape(
        "y = w·x + b", _UNSCALED, ("linear",), {"w": (-3, 3), "b": (-3.5, 2.5)}, (-1.8, 0.6), 0.22, 0.4
    ),
    ("plateau", 1): Landscape("y = sigmoid(w·x)", _RISING, ("sigmoid",), {"w": (-6, 6)}, (-4.0,), 0.8, 4),
    ("plateau", 2): Landscape(
        "y = sigmoid(w·x + b)", _RISING, ("sigmoid",), {"w": (-6, 7), "b": (-6, 7)}, (-0.6, 5.0), 0.6, 4
    ),
    ("minima", 1): Landscape("y = max(0, w·x)", _BOTH_ENDS_HIGH, ("relu",), {"w": (-3, 4)}, (-2.7,), 0.4, 2),
    ("minima", 2): Landscape(
        "y = w₂·sigmoid(w₁·x)",
        _LEFT_OR_RIGHT,
        ("sigmoid", "linear"),
        {"w₁": (-5, 5), "w₂": (-4, 4)},
        (1.0, -3.2),
        0.3,
        2,
    ),
}
