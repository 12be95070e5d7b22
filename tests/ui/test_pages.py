"""Every page, in random states, without a browser."""

import base64
import io
from urllib.parse import parse_qsl

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bpnn.data.curves import Curve
from bpnn.data.defaults import default_recipe
from bpnn.data.plane import xor
from bpnn.formats.links import Note, decode, encode
from bpnn.network import Network
from bpnn.pool.worker_process import WorkerProcess
from bpnn.teaching.labs import LABS
from bpnn.training import train
from bpnn.ui.charts import curves, fits
from bpnn.ui.charts.plane import decision_map, neuron_lines
from bpnn.ui.framework.navigation import PAGES
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.test.state import TestState
from bpnn.ui.train.compare import differences, ranks
from tests.support.pages import open_link, press, shown_text, wait_until
from tests.support.states import MODELS, STATES


@pytest.mark.usefixtures("workers")
@pytest.mark.parametrize("page", PAGES)
@settings(max_examples=25)
@given(data=st.data())
def test_any_link_opens_a_working_page(page, data):
    state = data.draw(STATES[page])
    app = open_link(page, encode(page, state, Note()))
    assert not app.exception
    screen = app.session_state["this tab"].open[page]
    assert not screen.link_refusal
    shown, _ = decode(page, MODELS[page], dict(parse_qsl(screen.query())))
    assert shown == state or (page == "test" and shown.but(grid=state.grid, picture=state.picture) == state)


def test_plotly_accepts_our_figures():
    run = train(xor(), default_recipe("xor", rate_changes=[(5, 0.2)]))
    curve = Curve().dataset()
    fit = train(curve, default_recipe("curve", epochs=20, validation=True))
    figures = [
        curves.run_chart(run, run.history, "loss", run.history),
        curves.comparison_chart({"a": run}, "test", "merit"),
        fits.fitted_curve(fit.network, curve, 300, np.sin),
        fits.neuron_parts(fit.network, curve, 300),
        fits.predicted_against_true(fit.network, curve, "test", 0, 300),
        curves.run_chart(fit, fit.history, "merit", baseline=0.5),
        curves.layer_chart(run, run.history, "gradient"),
        decision_map(run.network, xor(), 300),
    ]
    for figure in figures:
        checked = go.Figure(figure["traces"], figure["layout"])
        assert checked.layout.xaxis.title.text
        assert checked.layout.yaxis.title.text


def test_a_comparison_names_just_the_settings_that_differ():
    one = Experiment(data=DataChoice.standard("xor"), recipe=default_recipe("xor"))
    other = one.but(recipe=one.recipe.but(rate=2, hidden=()))
    assert differences([one, other]) == {"Hidden layers": ["8", "none"], "Learning rate": ["0.3", "2"]}


def test_a_network_that_cannot_decide_draws_no_boundary():
    undecided = train(xor(), LABS["xor"].recipes(0)["No hidden layer"]).network
    picture = decision_map(undecided, xor(), 300)["layout"]["images"][0]["source"]
    assert len(Image.open(io.BytesIO(base64.b64decode(picture.split(",")[1]))).getcolors()) == 1


@pytest.mark.usefixtures("workers")
def test_a_failure_in_a_runs_first_slice_is_shown(monkeypatch):
    monkeypatch.setattr(WorkerProcess, "call", lambda *_: 1 / 0)
    app = open_link("train", {})
    press(app, "Start")
    wait_until(app, lambda text: "could not compute" in text)
    assert "knows nothing yet" not in shown_text(app)


def test_a_typed_row_takes_every_cell_of_a_wide_table():
    state = TestState(task="table", typed=[(column, "255") for column in range(784)])
    assert decode("test", TestState, encode("test", state, Note()))[0] == state


def test_a_neurons_line_is_where_its_sum_is_zero():
    weights, biases = np.array([[1.0, 0, 1, 0], [1, 2, 0, 0]]), np.array([-1.0, -1, 9, 0])
    network = Network([weights, np.ones((4, 1))], [biases, np.zeros(1)], ("tanh", "linear"))
    lines = [ends.tolist() for ends in neuron_lines(network, 0, 2)]
    assert lines == [[[0, 1], [1, 0]], [[0, 0.5], [2, 0.5]], [], []]


def test_the_neurons_parts_add_up_to_the_curve():
    data = Curve().dataset()
    network = train(data, default_recipe("curve", epochs=50)).network
    parts = np.sum([trace["y"] for trace in fits.neuron_parts(network, data, 100)["traces"]], axis=0)
    curve = fits.fitted_curve(network, data, 100, None)["traces"][-1]["y"][::2]
    assert parts + network.biases[-1][0] == pytest.approx(curve, abs=1e-4)


def test_runs_are_ranked_on_validation_and_never_on_the_test():
    data = Curve().dataset()
    runs = {epochs: train(data, default_recipe("curve", epochs=epochs, validation=True)) for epochs in (2, 300)}
    flattering = runs[2].history[-1]._replace(test=runs[2].history[-1].test._replace(r2s=(1.0,)))
    runs[2].history = (flattering,)
    runs["without"] = train(data, default_recipe("curve", epochs=900))
    assert ranks(runs, "validation") == {300: 1, 2: 2}
