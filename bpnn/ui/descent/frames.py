"""The Descent picture for any start, rate, momentum and step, and the handles that choose among them."""

from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.teaching.descent.copies import losses, outputs, slopes
from bpnn.teaching.descent.landscapes import Landscape
from bpnn.teaching.descent.race import STEPS, RacerName, descend
from bpnn.ui.charts.plot import written
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.terrain import slider, terrain
from bpnn.ui.framework.drag import Handle, Replay, Tracks, stops

MOMENTUM = slider("momentum", stops(0, 0.975, 0.025))
STEP = slider("step", np.arange(STEPS + 1))
DECIMALS = 4

Paths = dict[RacerName, Array]  # [frame, step, weight]; they go one step past the last, to show where that leads


@lru_cache(maxsize=100)
def _variations(
    landscape: Landscape, racer: RacerName, start: tuple[float, ...], rate: float, momentum: float
) -> dict[str, Array]:
    """A racer's paths for the stops of each handle, and for the settings as they are, all run side by side."""
    land = terrain(landscape)
    settings: dict[str, list[Any]] = {
        "none": [(start, rate, momentum)],
        "rate": [(start, other, momentum) for other in land.rate.stops],
        "momentum": [(start, rate, other) for other in (MOMENTUM.stops if racer == "momentum" else [momentum])],
        "start": [((other,), rate, momentum) for other in land.starts[0] if len(start) == 1],
    }
    starts, rates, momenta = map(np.array, zip(*chain(*settings.values()), strict=True))
    paths = descend(landscape.problem, racer, starts, rates, momenta, STEPS + 1)
    return dict(zip(settings, np.split(paths, np.cumsum([*map(len, settings.values())])[:-1]), strict=True))


def race(state: DescentState, varied: str = "none") -> Paths:
    settings = state.start, state.rate, state.momentum
    return {racer: _variations(state.landscape, racer, *settings)[varied] for racer in state.racers}


def _on_the_map(state: DescentState, points: Array) -> tuple[Array, Array]:
    if state.weights == 2:
        return points[..., 0], points[..., 1]
    return points[..., 0], losses(state.landscape.problem, points.reshape(-1, 1)).reshape(points.shape[:-1])


def _tangent_and_step(state: DescentState, here: Array, following: Array) -> Tracks:
    plot, (w, loss) = terrain(state.landscape).plot, _on_the_map(state, here)
    slope, reach = slopes(state.landscape.problem, here), 0.22 * np.ptp(plot.across) * np.array([-1, 1])
    return {
        ("tangent", "d"): plot.paths(w[:, None] + reach, loss[:, None] + slope * reach),
        ("stride", "d"): plot.paths(np.hstack([here, following]), np.column_stack([loss, loss])),
        ("slope", "text"): written(slope[:, 0], DECIMALS),
    }


def _tracks(state: DescentState, paths: Paths, steps: Any) -> Tracks:
    """Either the paths or the steps are many."""
    land, problem = terrain(state.landscape), state.landscape.problem
    tracks: Tracks = {}
    for racer, path in paths.items():
        here = path[:, steps].reshape(-1, state.weights)
        tracks |= land.plot.pin(f"{racer} ball", *_on_the_map(state, here))
        tracks[f"{racer} path", "d"] = land.plot.paths(*_on_the_map(state, path[:, :-1]))
        tracks[f"{racer} loss", "text"] = written(losses(problem, here), DECIMALS)
    here, following = (paths[state.followed][:, at].reshape(-1, state.weights) for at in (steps, steps + 1))
    y = outputs(problem, here, land.fit_inputs)
    tracks["fit", "d"] = land.fit.paths(np.broadcast_to(land.fit_inputs, y.shape), y)
    tracks |= {(f"weight {n}", "text"): written(values, DECIMALS) for n, values in enumerate(here.T)}
    return tracks | (_tangent_and_step(state, here, following) if state.weights == 1 else {})


def at_rest(state: DescentState) -> Tracks:
    land = terrain(state.landscape)
    tracks = _tracks(state, race(state), state.step) | land.plot.pin(
        "start", *_on_the_map(state, np.array(state.start))
    )
    return tracks | land.rate.tracks(state.rate) | MOMENTUM.tracks(state.momentum) | STEP.tracks(state.step)


def _start_handle(state: DescentState) -> Handle:
    """Over two weights, a race from every start would be too much to send. There the paths wait for the release."""
    land = terrain(state.landscape)
    if state.weights == 2:
        first, second = (written(values, DECIMALS) for values in land.starts)
        tracks = {("weight 0", "text"): first[:, None], ("weight 1", "text"): second[None]}
    else:
        starts = land.starts[0][:, None]
        tracks = _tracks(state, race(state, "start"), 0) | land.plot.pin("start", *_on_the_map(state, starts))
    return land.plot.handle(state.start, land.starts, tracks | STEP.tracks(0))


def handles(state: DescentState) -> dict[str, Handle]:
    rate, replay = terrain(state.landscape).rate, Replay(f"{state.shape} {state.start}", 2 * state.step / STEPS)
    found = {
        "start": _start_handle(state),
        "rate": rate.handle(state.rate, _tracks(state, race(state, "rate"), state.step)),
        "step": STEP.handle(state.step, _tracks(state, race(state), STEP.stops), replay),
    }
    if "momentum" in state.racers:
        tracks = _tracks(state, race(state, "momentum"), state.step)
        found["momentum"] = MOMENTUM.handle(state.momentum, tracks)
    return found
