"""What the picture of one neuron says, for `neuron(now)` in sigmoid.html."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bpnn.teaching.notation import factor, number
from bpnn.ui.charts.plot import written
from bpnn.ui.framework.drag import Tracks

_SIGNS = np.array(["negative", "neutral", "positive"])


def sum_and_output(u: Any, y: Any) -> Tracks:
    sums = [f"{value + 0.0:.2f}".replace("-", "−") for value in np.ravel(u).tolist()]
    return {("u", "text"): np.array(sums), ("f", "text"): written(y, 4)}


def inputs_and_weights(parts: Mapping[str, Any]) -> Tracks:
    tracks: Tracks = {}
    for name, values in parts.items():
        texts = [number(value, 4, trim=True) for value in np.ravel(values).tolist()]
        tracks |= {(name, "text"): texts, (f"{name} factor", "text"): list(map(factor, texts))}
    for name in ("w1", "w2"):
        tracks[f"{name} edge", "class"] = _SIGNS[1 + np.sign(parts[name]).astype(int)]
        tracks[f"{name} edge", "stroke-width"] = np.round(1 + 2 * abs(parts[name]), 1)
    return tracks
