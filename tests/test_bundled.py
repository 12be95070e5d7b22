import numpy as np
import pytest

from bpnn.bundled import BUNDLED_FILE, bundled_model
from bpnn.data.digits.forms import written_digits
from bpnn.data.idx import load_mnist
from bpnn.fitting.scores import score
from bpnn.make_bundled import RECIPE, VALIDATION_ROWS, build, training_data
from bpnn.storage import save_model


def test_the_file_is_small_and_made_by_the_stated_recipe():
    model = bundled_model()
    assert BUNDLED_FILE.stat().st_size <= 3_000_000
    assert model.recipe == RECIPE
    assert (model.classes, model.image_shape) == (tuple("0123456789"), (28, 28))


def test_the_shared_network_cannot_be_changed():
    assert bundled_model() is bundled_model()
    for parameter in bundled_model().network.parameters:
        with pytest.raises(ValueError, match="read-only"):
            parameter += 1


def test_it_reads_mnist_and_fresh_forms():
    network = bundled_model().network
    assert score(network, load_mnist().test, RECIPE.loss).accuracy >= 0.993
    assert score(network, written_digits(300, np.random.default_rng(99)), RECIPE.loss).accuracy >= 0.98


def test_validation_rows_are_not_learnt_from():
    data, mnist = training_data(20, validate=True), load_mnist()
    assert np.array_equal(data.train.x[:-20], mnist.train.x[:-VALIDATION_ROWS])
    assert np.array_equal(data.test.x, mnist.train.x[-VALIDATION_ROWS:])


def test_a_build_gives_the_same_bytes_each_time():
    recipe = RECIPE.but(hidden=(16,), epochs=1, train_size=500)
    first, again = (save_model(build(training_data(20, validate=False), recipe)) for _ in range(2))
    assert first == again
