"""A look inside a network as it trains: its diagram, its first layer as pictures, its map or its curve."""

import numpy as np
import streamlit as st

from bpnn.backprop import forward
from bpnn.data.curves import SHAPES, Curve
from bpnn.data.demo import as_pixels
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.run import Run
from bpnn.fitting.scores import outputs
from bpnn.network import Network
from bpnn.pool.shared import SharedData
from bpnn.teaching.diagram import compact_diagram
from bpnn.ui.charts.fits import fitted_curve, neuron_parts, predicted_against_true
from bpnn.ui.charts.plane import decision_map, neuron_tiles
from bpnn.ui.charts.rasters import CLASS_COLOURS, mosaic, signed_picture, to_unit
from bpnn.ui.framework.components import chart, panel, views

MAX_EDGES = 900
MAX_TILES = 40
MAX_CODE = 6


def is_drawable(network: Network) -> bool:
    return sum(w.size for w in network.weights) <= MAX_EDGES and max(network.sizes) <= 64


def show_inside(key: str, run: Run, shared: SharedData, height: int, stacked: bool = False) -> None:
    """`stacked` is for a narrow column."""
    network, data, choice = run.network, shared.dataset.at(run.updates), shared.key
    if data.input_count == 2 and 2 <= len(data.classes) <= len(CLASS_COLOURS):
        _show_plane(key, network, data, height, stacked)
    elif data.input_count == len(data.quantities) == 1:
        curve: Curve | None = getattr(choice, "curve", None)
        parts_height = 125 * (len(network.weights) > 1)
        figure = fitted_curve(network, data, height + 30 - parts_height, SHAPES.get(curve.shape) if curve else None)
        chart(key, figure, takes_points=data.stays is not None)
        if parts_height:
            chart(f"{key}-parts", neuron_parts(network, data, parts_height))
    elif data.quantities:
        chart(key, predicted_against_true(network, data, "train", 0, height))
    elif data.image_shape and data.input_count > 64:
        tiles = to_unit(network.weights[0].T[:MAX_TILES], axis=1).reshape(-1, *data.image_shape)
        picture = signed_picture(1.3 * mosaic(tiles, 8 if len(tiles) > 10 else 5))
        panel(key, views("train").first_layer(picture, len(tiles), network.sizes[1]))
    else:
        levels, names = [np.zeros(size) for size in network.sizes], data.classes[-network.sizes[-1] :]
        diagram = compact_diagram(network.weights, levels, names, height - 90) if is_drawable(network) else None
        code = _hidden_code(network, data) if getattr(choice, "kind", "") == "encoder" else []
        panel(key, views("train").small_network(diagram, network.sizes, data.classes, _demo_rows(network, data), code))


def show_blank(key: str, data: Dataset, height: int) -> None:
    """For points to be placed on, while there are none and so no network."""
    figure = fitted_curve(None, data, height, None) if data.quantities else decision_map(None, data, height)
    chart(key, figure, takes_points=True)


def _show_plane(key: str, network: Network, data: Dataset, height: int, stacked: bool) -> None:
    tiles = neuron_tiles(network, data)
    for_map, for_tiles = (
        (st.container(), st.container()) if stacked else st.columns([5, 2], vertical_alignment="center")
    )
    with for_map:
        chart(key, decision_map(network, data, height), takes_points=data.stays is not None)
    with for_tiles:
        panel(f"{key}-neurons", views("train").hidden_neurons(tiles, network.sizes[1], stacked))


@np.errstate(all="ignore")
def _hidden_code(network: Network, data: Dataset) -> list[tuple[list[float], bool]]:
    """For each pattern, the outputs of the narrowest hidden layer, and whether it comes out as itself."""
    *hidden, y = forward(network, data.train.inputs()).y
    narrowest = min(hidden, key=np.size, default=y[:, :0])[:, :MAX_CODE]
    return list(zip(narrowest.tolist(), (y.argmax(axis=1) == data.train.labels).tolist(), strict=True))


def _demo_rows(network: Network, data: Dataset) -> list[list[dict[str, object]]]:
    if not data.image_shape:
        return []
    y = outputs(network, data.train)
    pictures = [
        {"pixels": as_pixels(x), "outputs": row.tolist(), "label": int(label), "right": row.argmax() == label}
        for x, row, label in zip(data.train.x, y, data.train.labels, strict=True)
    ]
    return [pictures[first : first + 3] for first in range(0, len(pictures), 3)]
