"""The Perceptron's picture for any weights, and a handle for each thing in it that can be dragged."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.perceptron.neurons import REACH, Neuron, Outputs, Point, Weights, inputs, outputs_at
from bpnn.teaching.perceptron.rule import History
from bpnn.ui.charts.plot import Plot, round_step
from bpnn.ui.framework.drag import Axis, Handle, Replay, Tracks, stops
from bpnn.ui.framework.screen import declared_options
from bpnn.ui.framework.sliders import Slider, box_tracks
from bpnn.ui.perceptron.state import PerceptronState

STEP = 0.1  # between the stops of weights and points, so that the sums can be checked by hand
MOST_REPLAYED = 60

INPUTS = Plot("input x₁", "input x₂", (-REACH - 0.2, REACH + 0.2), (-REACH - 0.2, REACH + 0.2))
HIDDEN = Plot("output of h1", "output of h2", (-1.4, 1.4), (-1.4, 1.4))


def _slider(name: str, declared: Mapping[str, Any], low: float, high: float) -> Slider:
    return Slider(name, declared["label"], declared["help"], stops(low, high, 0.05))


SLIDERS = {
    part: _slider(f"weight w {part}", declared_options(Neuron, part), -reach, reach)
    for part, reach in {"w1": REACH, "w2": REACH, "b": 3}.items()
}
RATE = _slider("rate", declared_options(PerceptronState, "rate"), 0.05, 1)


def _plane(name: str) -> Plot:
    return HIDDEN if name == "o" else INPUTS


def line_tracks(name: str, weights: Weights) -> Tracks:
    """The line u = 0 lies across the weight vector, at −b/|w| from the middle. Without a vector it is out of sight."""
    w1, w2, b = (np.asarray(part, float) for part in weights)
    length, unit = np.hypot(w1, w2), _plane(name).x(1) - _plane(name).x(0)
    away = np.where(length > 0, -b * unit / np.maximum(length, 1e-12), np.where(b < 0, 1000, -1000))
    return {
        (f"{name} line", "--turn"): np.degrees(-np.arctan2(w2, w1)).round(1),
        (f"{name} line", "--away"): away.clip(-1000, 1000).round().astype(int),
    }


def _neuron_tracks(name: str, weights: Weights) -> Tracks:
    plane, (w1, w2, _) = _plane(name), weights
    shrink = 1 / np.maximum(1, np.maximum(abs(w1), abs(w2)) / (plane.across[1] - 0.2) - 1e-9)  # to stay in the plane
    x, y = plane.places(w1 * shrink, w2 * shrink)
    tracks = line_tracks(name, weights) | {(f"{name} tip", "--x"): x, (f"{name} tip", "--y"): y}
    tracks |= {(f"{name} shaft", "x2"): x, (f"{name} shaft", "y2"): y}
    for part, values in zip(Neuron.model_fields, weights, strict=True):
        tracks |= SLIDERS[part].tracks(values) if name == "w" else box_tracks(f"weight {name} {part}", values)
    return tracks


def _point_tracks(index: int, target: int, hidden: Sequence[Array], y: Array) -> Tracks:
    tracks: Tracks = {(f"point {index}", "data-misread"): y != target}
    return tracks | {(f"point {index}", f"data-h{n}"): h for n, h in enumerate(hidden, 1)}


def _output_tracks(points: Sequence[Point], outputs: Outputs) -> Tracks:
    tracks: Tracks = {("right", "text"): sum(y == point.target for point, y in zip(points, outputs.y, strict=True))}
    for n, point in enumerate(points):
        tracks |= _point_tracks(n, point.target, [h[n] for h in outputs.hidden], outputs.y[n])
    return tracks


def _moved(points: Sequence[Point], neurons: Mapping[str, Weights], name: str, weights: Weights) -> Tracks:
    outputs = outputs_at(inputs(points), list({**neurons, name: weights}.values()))
    return _neuron_tracks(name, weights) | _output_tracks(points, outputs)


def _swings(past: Array) -> Array:
    """The line's turn through the updates, each time by the shorter way round."""
    return np.unwrap(line_tracks("w", (*past.T,))["w line", "--turn"], period=360).round(1)


