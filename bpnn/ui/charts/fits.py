"""A network that predicts numbers, against the true ones. All is in the data's own units."""

import html
from collections.abc import Callable

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import forward
from bpnn.data.tables.encoding import TableDataset
from bpnn.fitting.dataset import Dataset, Quantity, Split, in_own_units
from bpnn.fitting.scores import outputs
from bpnn.network import Network
from bpnn.ui.charts.figure import SERIES, Figure, axis, dots, figure, line

MAX_POINTS, MAX_PARTS, CURVE_POINTS = 300, 12, 121
DRAWN_AREA = (-5.0, 5.0), (-2.0, 2.0)
_OUTSIDE = "rgba(134,138,150,.13)"


def _the_input(data: Dataset) -> Quantity:
    if isinstance(data, TableDataset):
        column = data.encoding.columns[0]
        return Quantity(name=column.name, centre=column.centre, spread=column.spread)
    return Quantity(name="x")


def _area(data: Dataset) -> tuple[tuple[float, float], tuple[float, float]]:
    """What is shown, in the network's units. It reaches well past the examples."""
    if data.stays is not None:
        return DRAWN_AREA
    x, t = data.train.x, data.train.labels
    beyond, above = np.ptp(x) / 3 or 1, np.ptp(t) / 4 or 1
    return (float(x.min() - beyond), float(x.max() + beyond)), (float(t.min() - above), float(t.max() + above))


def _title(quantity: Quantity) -> str:
    return html.escape(quantity.name[:30])


def _own(values: Array | tuple[float, float], quantity: Quantity) -> list[float]:
    return in_own_units(np.ravel(values), (quantity,)).tolist()


@np.errstate(all="ignore")
def fitted_curve(network: Network | None, data: Dataset, height: int, truth: Callable[[Array], Array] | None) -> Figure:
    (across, up), shown = _area(data), data.train.spread(MAX_POINTS)
    source, target, x = _the_input(data), data.quantities[0], np.linspace(*across, CURVE_POINTS, dtype=np.float32)
    traces = [dots("examples", _own(shown.x, source), _own(shown.labels, target), "train", size=8)]
    outside = []
    if truth:
        traces.insert(0, line("true shape", x, truth(x), "neutral", "dot", 1.5))
    if network and len(shown):
        gaps = np.full_like(shown.x, np.nan)
        ends = np.hstack([shown.x, shown.x, gaps]), np.hstack([shown.labels, outputs(network, shown), gaps])
        traces.insert(0, line("residuals", _own(ends[0], source), _own(ends[1], target), "backward", width=1.3))
        y = forward(network, x[:, None]).y[-1]
        traces.append(line("network", _own(x, source), _own(y, target), "forward", width=3))
        outside = [(across[0], float(data.train.x.min())), (float(data.train.x.max()), across[1])]
    label = {"text": "no<br>examples", "textposition": "bottom center", "font": {"size": 12}}
    style = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": _OUTSIDE, "line": {"width": 0}}
    return figure(
        "The network's curve through the training examples",
        traces,
        axis(_title(source), range=_own(across, source)),
        axis(_title(target), range=_own(up, target)),
        height,
        shapes=[
            {**style, "layer": "below", "label": label if b - a > np.ptp(across) / 7 else {}}
            | dict(zip(("x0", "x1"), _own((a, b), source), strict=True))
            for a, b in outside
        ],
        uirevision=f"{data.name} {source.name} {target.name}",
    )


def other_examples(data: Dataset) -> Figure:
    """What changes in `fitted_curve` while a slider moves its examples. The residuals wait for the server."""
    bare = fitted_curve(None, data, 0, None)
    traces = {"examples": {"y": bare["traces"][0]["y"]}, "residuals": {"opacity": 0}}
    return {"traces": traces, "layout": {"yaxis": bare["layout"]["yaxis"]}}


@np.errstate(all="ignore")
def neuron_parts(network: Network, data: Dataset, height: int) -> Figure:
    """What each neuron of the last hidden layer adds. With the output's bias, these add up to the curve."""
    source, across = _the_input(data), _area(data)[0]
    x = np.linspace(*across, CURVE_POINTS // 2 + 1, dtype=np.float32)
    parts = forward(network, x[:, None]).x[-1] * network.weights[-1][:, 0] * data.quantities[0].spread
    largest = np.sort(np.argsort(-np.ptp(parts, axis=0))[:MAX_PARTS]).tolist()
    traces = [
        line(f"neuron {neuron + 1}", _own(x, source), parts[:, neuron], SERIES[neuron % len(SERIES)], width=1.8)
        for neuron in largest
    ]
    which = "Each hidden neuron's" if len(largest) == parts.shape[1] else f"The {MAX_PARTS} largest neurons'"
    title = f"{_title(source)}  ·  {which} part of the curve"
    y_axis = axis("part w·y")
    return figure(f"{which} part", traces, axis(title, range=_own(across, source)), y_axis, height, showlegend=False)


@np.errstate(all="ignore")
def predicted_against_true(network: Network, data: Dataset, split: str, target: int, height: int) -> Figure:
    shown: Split = getattr(data, split).spread(MAX_POINTS)
    quantity = data.quantities[target]
    true, predicted = _own(shown.labels[:, target], quantity), _own(outputs(network, shown)[:, target], quantity)
    margin = 0.1 * (max(true) - min(true)) or quantity.spread
    ends = [min(true) - margin, max(true) + margin]
    name = "test examples" if split == "test" else "training examples"
    return figure(
        f"Predicted against true {quantity.name}",
        [line("exactly right", ends, ends, "neutral", "dot", 1.5), dots(name, true, predicted, split, size=7)],
        axis(f"true {_title(quantity)}", range=ends),
        axis(f"predicted {_title(quantity)}"),
        height,
    )
