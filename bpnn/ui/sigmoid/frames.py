"""The Sigmoid picture for any u, β and neuron, and the handles that choose among them."""

from functools import lru_cache
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.sigmoid import Neuron, curve, saturation_edge, sums
from bpnn.ui.charts.neuron import inputs_and_weights, sum_and_output
from bpnn.ui.charts.plot import Plot, round_step, written
from bpnn.ui.framework.drag import Handle, Tracks, stops
from bpnn.ui.framework.sliders import Slider
from bpnn.ui.sigmoid.state import SigmoidState

SLIDERS = {name: Slider.of_field(SigmoidState, name, 0.1) for name in ("u", "beta")}
SLIDERS |= {name: Slider.of_field(Neuron, name, 0.1) for name in ("x1", "w1", "x2", "w2", "b")}
ALONG = np.unique(np.r_[stops(-2, 2, 0.1), stops(-6, 6, 0.2), stops(6, 10, 0.4), stops(-10, -6, 0.4)])
TICKS = 3  # of the slope's axis, which grows with β
TANGENT = np.array([-2.0, 2.0])


def outputs_plot(others: tuple[str, ...]) -> Plot:
    return Plot("sum u", "output f(u)", (-10, 10), (-1.15, 1.6) if others else (-0.1, 1.1))


def _highest_slope(beta: Any, others: tuple[str, ...]) -> Any:
    return np.maximum(beta / 4, 1 if others else 0.25)


def slopes_plot(highest: float) -> Plot:
    return Plot("sum u", "slope f′(u)", (-10, 10), (-0.1 * highest, 1.1 * highest))


def plots(beta: float, others: tuple[str, ...]) -> tuple[Plot, Plot]:
    return outputs_plot(others), slopes_plot(_highest_slope(beta, others))


def curves(beta: float, others: tuple[str, ...]) -> dict[str, tuple[Array, Array]]:
    """Each function's outputs and slopes, by its name."""
    return {"sigmoid": curve(ALONG, beta)} | {name: curve(ALONG, name=name) for name in others}


def _of_curves(beta: float, others: tuple[str, ...]) -> Tracks:
    (above, below), edge = plots(beta, others), min(10.0, saturation_edge(beta))
    tracks: Tracks = {("zone", "--at"): round(above.x(-edge)), ("zone", "data-wide"): edge < 6}
    for name, (y, slope) in curves(beta, others).items():
        tracks[f"{name} outputs", "d"] = above.paths(ALONG, y).item()
        tracks[f"{name} slopes", "d"] = below.paths(ALONG, slope).item()
    for n, value in enumerate(np.arange(TICKS) * round_step(below.up[1] / (TICKS - 1))):
        tracks |= {(f"tick {n}", "--at"): round(below.y(value)), (f"tick {n} label", "text"): f"{value:g}"}
    return tracks


def _of_point(u: Any, beta: Any, others: tuple[str, ...]) -> Tracks:
    """Either the sums or the βs are many."""
    (u, beta), above = np.broadcast_arrays(np.atleast_1d(u), beta), outputs_plot(others)
    y, slope = curve(u, beta)
    return {
        **above.pin("output", u, y),
        **slopes_plot(1).pin("slope", u, slope / _highest_slope(beta, others)),
        ("tangent", "d"): above.paths(u[:, None] + TANGENT, y[:, None] + slope[:, None] * TANGENT),
        **sum_and_output(u, y),
        ("f′", "text"): written(slope, 4),
    }


def _of_neuron(state: SigmoidState, **moved: Array) -> Tracks:
    parts = {name: np.atleast_1d(values) for name, values in (dict(state.neuron) | moved).items()}
    return _of_point(sums(**parts), state.beta, state.others) | inputs_and_weights(parts)


@lru_cache(maxsize=32)
def _curves_for_each_beta(others: tuple[str, ...]) -> Tracks:
    frames = [_of_curves(beta, others) for beta in SLIDERS["beta"].stops.tolist()]
    return {key: np.array([frame[key] for frame in frames]) for key in frames[0]}


def at_rest(state: SigmoidState) -> Tracks:
    tracks = _of_curves(state.beta, state.others)
    tracks |= _of_neuron(state) if state.mover == "neuron" else _of_point(state.u, state.beta, state.others)
    for name, slider in SLIDERS.items():
        tracks |= slider.tracks(state.setting(name))
    return tracks


def handles(state: SigmoidState, with_beta: bool = True) -> dict[str, Handle]:
    if state.mover == "neuron":
        moving = {name: _of_neuron(state, **{name: SLIDERS[name].stops}) for name in Neuron.model_fields}
    else:
        moving = {"u": _of_point(SLIDERS["u"].stops, state.beta, state.others)}
    if with_beta:
        moving["beta"] = _curves_for_each_beta(state.others) | _of_point(
            state.point, SLIDERS["beta"].stops, state.others
        )
    return {name: SLIDERS[name].handle(state.setting(name), tracks) for name, tracks in moving.items()}
