import numpy as np
import pytest

from bpnn.backprop import forward
from bpnn.bundled import bundled_model
from bpnn.data.idx import load_mnist
from bpnn.fitting.recipe import Recipe
from bpnn.inference import ask, evidence
from bpnn.network import Network
from bpnn.storage import Model


def test_a_close_call_is_unsure():
    network = Network([np.eye(3, dtype=np.float32)], None, ("softmax",))
    model = Model(network, Recipe(hidden=()), "three", ("a", "b", "c"))
    close, clear = ask(model, np.array([0, 3.2, 3])), ask(model, np.array([0, 6, 3]))
    assert (close.label, close.runner_up, close.unsure, clear.unsure) == ("b", "c", True, False)


def test_evidence_is_the_slope_of_the_winners_lead():
    model, x = bundled_model(), load_mnist().test[:1].inputs().astype(np.float64)
    answer = ask(model, x)
    nudged = x + 1e-6 * np.eye(784)[200:600:40]
    u = forward(model.network, np.vstack([x, nudged])).u[-1]
    lead = u[:, answer.ranking[0]] - u[:, answer.ranking[1]]
    assert evidence(model, answer)[200:600:40] == pytest.approx((lead[1:] - lead[0]) / 1e-6, abs=1e-3)
