"""Teaching a network one picture, without making it forget the others.

Plain updates on one example also move the answer to every picture that shares ink with it. So each layer learns only
from what is new in its input: the signal with the usual signals filtered out (Kohonen's novelty filter).
"""

from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import backward, forward
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.scores import score
from bpnn.inference import Answer, ask
from bpnn.optimizers import GradientDescent
from bpnn.storage import Model

CORRECTION_UPDATES = 5
MAX_COST = 0.03  # of accuracy, for all corrections together
ROWS = 2000
_GOAL = 0.9
_KEPT_SHARE = 0.01  # a direction in which the usual signals vary less than this share of their mean passes the filter


@dataclass(frozen=True, eq=False)
class Corrected:
    model: Model
    outputs: list[float]  # the right output, before and after each update
    accuracy: float  # on test pictures
    stopped_short: bool = False


class Corrector:
    def __init__(self, model: Model, data: Dataset) -> None:
        self._guard, self._test = data.train[ROWS : 2 * ROWS], data.test[:ROWS]
        self._least = _accuracy(model, self._guard) - MAX_COST
        self.original = Corrected(model, [], _accuracy(model, self._test))
        self._usual = data.train[:ROWS]

    @np.errstate(all="ignore")
    def corrected(self, model: Model, x: Array, label: int) -> Corrected:
        """A copy after a few updates on this picture, or after as many of them as cost little enough."""
        models, usual = [model], forward(model.network, self._usual.inputs()).x
        novel = [_novel_part(*signals) for signals in zip(ask(model, x).trace.x, usual, strict=True)]
        for left in range(CORRECTION_UPDATES, 0, -1):
            models.append(_gentlest_update(models[-1], novel, x, label, left))
        while len(models) > 1 and _accuracy(models[-1], self._guard) < self._least:
            models.pop()
        outputs = [float(ask(model, x).outputs[label]) for model in models]
        return Corrected(models[-1], outputs, _accuracy(models[-1], self._test), len(models) <= CORRECTION_UPDATES)


def _accuracy(model: Model, examples: Split) -> float:
    return score(model.network, examples, model.recipe.loss).merit


def _novel_part(x: Array, usual: Array) -> Array:
    products = usual.T.dot(usual)
    products /= _KEPT_SHARE * products.diagonal().mean() or 1
    return np.linalg.solve(products + np.eye(len(products), dtype=x.dtype), x.T).T


def _lead(answer: Answer, label: int) -> float:
    u = answer.trace.u[-1][0]
    return float(u[label] - np.delete(u, label).max())


def _gentlest_update(model: Model, novel: list[Array], x: Array, label: int, updates_left: int) -> Model:
    """No fixed rate suits every network, so it is raised until the right output is on its way to the goal."""
    best, answer = model, ask(model, x)
    goal = answer.levels[label] + (_GOAL - answer.levels[label]) / updates_left
    t = Split(x.reshape(1, -1), np.array([label])).targets(model.network.sizes[-1], model.recipe.output)
    # As if the output were linear, δ = y − t. A sure but wrong output would otherwise have no slope to learn by.
    linear = replace(model.network, activations=(*model.network.activations[:-1], "linear"))
    deltas = backward(linear, answer.trace, t, "half-squared").deltas
    gradients = [signal.T.dot(delta) for signal, delta in zip(novel, deltas, strict=True)]
    pull = sum(float((x.dot(g) * delta).sum()) for x, g, delta in zip(answer.trace.x, gradients, deltas, strict=True))
    for rate in 0.05 * 1.5 ** np.arange(18) / pull if pull > 0 else ():
        if answer.levels[label] >= goal:
            break
        trial = replace(model, network=deepcopy(model.network))
        GradientDescent().step(trial.network.weights, gradients, rate)
        if _lead(new := ask(trial, x), label) < _lead(answer, label):
            break
        best, answer = trial, new
    return best
