import csv
import io

import numpy as np
import pytest

from bpnn.data.curves import Curve
from bpnn.data.defaults import default_recipe
from bpnn.data.demo import standard_demo
from bpnn.data.plane import xor
from bpnn.fitting.batches import Batches
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.history import as_csv
from bpnn.fitting.scores import guessing, score
from bpnn.storage import Model
from bpnn.training import advance, start, train, why_it_stopped


def noisy_table():
    """So noisy that a long run is bound to overfit. The first input numbers the rows."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(300, 12)).astype(np.float32)
    labels = (x[:, 1] + rng.normal(size=300) > 0.8).astype(int)
    x[:, 0] = np.arange(300) / 300
    return Dataset("Noisy", ("no", "yes"), Split(x[:200], labels[:200]), Split(x[200:], labels[200:]))


DATA, RECIPE = noisy_table(), default_recipe("table", schedule="constant", validation=True, epochs=60)


def test_a_fifth_of_each_class_is_held_out_and_never_learned_from():
    batches = Batches(DATA, RECIPE)
    learned = np.concatenate([x[:, 0] for x, *_ in batches.between(0, batches.per_epoch, iter([0.1] * 99))])
    assert sorted([*learned, *batches.validation.inputs()[:, 0]]) == DATA.train.x[:, 0].tolist()
    assert np.bincount(batches.validation.labels).tolist() == np.round(np.bincount(DATA.train.labels) / 5).tolist()


def test_the_demo_holds_out_one_picture_of_each_class_and_only_if_asked():
    data = standard_demo().dataset()
    assert Batches(data, default_recipe("demo", validation=True)).validation.labels.tolist() == [0, 1, 2]
    assert not default_recipe("demo").validation
    assert not default_recipe("mnist").validation


def test_the_weights_that_are_kept_are_those_of_the_best_epoch():
    run, losses, networks = start(DATA, RECIPE), [], []
    while not run.stop:
        run = advance(run, DATA, run.updates_per_epoch)
        losses.append(score(run.newest, Batches(DATA, RECIPE).validation, RECIPE.loss).loss)
        networks.append(run.newest)
    best = int(np.argmin(losses))
    assert losses[-1] > 1.5 * losses[best]
    np.testing.assert_array_equal(Model.of(run, DATA).network.weights[0], networks[best].weights[0])
    np.testing.assert_array_equal(train(DATA, RECIPE).network.weights[0], networks[best].weights[0])
    assert f"weights of epoch {best + 1}," in why_it_stopped(run)
    assert run.history[-1].test == score(networks[best], DATA.test, RECIPE.loss)
    assert run.history[-1].on_curve.validation.loss == pytest.approx(losses[-1])


def test_the_test_examples_choose_nothing():
    flipped = Dataset("Noisy", DATA.classes, DATA.train, Split(DATA.test.x, 1 - DATA.test.labels))
    np.testing.assert_array_equal(train(flipped, RECIPE).network.weights[0], train(DATA, RECIPE).network.weights[0])


def test_training_further_goes_on_from_the_newest_weights():
    extended, at_once = train(DATA, RECIPE.but(epochs=30, further=[30])), train(DATA, RECIPE)
    np.testing.assert_array_equal(extended.newest.weights[0], at_once.newest.weights[0])
    assert extended.kept.updates == at_once.kept.updates


def test_too_few_examples_are_all_learned_from():
    last = train(xor(), default_recipe("xor", validation=True)).history[-1]
    assert (last.train.rows, last.validation) == (4, None)


def test_the_baseline_names_the_class_that_is_commonest_in_training():
    assert guessing(Split(np.empty(3), np.array([1, 1, 0])), Split(np.empty(4), np.array([0, 0, 0, 1]))) == 0.25


def test_the_history_has_the_curve_and_then_the_kept_epoch():
    data = Curve(noise=0.5).dataset()
    run = train(data, default_recipe("curve", validation=True, hidden=(30,), epochs=900))
    *curve, final = csv.DictReader(io.StringIO(as_csv(run.history)))
    assert [float(row["epoch"]) for row in (curve[0], curve[-1], final)] == [0, 900, run.kept.updates]
    assert float(final["validation_loss"]) == pytest.approx(run.kept.loss)
    assert float(final["test_r2"]) == run.history[-1].test.r2


def test_the_momentum_coefficient_is_the_recipes():
    def moves(momentum):
        runs = [start(xor(), default_recipe("xor", momentum=momentum, rate=1e-3))]
        runs += [advance(runs[0], xor(), updates) for updates in (1, 2)]
        return np.diff([run.network.weights[1] for run in runs], axis=0)

    for momentum in (0, 0.5, 0.9):  # at so low a rate, the gradient hardly changes
        first, second = moves(momentum)
        assert second == pytest.approx((1 + momentum) * first, abs=2e-6)
