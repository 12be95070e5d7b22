import pytest

from bpnn.bundled import bundled_model
from bpnn.data.defaults import default_recipe
from bpnn.data.idx import load_mnist
from bpnn.fitting.scores import score
from bpnn.inference import ask
from bpnn.storage import Model
from bpnn.teaching.correction import Corrector
from bpnn.training import train

SIGMOIDS = {"activation": "sigmoid", "output": "sigmoid", "loss": "half-squared", "rate": 3, "batch": 10}


def trained(**settings):
    return Model.of(train(load_mnist(), default_recipe("mnist", epochs=1, **settings)), load_mnist())


@pytest.mark.parametrize("settings", [None, {}, {"hidden": ()}, {"hidden": (30,), **SIGMOIDS}], ids=str)
def test_even_a_false_correction_is_learned_and_costs_little(settings):
    model, test = bundled_model() if settings is None else trained(**settings), load_mnist().test
    seven, corrector = test[:1].inputs(), Corrector(model, load_mnist())
    done = corrector.corrected(model, seven, 2)
    assert (ask(done.model, seven).label, ask(model, seven).label) == ("2", "7")
    assert done.outputs[0] < 0.1 < done.outputs[3] < 0.85 < done.outputs[-1]
    before, after = (score(one.network, test, model.recipe.loss).accuracy for one in (model, done.model))
    assert after > before - 0.02
    assert done.accuracy == pytest.approx(corrector.original.accuracy + after - before, abs=0.01)


def test_corrections_stop_before_they_wreck_a_small_network():
    model, test = trained(hidden=(16, 16), activation="tanh"), load_mnist().test
    corrector = Corrector(model, load_mnist())
    steps = [corrector.original]
    for row in range(6):
        steps.append(corrector.corrected(steps[-1].model, test[row : row + 1].inputs(), (test.labels[row] + 4) % 10))
    assert any(step.stopped_short for step in steps)
    assert steps[-1].accuracy > steps[0].accuracy - 0.05
