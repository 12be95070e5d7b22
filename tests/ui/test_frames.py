"""What the browser shows during a drag is what the server draws after the release."""

import base64
import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.teaching.perceptron.neurons import GATES
from bpnn.ui.charts.contours import outlines, simplified
from bpnn.ui.descent import frames as descent
from bpnn.ui.framework.drag import pack
from bpnn.ui.perceptron import frames as perceptron
from bpnn.ui.perceptron.state import PerceptronState
from bpnn.ui.sigmoid import frames as sigmoid
from bpnn.ui.sigmoid.state import SigmoidState
from tests.support.states import STATES, descents


def any_frame(data, handles, names):
    """A handle, one of its stops on each axis, and that frame as the browser gets it."""
    name = data.draw(st.sampled_from([name for name in handles if name.startswith(names)]))
    handle = json.loads(gzip.decompress(base64.b64decode(pack(handles))))[name]
    at = [data.draw(st.integers(0, len(axis["stops"]) - 1)) for axis in handle["axes"]]
    frame = {
        (slot, attribute): values[np.ravel_multi_index(at, shape, mode="clip")]
        for slot, attribute, shape, values in handle["tracks"]
    }
    return name, [axis["stops"][n] for axis, n in zip(handle["axes"], at, strict=True)], frame


def assert_shows(frame, tracks):
    for key, value in frame.items():
        drawn = np.asarray(tracks[key]).item()
        assert value == (str(int(drawn)) if isinstance(drawn, bool) else drawn), key


@given(STATES["sigmoid"], st.data())
def test_sigmoid(state, data):
    name, (value,), frame = any_frame(data, sigmoid.handles(state), "")
    moved = state.but(**{name: value} if name in ("u", "beta") else {"neuron": state.neuron.but(**{name: value})})
    assert_shows(frame, sigmoid.at_rest(moved))


def test_the_sigmoids_point_lies_on_both_curves():
    state = SigmoidState(u=-0.4, beta=3.3, others=["relu"])
    tracks, at = sigmoid.at_rest(state), list(sigmoid.ALONG).index(-0.4)
    assert tracks["f", "text"].item() == f"{1 / (1 + np.exp(3.3 * 0.4)):.4f}"
    for pin, path in [("output", "sigmoid outputs"), ("slope", "sigmoid slopes")]:
        moves = np.array(tracks[path, "d"][1:].replace("-", " -").split(), int).reshape(-1, 2)
        assert moves[: at + 1].sum(0).tolist() == [tracks[pin, "--x"].item(), tracks[pin, "--y"].item()]


@given(data=st.data())
@pytest.mark.parametrize("network", ["neuron", "layer"])
def test_perceptron(network, data):
    state = PerceptronState(network=network, points=GATES["XOR"], updates=3).with_new_point(1)
    handle, values, frame = any_frame(data, perceptron.handles(state, None), ("arrow", "line", "weight", "point"))
    kind, name, *part = handle.split()
    if kind == "point":
        state = state.with_point(int(name), x1=values[0], x2=values[1])
    else:
        parts = {"arrow": ["w1", "w2"], "line": ["b"], "weight": part}[kind]
        state = state.with_weights(name, **dict(zip(parts, values, strict=True)))
    assert ("right", "text") in frame
    assert_shows(frame, perceptron.at_rest(state))


@given(data=st.data(), state=descents())
def test_descent(data, state):
    state = state.but(rate=min(state.rate, state.landscape.rate), step=min(state.step, 12))
    name, values, frame = any_frame(data, descent.handles(state), ("start", "rate", "momentum", "step"))
    state = state.but(start=values, step=0) if name == "start" else state.but(**{name: values[0]})
    assert ("weight 0", "text") in frame
    assert_shows(frame, descent.at_rest(state))


def test_contours_are_closed_loops_at_their_level():
    rows, columns = np.mgrid[:41, :61]
    heights = np.minimum(np.hypot(rows - 20, columns - 15), np.hypot(rows - 20, columns - 58))
    whole, cut = sorted(outlines(heights, 7.5), key=lambda loop: loop[:, 1].min())
    assert np.hypot(*(whole - (20, 15)).T) == pytest.approx(7.5, abs=0.03)
    assert (whole[0] == whole[-1]).all()
    assert cut[:, 1].max() == 60
    assert 10 < len(simplified(whole, 0.1)) < len(whole)
