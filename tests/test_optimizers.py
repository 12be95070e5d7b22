import numpy as np
import pytest

from bpnn.optimizers import OPTIMIZERS, GradientDescent, WeightDecay


def by_the_book(name, gradients, rate):
    w = velocity = mean = square = 0.0
    for step, g in enumerate(gradients, 1):
        velocity, mean, square = 0.9 * velocity + g, 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g * g
        adam = mean / (1 - 0.9**step) / ((square / (1 - 0.999**step)) ** 0.5 + 1e-8)
        w -= rate * {"sgd": g, "momentum": velocity, "adam": adam}[name]
    return w


@pytest.mark.parametrize("scale", [1, 1e-8])
@pytest.mark.parametrize("name", ["sgd", "momentum", "adam"])
def test_updates_follow_the_published_rule(name, scale):
    gradients, weights = scale * np.random.default_rng(0).normal(size=250), [np.zeros(1)]
    optimizer = OPTIMIZERS[name](weights, 0.9)
    for g in gradients:
        optimizer.step(weights, [np.array([g])], 0.1)
    assert weights[0][0] == pytest.approx(by_the_book(name, gradients, 0.1), rel=1e-9, abs=0)


def test_a_fading_velocity_never_becomes_denormal():
    weights = [np.zeros(1, np.float32)]
    optimizer = OPTIMIZERS["momentum"](weights, 0.9)
    for step in range(1200):
        optimizer.step(weights, [np.array([step == 0], np.float32)], 0.1)
        assert not 0 < optimizer.velocities[0][0] < np.finfo(np.float32).tiny


def test_weight_decay_spares_the_biases():
    w, b = np.array([[4.0]]), np.array([4.0])
    WeightDecay(GradientDescent(), 0.5).step([w, b], [np.ones((1, 1)), np.ones(1)], 1)
    assert (w.item(), b.item()) == (1, 3)


def test_weights_in_column_order_are_updated_too():
    w = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    GradientDescent().step([w], [np.arange(6.0).reshape(2, 3)], 0.5)
    assert w.tolist() == [[0, 0.5, 1], [1.5, 2, 2.5]]
