"""Each lab does what its text says, on several seeds."""

import numpy as np
import pytest

from bpnn.data import plane
from bpnn.data.idx import load_mnist
from bpnn.data.kinds import BUILT_IN
from bpnn.fitting.scores import outputs
from bpnn.teaching.labs import LABS
from bpnn.training import train

DATA = BUILT_IN | {"mnist": load_mnist}
pytestmark = pytest.mark.parametrize("seed", range(6))


def runs(name, seed):
    return [train(DATA[LABS[name].data](), recipe) for recipe in LABS[name].recipes(seed).values()]


def accuracy(run):
    return run.history[-1].train.accuracy


def test_zero_weights_leave_the_neurons_identical(seed):
    bad, good = runs("zeros", seed)
    assert np.ptp(bad.network.weights[0], axis=1).max() < 1e-5
    assert accuracy(bad) < 0.75 < 0.98 < accuracy(good)


def test_rates(seed):
    low, high, good = runs("rate", seed)
    assert low.history[0].train.loss > low.history[-1].train.loss > 0.6
    assert max(point.train.loss for point in high.history) > 10 * high.history[0].train.loss
    assert good.history[-1].train.loss < 0.05


def test_saturation(seed):
    bad, good = runs("saturation", seed)
    assert all(layer.stuck > 0.5 for layer in bad.history[0].layers)
    assert bad.history[-1].train.loss > 50 * good.history[-1].train.loss
    assert accuracy(bad) < 0.7 < accuracy(good) == 1


def test_vanishing_gradients(seed):
    bad, good = runs("vanishing", seed)
    sizes = np.median([[layer.gradient for layer in point.layers] for point in bad.history], axis=0)
    assert sizes.argmin() == 0
    assert sizes[0] < sizes[-1] / 100
    assert accuracy(bad) < 0.7 < 0.98 < accuracy(good)


def test_xor(seed):
    bad, good = runs("xor", seed)
    assert outputs(bad.network, plane.xor().train) == pytest.approx(0.5, abs=0.01)
    assert accuracy(bad) < accuracy(good) == 1


def test_overfitting(seed):
    bad, good = runs("overfitting", seed)
    unseen = [point.test.loss for point in bad.history[:-1]]
    assert min(unseen[0], unseen[-1]) > 1.15 * min(unseen)
    assert bad.updates == good.updates
    assert bad.history[-1].test.accuracy < 0.75 < accuracy(bad) == 1
    assert accuracy(good) - good.history[-1].test.accuracy < 0.05


def test_cross_entropy_learns_sooner(seed):
    squared, cross_entropy = runs("losses", seed)
    assert cross_entropy.history[0].layers[-1].gradient > 3 * squared.history[0].layers[-1].gradient
    assert all(
        fast.train.accuracy > slow.train.accuracy + 0.1
        for slow, fast in zip(squared.history[4:], cross_entropy.history[4:], strict=True)
    )
