import numpy as np
import pytest
from scipy import ndimage

from bpnn.data.augment import distort, perturb
from bpnn.data.idx import load_mnist


@pytest.fixture(scope="module")
def x():
    return load_mnist().train[:100].inputs()


def test_distortion_is_seeded_and_leaves_its_input_alone(x):
    before = x.copy()
    first, again, other = (distort(x, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert (first.shape, first.dtype) == (x.shape, np.float32)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert np.array_equal(x, before)


def test_each_row_is_changed_but_stays_its_own_digit(x):
    distorted = distort(x, np.random.default_rng(0))
    assert 0 <= distorted.min() <= distorted.max() <= 1
    assert distorted.sum() == pytest.approx(x.sum(), rel=0.1)
    assert 0.5 < np.corrcoef(x.ravel(), distorted.ravel())[0, 1] < 0.9


def test_ink_does_not_leak_between_rows():
    x = np.zeros((70, 784), np.float32)
    x[::2] = 1
    assert not distort(x, np.random.default_rng(0))[1::2].any()


def test_perturb_moves_right_and_down_and_turns_clockwise(x):
    pixels = x[0].reshape(28, 28)
    assert np.array_equal(perturb(pixels, 0, 0, 0, 0), pixels)
    assert np.allclose(perturb(pixels, 0, 0, 90, 0), np.rot90(pixels, -1), atol=1e-5)
    assert np.allclose(perturb(pixels, 2.5, -1.25, 0, 0), ndimage.shift(pixels, (-1.25, 2.5), order=1), atol=1e-5)
    assert not perturb(pixels, 100, 0, 0, 0).any()


def test_noise_is_the_same_each_time(x):
    pixels = x[0].reshape(28, 28)
    noisy = perturb(pixels, 0, 0, 0, 0.3)
    assert np.array_equal(noisy, perturb(pixels, 0, 0, 0, 0.3))
    assert (noisy.min(), noisy.max()) == (0, 1)
    assert np.abs(noisy - pixels).mean() > 0.05
