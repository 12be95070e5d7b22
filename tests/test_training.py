import re
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.backprop import backward, forward
from bpnn.data import plane
from bpnn.data.defaults import default_recipe, retuned
from bpnn.data.demo import standard_demo
from bpnn.data.idx import load_mnist
from bpnn.data.kinds import BUILT_IN
from bpnn.fitting.batches import Batches
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.history import MAX_POINTS, as_csv
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.scores import Answers, layer_health
from bpnn.network import Network
from bpnn.training import advance, start, train, why_it_stopped


def assert_same_run(one, other):
    assert (one.updates, one.stop, one.history) == (other.updates, other.stop, other.history)
    for a, b in zip(one.network.parameters, other.network.parameters, strict=True):
        np.testing.assert_array_equal(a, b)


def in_slices(data, recipe, slices):
    run = start(data, recipe)
    for updates in cycle(slices):
        if run.stop:
            return run
        run = advance(run, data, updates)


def test_default_mnist_run():
    last = train(load_mnist(), default_recipe("mnist")).history[-1]
    assert (last.train.rows, last.test.rows) == (60_000, 10_000)
    assert last.test.accuracy >= 0.978


def test_nielsens_recipe():
    recipe = Recipe(
        hidden=(30,),
        activation="sigmoid",
        output="sigmoid",
        loss="half-squared",
        rate=3,
        batch=10,
        epochs=30,
        schedule="constant",
    )
    assert train(load_mnist(), recipe).history[-1].test.accuracy >= 0.95


def test_the_demo_learns_for_95_of_100_seeds():
    data = standard_demo().dataset()
    runs = [train(data, default_recipe("demo", seed=seed)) for seed in range(100)]
    assert runs[0].network.sizes == (9, 5, 3)
    assert sum(run.stop == "tolerance" and run.history[-1].test.accuracy == 1 for run in runs) >= 95


@pytest.mark.parametrize("activation", ["sigmoid", "bipolar", "tanh", "relu"])
@pytest.mark.parametrize("kind", ["demo", "xor", "circles", "spiral"])
def test_each_activation_brings_defaults_that_work(kind, activation):
    data = BUILT_IN[kind]()
    recipe = retuned(kind, default_recipe(kind), activation=activation)
    assert train(data, recipe).history[-1].train.accuracy >= 0.98


def test_a_typed_rate_survives_other_changes():
    assert retuned("mnist", default_recipe("mnist", rate=0.123), batch=8).rate == 0.123
    assert retuned("mnist", default_recipe("mnist"), output="linear").loss == "half-squared"


@given(
    st.lists(st.integers(1, 60), min_size=1, max_size=5),
    st.sampled_from(["sgd", "momentum", "adam"]),
    st.sampled_from([0, 7, 64]),
    st.sampled_from([0, 0.5]),
)
def test_slicing_never_changes_a_run(slices, optimizer, batch, tolerance):
    recipe = Recipe(
        hidden=(4,),
        optimizer=optimizer,
        batch=batch,
        rate=0.05,
        l2=0.01,
        tolerance=tolerance,
        rate_changes=((3, 0.1),),
        further=(2,),
    )
    assert_same_run(in_slices(plane.circles(), recipe, slices), train(plane.circles(), recipe))


def test_slicing_never_changes_an_augmented_run():
    recipe = Recipe(hidden=(8,), train_size=700, epochs=2, augment=True)
    whole = train(load_mnist(), recipe)
    assert_same_run(in_slices(load_mnist(), recipe, [1, 5]), whole)
    assert whole.history[-1] != train(load_mnist(), recipe.but(augment=False)).history[-1]


@pytest.mark.parametrize("augmented", [False, True])
@pytest.mark.parametrize(
    "constant", ["fitting.batches.FETCH_ROWS", "fitting.scores.ROWS_AT_ONCE", "data.augment.ROWS_AT_ONCE"]
)
def test_no_tuning_constant_changes_the_weights(monkeypatch, constant, augmented):
    recipe = Recipe(hidden=(8,), train_size=700, batch=10, epochs=2, tolerance=1e-3, augment=augmented)
    usual = train(load_mnist(), recipe)
    monkeypatch.setattr(f"bpnn.{constant}", 77)
    tuned = train(load_mnist(), recipe)
    np.testing.assert_array_equal(tuned.network.weights[0], usual.network.weights[0])
    assert tuned.history[-1].test[:3] == pytest.approx(usual.history[-1].test[:3], rel=1e-6)


def test_changes_made_on_the_way_replay_from_the_recipe():
    data, recipe = plane.circles(), default_recipe("circles", tolerance=0.3, schedule="decay")
    run = advance(start(data, recipe), data, 20)
    run = advance(run.amended(recipe.but(rate_changes=[(20, 0.5)])), data, 10**6)
    assert run.stop == "tolerance"
    further = advance(run.amended(run.recipe.but(further=[3])), data, 10**6)
    assert further.epoch == run.epoch + 3
    assert_same_run(further, train(data, further.recipe))


def test_advance_leaves_its_argument_alone():
    run = start(plane.xor(), Recipe(optimizer="adam"))
    assert_same_run(advance(run, plane.xor(), 3), advance(run, plane.xor(), 3))
    assert run.updates == 0


