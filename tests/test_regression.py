import numpy as np
import pytest

from bpnn.backprop import forward
from bpnn.data.curves import SHAPES, Curve
from bpnn.data.defaults import TEXTBOOK_XOR, default_recipe
from bpnn.data.encoder import encoder
from bpnn.data.plane import xor
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset, Quantity, Split
from bpnn.fitting.scores import score
from bpnn.inference import ask, predict
from bpnn.network import Network
from bpnn.storage import Model, load_model, save_model
from bpnn.training import start, train, why_it_stopped


def test_r2_and_rmse_are_those_worked_by_hand():
    # scikit-learn's documented example: true 3, −0.5, 2, 7 and predicted 2.5, 0, 2, 8
    copying = Network([np.eye(1, dtype=np.float32)], None, ("linear",))
    split = Split(np.array([[2.5], [0], [2], [8]]), np.array([[3], [-0.5], [2], [7]], np.float32))
    result = score(copying, split, "half-squared", (Quantity(name="price", centre=5, spread=10),))
    assert (result.r2, result.rmse, result.accuracy) == (pytest.approx(0.9486081), pytest.approx(10 * 0.375**0.5), None)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_curve_is_fitted_nearly_down_to_its_noise(shape):
    run = train(Curve(shape=shape).dataset(), default_recipe("curve"))
    assert run.history[-1].train.rmse < 0.12
    assert run.history[-1].test.r2 > 0.9


def test_a_saved_network_predicts_several_numbers_in_their_own_units():
    x = np.random.default_rng(0).normal(size=(60, 2)).astype(np.float32)
    examples = Split(x, x[:, ::-1] * np.float32([1, -1]))
    quantities = Quantity(name="kg", centre=70, spread=10), Quantity(name="€", centre=-5, spread=1000)
    data = Dataset("Two", (), examples, examples[:0], quantities=quantities)
    model = load_model(save_model(Model.of(train(data, default_recipe("curve", hidden=())), data)))
    assert predict(model, np.array([1, 2])) == pytest.approx({"kg": 90, "€": -1005}, rel=1e-3)
    with pytest.raises(InputError, match="predicts numbers"):
        ask(model, np.array([1, 2]))


def test_numbers_refuse_an_output_that_could_not_reach_them():
    with pytest.raises(InputError, match="need a linear output"):
        start(Curve().dataset(), default_recipe("curve", output="sigmoid"))


def test_a_fit_that_learned_nothing_says_so():
    run = train(Curve().dataset(), default_recipe("curve", initial_scale=0, epochs=30))
    assert "no better than always saying the mean: neurons that start equal" in why_it_stopped(run)


def test_the_encoder_finds_eight_different_codes():
    run = train(encoder(), default_recipe("encoder"))
    assert (run.network.sizes, run.stop, run.history[-1].train.accuracy) == ((8, 3, 8), "tolerance", 1)
    assert len(np.unique(forward(run.network, np.eye(8)).y[0] > 0.5, axis=0)) == 8


@pytest.mark.parametrize("output", ["sigmoid", "tanh"])
def test_the_textbooks_xor_has_one_output(output):
    recipe = TEXTBOOK_XOR if output == "sigmoid" else default_recipe("xor", one_output=True, output=output)
    model = load_model(save_model(Model.of(train(xor(), recipe), xor())))
    answers = [ask(model, x) for x in xor().train.x]
    off = 0 if output == "sigmoid" else -1
    assert [answer.label for answer in answers] == ["0", "1", "1", "0"]
    assert np.concatenate([answer.outputs for answer in answers]) == pytest.approx([off, 1, 1, off], abs=0.2)
    assert TEXTBOOK_XOR.hidden == (2,)


def test_one_output_needs_two_classes():
    with pytest.raises(InputError, match="does not have two"):
        start(encoder(), default_recipe("encoder", one_output=True))