def at_rest(state: PerceptronState) -> Tracks:
    neurons = {name: neuron.weights for name, neuron in state.neurons.items()}
    tracks = _output_tracks(state.points, outputs_at(inputs(state.points), list(neurons.values()))) | RATE.tracks(
        state.rate
    )
    for name, weights in neurons.items():
        tracks |= _neuron_tracks(name, weights)
    for n, point in enumerate(state.points):
        tracks |= INPUTS.pin(f"place {n}", point.x1, point.x2)
    if state.network == "neuron":
        tracks["w line", "--turn"] = _swings(state.history.weights)[-1]
    return tracks


def _weight_handles(points: Sequence[Point], neurons: Mapping[str, Weights], name: str) -> dict[str, Handle]:
    plane, (w1, w2, b) = _plane(name), neurons[name]
    grid = stops(plane.across[0] + 0.2, plane.across[1] - 0.2, STEP)
    turned = _moved(points, neurons, name, (grid[:, None], grid[None], b))
    handles = {f"arrow {name}": plane.handle((w1, w2), [grid, grid], turned)}
    if (length := float(np.hypot(w1, w2))) > 1e-6:
        reach, step = (plane.across[1] - 0.2) * (abs(w1) + abs(w2)), round_step(length / 20)
        biases = stops(-reach, reach, step)
        first, second = (np.array([plane.x(-v * w1 / length**2), plane.y(-v * w2 / length**2)]) for v in biases[:2])
        axis, shifted = Axis(biases, b, (*(second - first),)), _moved(points, neurons, name, (w1, w2, biases))
        handles[f"line {name}"] = Handle((*first,), (axis,), shifted)
    return handles


def _point_handles(points: Sequence[Point], neurons: Mapping[str, Weights]) -> dict[str, Handle]:
    grid, handles = stops(-REACH, REACH, STEP), {}
    anywhere = outputs_at(np.stack(np.meshgrid(grid, grid, indexing="ij"), -1).reshape(-1, 2), list(neurons.values()))
    y, *hidden = (values.reshape(len(grid), -1) for values in (anywhere.y, *anywhere.hidden))
    is_right = outputs_at(inputs(points), list(neurons.values())).y == [point.target for point in points]
    for n, point in enumerate(points):
        tracks = _point_tracks(n, point.target, hidden, y)
        tracks["right", "text"] = is_right.sum() - is_right[n] + (y == point.target)
        handles[f"point {n}"] = INPUTS.handle((point.x1, point.x2), [grid, grid], tracks)
    return handles


def _replay(points: Sequence[Point], past: History, first: int, occasion: str) -> Handle:
    """The updates since `first` that moved the line."""
    moves = first + 1 + np.flatnonzero(np.diff(past.weights[first:], axis=0).any(axis=1))
    shown = np.r_[first, moves[:: 1 + len(moves) // MOST_REPLAYED], past.updates]
    tracks = _moved(points, {}, "w", (*past.weights[shown].T,)) | {("w line", "--turn"): _swings(past.weights)[shown]}
    axis = Axis(np.arange(len(shown)), len(shown) - 1, (1, 0))
    return Handle((0, 0), (axis,), tracks, Replay(occasion, min(3, 0.3 * len(shown))))


def handles(state: PerceptronState, run: tuple[int, str] | None) -> dict[str, Handle]:
    """`run` is the update from which the rule has just been run, and that occasion."""
    neurons = {name: neuron.weights for name, neuron in state.neurons.items()}
    found = _point_handles(state.points, neurons)
    for name in neurons:
        found |= _weight_handles(state.points, neurons, name)
    if state.network == "neuron":
        found["rate"] = RATE.handle(state.rate, {})
        for part, slider in SLIDERS.items():
            w1, w2, b = (dict(state.neuron) | {part: slider.stops}).values()
            found[slider.name] = slider.handle(getattr(state.neuron, part), _moved(state.points, {}, "w", (w1, w2, b)))
        if run:
            found["run"] = _replay(state.points, state.history, *run)
    return found