def test_the_rate_decays_in_a_line_and_a_huge_batch_is_one_mean():
    rng = np.random.default_rng(0)
    split = Split(rng.normal(size=(5000, 3)).astype(np.float32), rng.integers(0, 2, 5000))
    data, recipe = Dataset("noise", ("a", "b"), split, split), Recipe(hidden=(), batch=0, rate=0.8, epochs=4)
    network = start(data, recipe).network
    for rate in (0.8, 0.6, 0.4, 0.2):
        gradients = backward(network, forward(network, split.x), split.targets(2, "softmax"), recipe.loss)
        for parameter, gradient in zip(network.parameters, gradients.parameters, strict=True):
            parameter -= rate * gradient
    np.testing.assert_allclose(train(data, recipe).network.weights[0], network.weights[0], atol=1e-5)


@pytest.mark.parametrize("batch", [1, 7, 299, 0])
def test_an_epoch_shows_every_example_once(batch):
    batches = Batches(plane.circles(), Recipe(batch=batch))
    epoch = list(batches.between(batches.per_epoch, 2 * batches.per_epoch, cycle([1])))
    seen = np.vstack([x for x, *_ in epoch])
    assert [ends_epoch for *_, ends_epoch in epoch] == [False] * (len(epoch) - 1) + [True]
    assert sorted(seen.tolist()) == sorted(plane.circles().train.x.tolist())


def test_it_says_why_it_stopped():
    data = standard_demo().dataset()
    reached = train(data, default_recipe("demo"))
    assert reached.history[-1].train.loss <= 0.005 < reached.history[-2].train.loss
    assert "Reached the tolerance" in why_it_stopped(reached)
    assert "limit of 2 epochs" in why_it_stopped(train(data, default_recipe("demo", epochs=2)))


@pytest.mark.parametrize("batch", [1, 0])
def test_a_diverging_run_keeps_its_last_finite_weights(batch):
    recipe = Recipe(hidden=(8,), activation="linear", output="linear", loss="squared", rate=50, batch=batch, epochs=100)
    run = train(plane.circles(), recipe)
    assert run.stop == "diverged"
    assert run.network.is_finite()
    assert np.abs(run.network.weights[0]).max() > 1e4
    assert (run.history[-1].updates, run.history[-1].train.loss) == (run.updates, float("inf"))
    assert "lower learning rate" in why_it_stopped(run)
    assert_same_run(in_slices(plane.circles(), recipe, [1]), run)


def test_the_history_is_bounded_and_downloads():
    run = train(plane.xor(), default_recipe("xor", tolerance=0, epochs=3000))
    assert MAX_POINTS / 2 <= len(run.history) <= MAX_POINTS
    heading, first, *_, last = as_csv(run.history).splitlines()
    assert heading.startswith("updates,epoch,train_loss,train_accuracy")
    assert (first.split(",")[0], last.split(",")[0]) == ("0", "3000")


def test_confusion_and_confident_mistakes():
    y, labels = np.array([[0.6, 0.4], [0.1, 0.9], [0.9, 0.1], [0.8, 0.2]]), np.array([1, 1, 1, 0])
    answers = Answers.of(Network([np.eye(2)], None, ("linear",)), Split(y, labels))
    assert answers.confusion(labels, 2).tolist() == [[1, 0], [2, 1]]
    assert answers.confident_mistakes(labels).tolist() == [2, 0]


def test_dead_and_saturated_neurons_are_counted():
    weights = [np.array([[1, -1, -1, -1]], np.float32), np.array([[20, 0]] * 4, np.float32)]
    health = layer_health(
        Network(weights, None, ("relu", "sigmoid")), Split(np.ones((1, 1), np.float32), np.array([0])), "squared"
    )
    assert [layer.stuck for layer in health] == [0.75, 0.5]


def test_a_rate_set_on_the_way_holds_under_decay_unless_it_is_from_format_1():
    recipe = Recipe(hidden=(), batch=0, rate=0.8, epochs=8).with_rate_from(4, 0.1)
    for stored, rates in ((recipe, [0.1] * 4), (recipe.but(decaying_changes=1), [0.05, 0.0375, 0.025, 0.0125])):
        assert list(advance(start(plane.xor(), stored), plane.xor(), 4).rates()) == pytest.approx(rates)


@pytest.mark.parametrize("kind", ["demo", "xor", "circles"])
@pytest.mark.parametrize("activation", ["sigmoid", "bipolar", "tanh", "relu"])
def test_momentum_keeps_the_rate_and_so_shows_its_effect(kind, activation):
    plain = default_recipe(kind, activation=activation)
    heavy = retuned(kind, plain, optimizer="momentum")
    slow, quick = (train(BUILT_IN[kind](), recipe) for recipe in (plain, heavy))
    assert (heavy.rate, quick.stop) == (plain.rate, "tolerance")
    assert quick.epoch < slow.epoch / 2


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        ("mnist", {"rate": 30, "train_size": 3000, "epochs": 1}, "lower learning rate"),
        ("demo", {"rate": 1000, "epochs": 50}, "lower learning rate"),
        ("demo", {"rate": 1e-6, "epochs": 5, "seed": 1}, "hardly moved"),
        ("xor", {"initial_scale": 0, "epochs": 50}, "start equal"),
    ],
)
def test_a_wrecked_run_says_that_it_is_guessing_and_why(kind, settings, cause):
    data = load_mnist() if kind == "mnist" else BUILT_IN[kind]()
    assert re.search(
        f"no better than guessing .*{cause}", why_it_stopped(train(data, default_recipe(kind, **settings)))
    )
    assert "guessing" not in why_it_stopped(train(data, default_recipe(kind, train_size=3000)))


def test_every_point_of_a_curve_is_of_the_same_examples():
    history = train(load_mnist(), default_recipe("mnist", train_size=100, epochs=20)).history
    assert ({point.on_curve.test.rows for point in history}, history[-1].test.rows) == ({1000}, 10_000)
