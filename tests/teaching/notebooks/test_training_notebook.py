"""PyTorch runs each notebook, and must arrive at the engine's weights."""

import ast
import io
import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from bpnn.data.curves import drawn_curve, first_curve_dots
from bpnn.data.defaults import TEXTBOOK_XOR, default_recipe
from bpnn.data.idx import MNIST_FOLDER, load_mnist
from bpnn.data.kinds import BUILT_IN
from bpnn.data.plane import circles, first_points, own_points, xor
from bpnn.fitting.dataset import Dataset, Quantity, Split
from bpnn.fitting.history import SPLIT_NAMES
from bpnn.fitting.recipe import Recipe
from bpnn.teaching.notebooks.training import mnist_notebook, training_notebook, zipped_with_data
from bpnn.training import advance, start, train
from tests.support.browser import ROOT
from tests.support.notebooks import run_notebook, sources


def assert_same(run, theirs, within=2e-4):
    assert len(theirs["losses"]) == run.epoch
    for layer, w in zip(theirs["layers"], run.network.weights, strict=True):
        np.testing.assert_allclose(layer.weight.detach().numpy().T, w, atol=within, rtol=within)
    for layer, b in zip(theirs["layers"], run.network.biases or [], strict=False):
        np.testing.assert_allclose(layer.bias.detach().numpy(), b, atol=within, rtol=within)
    ours = {SPLIT_NAMES[split]: (score.loss, score.merit) for split, score in run.history[-1].scores.items()}
    assert theirs["results"].keys() == ours.keys()
    for name, figures in ours.items():
        assert theirs["results"][name] == pytest.approx(figures, rel=1e-3, abs=within)
        assert theirs["in_bpnn"][name] == pytest.approx(figures, rel=1e-6)


def check(data, recipe, **options):
    run = train(data, recipe)
    theirs = run_notebook(training_notebook(run, data))
    assert_same(run, theirs, **options)
    return run, theirs


def numbers(rows=60, inputs=3, names=("price", "size")):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((rows, inputs), np.float32)
    points = Split(x, np.tanh(x[:, : len(names)] + x[:, -1:]))
    quantities = tuple(Quantity(name=name, centre=5, spread=20) for name in names)
    return Dataset("Houses", (), points[:-15], points[-15:], quantities=quantities)


def digits(rows):
    mnist = load_mnist()
    return replace(mnist, train=mnist.train[:rows], test=mnist.test[:50])


@pytest.mark.parametrize("kind", [kind for kind in BUILT_IN if kind != "mnist"])
def test_each_kind_of_data_with_its_usual_recipe(kind):
    recipe = default_recipe(kind)
    check(BUILT_IN[kind](), recipe.but(epochs=min(recipe.epochs, 8 if kind == "spiral" else 150)))


def test_it_stops_at_the_tolerance_and_goes_further_from_there():
    run, _ = check(xor(), TEXTBOOK_XOR.but(tolerance=0.1, further=[7, 3]))
    assert 10 < run.epoch < TEXTBOOK_XOR.epochs


@st.composite
def recipes(draw, outputs):
    output = draw(st.sampled_from(outputs))
    changes = sorted(draw(st.dictionaries(st.integers(0, 9), st.sampled_from([0.003, 0.03]), max_size=2)).items())
    return Recipe(
        hidden=draw(st.lists(st.integers(2, 5), max_size=2)),
        activation=draw(st.sampled_from(HIDDEN_ACTIVATIONS)),
        output=output,
        loss=draw(
            st.sampled_from(["cross-entropy"] * (output in ("sigmoid", "softmax")) + ["squared", "half-squared"])
        ),
        optimizer=draw(st.sampled_from(["sgd", "momentum", "adam"])),
        momentum=draw(st.sampled_from([0, 0.6])),
        schedule=draw(st.sampled_from(["decay", "constant"])),
        rate=0.02,
        batch=draw(st.sampled_from([7, 0, 1, 1000])),
        epochs=4,
        tolerance=draw(st.sampled_from([0, 0.7])),
        seed=draw(st.integers(0, 2**32 - 1)),
        biases=draw(st.booleans()),
        initial_scale=draw(st.sampled_from([1, 0.5])),
        l2=draw(st.sampled_from([0, 0.3])),
        train_size=draw(st.sampled_from([0, 11])),
        validation=draw(st.booleans()),
        one_output=len(outputs) > 1 and output != "softmax" and draw(st.booleans()),
        rate_changes=changes,
        decaying_changes=draw(st.integers(0, len(changes))),
        further=draw(st.lists(st.integers(1, 3), max_size=2)),
    )


def test_no_setting_is_forgotten():
    """A new setting must reach the notebook's template, and `recipes`."""
    assert len(Recipe.model_fields) == 22


@given(recipes(OUTPUT_ACTIVATIONS))
def test_any_recipe_for_classes(recipe):
    check(replace(circles(), train=circles().train[:33], test=circles().test[:9]), recipe)


@given(recipes(["linear"]))
def test_any_recipe_for_numbers(recipe):
    run, theirs = check(numbers(), recipe)
    assert float(theirs["printed"].split()[-1]) == pytest.approx(run.history[-1].test.rmses[-1], rel=1e-3)


