"""The parts of a landscape's pictures that never move. Each is drawn once for all students."""

import threading
from dataclasses import dataclass

import numpy as np
from cachetools import cached
from numpy.lib.stride_tricks import sliding_window_view

from bpnn.arrays import Array
from bpnn.teaching.descent.copies import losses
from bpnn.teaching.descent.landscapes import Landscape
from bpnn.teaching.descent.race import descend
from bpnn.ui.charts.contours import outlines, simplified
from bpnn.ui.charts.plot import Plot, round_step
from bpnn.ui.descent.state import DescentState
from bpnn.ui.framework.drag import stops
from bpnn.ui.framework.screen import declared_options
from bpnn.ui.framework.sliders import Slider

SIDE = 121  # of the grid on which the loss is worked out
_LEVELS = np.linspace(0.06, 1, 15) ** 2  # from the bottom to near the top; on a bowl they are evenly spaced rings


@dataclass(frozen=True, eq=False)
class Terrain:
    plot: Plot
    grid: list[Array]  # for each weight
    heights: Array  # the loss, by the first weight and then any second one
    lines: list[str]  # the contours, or the curve over one weight
    minima: Array  # a row each
    starts: list[Array]  # the stops of each weight
    fit: Plot
    fit_inputs: Array
    rate: Slider


def slider(name: str, values: Array) -> Slider:
    declared = declared_options(DescentState, name)
    return Slider(name, declared["label"], declared["help"], values)


def _padded(values: Array, share: float) -> tuple[float, float]:
    return float(values.min() - share * np.ptp(values)), float(values.max() + share * np.ptp(values))


def _contour(plot: Plot, grid: list[Array], heights: Array, level: float) -> str:
    loops = [simplified(loop, 0.05) for loop in outlines(heights, level)]
    weights = [[np.interp(loop[:, n], np.arange(SIDE), grid[n]) for n in (0, 1)] for loop in loops]
    return "".join(f"M0 0{plot.paths(*loop).item()}z" for loop in weights)


def _minima(landscape: Landscape, grid: list[Array], heights: Array) -> Array:
    """Where descent comes to rest from the grid's dips. A slanting valley has many dips, but one bottom."""
    around = sliding_window_view(heights, (3,) * heights.ndim).min(axis=tuple(range(-heights.ndim, 0)))
    dips = np.argwhere(heights[(slice(1, -1),) * heights.ndim] == around) + 1
    starts, each = np.column_stack([axis[at] for axis, at in zip(grid, dips.T, strict=True)]), np.ones(len(dips))
    ends = descend(landscape.problem, "momentum", starts, landscape.rate * each, 0.8 * each, 300)[:, -1]
    return np.unique(ends.round(2), axis=0)


@cached({}, condition=threading.Condition())
def terrain(landscape: Landscape) -> Terrain:
    ranges, problem = list(landscape.ranges.values()), landscape.problem
    titles = [f"{'bias' if name == 'b' else 'weight'} {name}" for name in landscape.ranges]
    grid = [np.linspace(low, high, SIDE) for low, high in ranges]
    if len(grid) == 1:
        heights = losses(problem, grid[0][:, None])
        plot = Plot(titles[0], "loss E", ranges[0], _padded(heights, 0.12))
        lines = [plot.paths(grid[0], heights).item()]
    else:
        heights = np.array([losses(problem, np.column_stack([np.full(SIDE, w), grid[1]])) for w in grid[0]])
        plot = Plot(titles[0], titles[1], ranges[0], ranges[1])
        bottom, top = np.quantile(heights, [0, 0.93])
        lines = [_contour(plot, grid, heights, level) for level in bottom + (top - bottom) * _LEVELS]
    x, t = np.array(list(landscape.data.items())).T
    fit = Plot("input x", "output y", _padded(x, 0.15), _padded(np.r_[t, 0], 0.25))
    return Terrain(
        plot,
        grid,
        heights,
        lines,
        _minima(landscape, grid, heights),
        [stops(low, high, round_step((high - low) / 50)) for low, high in ranges],
        fit,
        np.linspace(*fit.across, 2 if landscape.activations == ("linear",) else 31),
        slider("rate", stops(landscape.top_rate / 40, landscape.top_rate, landscape.top_rate / 40)),
    )
