"""A network with two inputs, as a map of the plane."""

import html

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.data.plane import POINTS_REACH
from bpnn.data.tables.encoding import TableDataset
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.scores import class_levels, outputs
from bpnn.network import Network
from bpnn.ui.charts.figure import Figure, axis, dots, figure, line
from bpnn.ui.charts.rasters import CLASS_COLOURS, class_picture, signed_picture

MAP_SIDE, TILE_SIDE = 96, 20
MAX_NEURONS = 16
UNDECIDED = 1e-3
SYMBOLS = ("circle", "diamond", "square")


def _ends(data: Dataset) -> tuple[float, float]:
    """Of a square around the data."""
    if data.stays is not None:
        return -POINTS_REACH, POINTS_REACH
    return float(data.train.x.min()) - 0.3, float(data.train.x.max()) + 0.3


def _grid(data: Dataset, side: int) -> Split:
    """Points all over the square, row by row from the top."""
    low, high = _ends(data)
    ticks = low + (np.arange(side) + 0.5) * (high - low) / side
    points: Array = np.stack(np.meshgrid(ticks, ticks[::-1]), axis=-1).reshape(-1, 2)
    return Split(points, np.zeros(len(points), int))


@np.errstate(all="ignore")
def neuron_lines(network: Network, low: float, high: float) -> list[Array]:
    """For each neuron of the first hidden layer, the two points at which u = 0 leaves the square, or none."""
    lines = []
    for neuron in range(min(network.sizes[1], MAX_NEURONS) if len(network.weights) > 1 else 0):
        (w1, w2), b = network.weights[0][:, neuron].astype(float), network.biases[0][neuron] if network.biases else 0
        sides = np.array([low, high])
        ends = np.vstack([np.c_[sides, -(b + w1 * sides) / w2], np.c_[-(b + w2 * sides) / w1, sides]])
        inside = np.unique(ends[((low - 1e-9 <= ends) & (ends <= high + 1e-9)).all(axis=1)], axis=0)
        lines.append(inside[[0, -1]] if len(inside) > 1 else inside[:0])
    return lines


@np.errstate(all="ignore")
def neuron_tiles(network: Network, data: Dataset) -> list[tuple[str, list[int]]]:
    """Each of those neurons as a picture of its output, from off to on, and its line in hundredths of the picture."""
    low, high = _ends(data)
    y, activation = forward(network, _grid(data, TILE_SIDE).inputs()).y[0], ACTIVATIONS[network.activations[0]]
    levels = y if activation.is_one_sided else 2 * (y - activation.off) / (1 - activation.off) - 1
    return [
        (
            signed_picture(0.8 * level.clip(-1, 1).reshape(TILE_SIDE, TILE_SIDE)),
            np.round(100 * (ends - [low, high]) / [high - low, low - high]).astype(int).ravel().tolist(),
        )
        for level, ends in zip(levels.T, neuron_lines(network, low, high), strict=False)
    ]


@np.errstate(all="ignore")
def _backdrop(network: Network, data: Dataset) -> Figure:
    low, high = _ends(data)
    levels = class_levels(outputs(network, _grid(data, MAP_SIDE)), network.activations[-1])
    lead = np.diff(np.sort(levels)[:, -2:])[:, 0]
    if not lead.max() > UNDECIDED:  # or rounding errors would draw a boundary
        levels = np.zeros_like(levels)
    shape, size = (MAP_SIDE, MAP_SIDE), high - low
    picture = class_picture(
        levels.argmax(axis=1).reshape(shape), (0.15 * levels.any() + 0.35 * lead.clip(0, 1)).reshape(shape)
    )
    place = {"xref": "x", "yref": "y", "x": low, "y": high, "sizex": size, "sizey": size}
    return {"source": picture, **place, "sizing": "stretch", "layer": "below"}


def _numbered_lines(lines: list[Array]) -> Figure:
    """One trace for all, with each number a little way along its line."""
    drawn = {number: ends for number, ends in enumerate(lines, 1) if len(ends)}
    shares = np.array([0, 0.07, 1, np.nan])[:, None]
    x, y = np.reshape([a + shares * (b - a) for a, b in drawn.values()], (-1, 2)).T
    numbers = [text for number in drawn for text in ("", str(number), "", "")]
    style = {"mode": "lines+text", "text": numbers, "textfont": {"size": 12}, "hoverinfo": "skip", "showlegend": False}
    return line("where each neuron's u is 0", x, y, "rgba(110,114,128,.7)", "solid", 1.2, **style)


def decision_map(network: Network | None, data: Dataset, height: int) -> Figure:
    (low, high), shown = _ends(data), data.train.spread(300)
    size = 12 if data.stays is not None else 18 if len(shown) < 20 else 7
    x1, x2 = shown.x.T
    traces = [
        dots(html.escape(name), x1[shown.labels == n], x2[shown.labels == n], CLASS_COLOURS[n], SYMBOLS[n], size)
        for n, name in enumerate(data.classes)
    ]
    titles = ["input x₁", "input x₂"]
    if isinstance(data, TableDataset):
        titles = [f"{html.escape(name[:30])}, scaled" for name in data.encoding.input_names]
    square = {"range": [low, high], "showgrid": False, "zeroline": False, "constrain": "domain"}
    return figure(
        "The training points, on the network's answer for every input",
        [_numbered_lines(neuron_lines(network, low, high) if network else []), *traces],
        axis(titles[0], **square),
        axis(titles[1], **square, scaleanchor="x"),
        height,
        images=[_backdrop(network, data)] if network else [],
        plot_bgcolor="rgba(0,0,0,0)" if network else "rgba(134,138,150,.12)",
        uirevision=data.name,
    )
