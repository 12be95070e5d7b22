"""The landscape over two weights in three dimensions. Only this part of the page needs Plotly."""

import numpy as np

from bpnn.teaching.descent.copies import losses
from bpnn.teaching.descent.race import RACERS
from bpnn.teaching.markup import PALETTE
from bpnn.ui.charts.figure import SERIES, Figure, axis, figure
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.terrain import terrain

EVERY = 4  # of the contours' grid lines
_COLOURS = (*SERIES[:3], SERIES[-1])  # as on the map


def surface(state: DescentState) -> Figure:
    land = terrain(state.landscape)
    low, high = np.array(list(state.landscape.ranges.values())).T
    traces: list[Figure] = [
        {
            "type": "surface",
            "x": land.grid[0][::EVERY].round(4).tolist(),
            "y": land.grid[1][::EVERY].round(4).tolist(),
            "z": land.heights[::EVERY, ::EVERY].T.round(4).tolist(),
            "colorscale": [[0, "#5d6170"], [0.3, PALETTE["neutral"]], [1, "#dfe1e8"]],
            "opacity": 0.6,
            "showscale": False,
            "hovertemplate": "E = %{z}<extra></extra>",
        }
    ]
    for racer, colour in zip(RACERS, _COLOURS, strict=True):
        if racer in state.racers:
            path = state.path(racer)
            is_inside = ((low <= path) & (path <= high)).all(axis=1)
            x, y, z = np.where(is_inside, np.vstack([path.T, losses(state.landscape.problem, path)]).round(4), None)  # type: ignore[call-overload]
            style = {"line": {"color": colour, "width": 6}, "marker": {"color": colour, "size": 3}}
            traces.append({"type": "scatter3d", "name": RACERS[racer].title, "x": [*x], "y": [*y], "z": [*z], **style})
    titles = {"xaxis": land.plot.x_title, "yaxis": land.plot.y_title, "zaxis": "loss E"}
    scene: Figure = {
        name: {"title": {"text": title}, "gridcolor": "#868a96", "nticks": 5} for name, title in titles.items()
    }
    scene |= {"aspectmode": "manual", "aspectratio": {"x": 1, "y": 1, "z": 0.65}, "dragmode": "turntable"}
    scene["camera"] = {"eye": {"x": 0.85, "y": -1.7, "z": 1.3}, "center": {"z": -0.25}}
    description = f"The loss over {' and '.join(state.landscape.ranges)} as a surface, with the racers' paths on it"
    axes = axis(land.plot.x_title), axis(land.plot.y_title)
    empty = figure(description, [], *axes, 400, scene=scene, margin={"l": 0, "r": 0, "t": 26, "b": 0})
    return empty | {"traces": traces, "in_words": _in_words(state)}


def _in_words(state: DescentState) -> str:
    sentences = []
    for racer in state.racers:
        first, last = losses(state.landscape.problem, state.path(racer)[[0, -1]]).tolist()
        sentences.append(f"{RACERS[racer].title} takes the loss from {first:.3g} to {last:.3g}.")
    return " ".join(sentences)
