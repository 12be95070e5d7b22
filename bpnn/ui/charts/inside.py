"""A look inside a network as it trains: its diagram, its first layer as pictures, or its map of the plane."""

import html

import numpy as np

from bpnn.activations import ACTIVATIONS
from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.data.demo import as_pixels
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.run import Run
from bpnn.fitting.scores import outputs
from bpnn.network import Network
from bpnn.teaching.diagram import compact_diagram
from bpnn.ui.charts.figure import Figure, axis, dots, figure
from bpnn.ui.charts.rasters import mosaic, signed_picture, to_unit
from bpnn.ui.framework.components import chart, panel, views

MAX_EDGES = 900
MAX_TILES = 40
MAP_SIDE = 80
UNDECIDED = 1e-3


def is_drawable(network: Network) -> bool:
    return sum(w.size for w in network.weights) <= MAX_EDGES and max(network.sizes) <= 64


def show_inside(key: str, run: Run, data: Dataset, height: int = 420) -> None:
    network = run.network
    if data.input_count == 2 and len(data.classes) == 2:
        chart(key, decision_map(network, data, height))
    elif data.image_shape and data.input_count > 64:
        tiles = to_unit(network.weights[0].T[:MAX_TILES], axis=1).reshape(-1, *data.image_shape)
        picture = signed_picture(1.3 * mosaic(tiles, 8 if len(tiles) > 10 else 5))
        panel(key, views("train").first_layer(picture, len(tiles), network.sizes[1]))
    else:
        levels = [np.zeros(size) for size in network.sizes]
        diagram = compact_diagram(network.weights, levels, data.classes, height - 90) if is_drawable(network) else None
        panel(key, views("train").small_network(diagram, network.sizes, data.classes, _demo_rows(network, data)))


def _demo_rows(network: Network, data: Dataset) -> list[list[dict[str, object]]]:
    if not data.image_shape:
        return []
    y = outputs(network, data.train)
    pictures = [
        {"pixels": as_pixels(x), "outputs": row.tolist(), "label": int(label), "right": row.argmax() == label}
        for x, row, label in zip(data.train.x, y, data.train.labels, strict=True)
    ]
    return [pictures[first : first + 3] for first in range(0, len(pictures), 3)]


def _plane(data: Dataset, side: int) -> tuple[float, float, Split]:
    """The ends of a square around the data, and a grid of points over it, row by row from the top."""
    low, high = float(data.train.x.min()) - 0.3, float(data.train.x.max()) + 0.3
    ticks = low + (np.arange(side) + 0.5) * (high - low) / side
    points: Array = np.stack(np.meshgrid(ticks, ticks[::-1]), axis=-1).reshape(-1, 2)
    return low, high, Split(points, np.zeros(len(points), int))


def hidden_maps(network: Network, data: Dataset) -> list[str]:
    """For each neuron of the first hidden layer, a picture of its output over the plane, from off to on."""
    y, off = forward(network, _plane(data, 20)[2].inputs()).y[0], ACTIVATIONS[network.activations[0]].off
    return [signed_picture(level.reshape(20, 20)) for level in (2 * (y - off) / (1 - off) - 1).T]


def decision_map(network: Network, data: Dataset, height: int) -> Figure:
    low, high, grid = _plane(data, MAP_SIDE)
    y = outputs(network, grid)
    with np.errstate(all="ignore"):
        lead = ((y[:, 1] - y[:, 0]) / (1 - ACTIVATIONS[network.activations[-1]].off)).reshape(MAP_SIDE, MAP_SIDE)
    side = np.sign(lead) if np.abs(lead).max() > UNDECIDED else 0  # or rounding errors would draw a boundary
    backdrop = {
        "source": signed_picture(0.15 * side + 0.4 * lead.clip(-1, 1)),  # the jump at 0 draws the boundary
        **{"xref": "x", "yref": "y", "x": low, "y": high, "sizex": high - low, "sizey": high - low},
        **{"sizing": "stretch", "layer": "below"},
    }
    shown, size = data.train.spread(300), 18 if len(data.train) < 20 else 7
    traces = [
        dots(
            html.escape(name),
            shown.x[shown.labels == label, 0],
            shown.x[shown.labels == label, 1],
            colour,
            symbol,
            size,
        )
        for label, (name, colour, symbol) in enumerate(
            zip(data.classes, ("negative", "positive"), ("circle", "diamond"), strict=True)
        )
    ]
    square = {"range": [low, high], "showgrid": False, "zeroline": False, "constrain": "domain"}
    description = "The training points, on the network's answer for every input"
    return figure(
        description,
        traces,
        axis("input x₁", **square),
        axis("input x₂", **square, scaleanchor="x"),
        height,
        images=[backdrop],
        uirevision=data.name,
    )