def test_the_best_epoch_is_kept():
    rng = np.random.default_rng(0)
    noise = Split(rng.standard_normal((50, 6), np.float32), rng.integers(0, 3, 50))
    run, theirs = check(Dataset("Noise", ("a", "b", "c"), noise, noise[:0]), default_recipe("table", epochs=30))
    assert theirs["best"]["epoch"] == run.kept.updates // run.updates_per_epoch < 25


@pytest.mark.parametrize("validation", [False, True])
def test_points_that_come_and_go(validation):
    dots = first_points().adding([(1.5, 1.5), (0, 1), (0, -1.8)], 2, 5).erasing([(-1.3, 0.9)], (0.1, 0.1), 12)
    check(own_points(dots), default_recipe("points", epochs=20, batch=2, validation=validation))
    few = first_curve_dots().erasing([(0, 0)], (2.5, 5), 6)  # two are left, and none to validate on
    check(drawn_curve(few), default_recipe("curve", epochs=12, validation=validation))


@pytest.mark.parametrize(("rows", "batch"), [(600, 50), (30, 0), (2300, 2100)])
def test_pictures_are_augmented_alike(rows, batch):
    check(digits(rows), Recipe(hidden=(8,), activation="tanh", rate=0.3, epochs=2, batch=batch, augment=True))


def test_mnist_is_read_from_its_four_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(MNIST_FOLDER, tmp_path / "here"))  # so nothing is fetched
    run = train(load_mnist(), default_recipe("mnist", epochs=1, train_size=1000, activation="tanh"))
    assert_same(run, run_notebook(mnist_notebook(run, digits(0))))


def test_a_large_table_comes_as_a_file_beside_it(tmp_path, monkeypatch):
    data = numbers(rows=30_000, inputs=20)
    run = train(data, Recipe(hidden=(4,), output="linear", loss="squared", rate=0.01, batch=500, epochs=1))
    zipfile.ZipFile(io.BytesIO(zipped_with_data(run, data))).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert (tmp_path / "network.ipynb").stat().st_size < 15_000
    assert_same(run, run_notebook((tmp_path / "network.ipynb").read_text(encoding="utf-8")))


def test_an_unfinished_run_is_trained_to_its_end():
    recipe = default_recipe("xor", epochs=30)
    text = training_notebook(advance(start(xor(), recipe), xor(), 3), xor())
    assert "had not finished" in text
    assert run_notebook(text)["losses"][-1] == pytest.approx(train(xor(), recipe).history[-1].train.loss, rel=1e-4)


def test_a_run_that_diverged_says_so():
    recipe = Recipe(activation="linear", output="linear", loss="squared", rate=100, epochs=30, validation=True)
    text = training_notebook(train(numbers(), recipe), numbers())
    assert "diverged" in text
    assert not np.isfinite(run_notebook(text)["losses"][-1])


def test_users_text_stays_text():
    names = ('"""\'); 1/0 #@markdown <img src=x>', "a\n%% text\n# {{ 7*7 }} {x} $x$ \\", "é\u2028猫\u202e\\@")
    for data in (
        replace(xor(), name=names[0], classes=names[1:]),
        replace(numbers(names=names), name=names[1]),
    ):
        text = training_notebook(start(data, default_recipe("curve", epochs=1)), data)
        assert not any(word in "".join(sources(text, "markdown")) for word in ("img", "7*7", "猫"))
        assert "@markdown" not in text
        theirs = run_notebook(text)
        assert theirs["printed"].startswith(data.name)
        assert theirs.get("classes", []) == list(data.classes)
        assert [name for name, *_ in theirs.get("quantities", [])] == [one.name for one in data.quantities]


def test_it_imports_only_what_colab_has():
    text = training_notebook(start(digits(9), Recipe(augment=True, validation=True)), digits(9))
    nodes = list(ast.walk(ast.parse("\n".join(sources(text, "code")))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in modules} - sys.stdlib_module_names == {"torch", "numpy", "matplotlib"}


def bpnn_train(*arguments):
    command = [sys.executable, "-m", "bpnn", "train", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


def test_the_command_writes_it_with_its_data(tmp_path, monkeypatch):
    place = tmp_path / "it's mine.ipynb"
    done = bpnn_train("--data", MNIST_FOLDER, "--epochs", 1, "--train-size", 640, "--notebook", place, "--json")
    assert "it's mine-data.npz" in done.stderr
    monkeypatch.chdir(tmp_path)
    theirs, ours = run_notebook(place.read_text(encoding="utf-8")), json.loads(done.stdout)
    assert theirs["results"]["test"] == pytest.approx((ours["test_loss"], ours["test_accuracy"]), rel=1e-3)


def test_the_command_overwrites_neither_the_data_nor_the_network(tmp_path):
    table, content = tmp_path / "table.csv", "x,kind\n" + "".join(f"{n % 7}.5,{'ab'[n % 2]}\n" for n in range(40))
    table.write_text(content)
    for flags, message in {
        ("--notebook", table): "--notebook would overwrite the data",
        ("--notebook", tmp_path / "a", "--save", tmp_path / "a"): "would both write",
        ("--notebook", tmp_path / "missing" / "a"): "Cannot write",
    }.items():
        done = bpnn_train("--data", table, *flags)
        assert done.returncode
        assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]
