"""Asking a trained network about one input: its answer and its reasons."""

from dataclasses import dataclass, replace

import numpy as np

from bpnn.arrays import Array
from bpnn.backprop import Trace, backward, forward, input_gradient
from bpnn.data.doubts import DOUBTS, Doubt
from bpnn.errors import InputError
from bpnn.fitting.dataset import Split, in_own_units
from bpnn.fitting.scores import class_levels
from bpnn.storage import Model

SURE_LEAD = 0.5  # how far the winner must be ahead of the runner-up, where off is 0 and on is 1


@dataclass(frozen=True, eq=False)
class Answer:
    classes: tuple[str, ...]
    trace: Trace
    levels: Array  # of each class, on a scale from off = 0 to on = 1
    doubt: Doubt = ""  # about the picture that the input came from

    @property
    def outputs(self) -> Array:
        return self.trace.y[-1][0]

    @property
    def ranking(self) -> list[int]:
        return np.argsort(-self.levels, kind="stable").tolist()

    @property
    def label(self) -> str:
        return self.classes[self.ranking[0]]

    @property
    def runner_up(self) -> str:
        return self.classes[self.ranking[1]]

    @property
    def unsure(self) -> bool:
        return bool(self.doubt or self.levels[self.ranking[0]] - self.levels[self.ranking[1]] < SURE_LEAD)

    @property
    def why_unsure(self) -> str:
        return DOUBTS.get(self.doubt, f"it may be {self.runner_up}")


def _as_batch(x: Array) -> Array:
    return x.reshape(1, -1).astype(np.float32)


@np.errstate(all="ignore")
def trace_of(model: Model, x: Array) -> Trace:
    trace = forward(model.network, _as_batch(x))
    if not np.isfinite(trace.y[-1]).all():
        raise InputError("This network's outputs are too large to hold. If its training diverged, use a lower rate.")
    return trace


def ask(model: Model, x: Array, doubt: Doubt = "") -> Answer:
    if model.quantities:
        raise InputError("This network predicts numbers, not classes.")
    trace = trace_of(model, x)
    return Answer(model.classes, trace, class_levels(trace.y[-1], model.network.activations[-1])[0], doubt)


def predict(model: Model, x: Array) -> dict[str, float]:
    """Each number that the network predicts, by name and in its own units."""
    if not model.quantities:
        raise InputError("This network names classes, and predicts no numbers.")
    values = in_own_units(trace_of(model, x).y[-1][0], model.quantities)
    return dict(zip(model.output_names, values.tolist(), strict=True))


def as_bytes(pixels: Array) -> Array:
    """Ink from 0 to 1 as MNIST's 256 greys, which is also how a link carries it."""
    return np.round(pixels * 255).astype(np.uint8)


def as_input(pixels: Array) -> Array:
    return Split(pixels, np.empty(0)).inputs()


def read_picture(model: Model, content: bytes) -> list[Answer]:
    """An answer for each digit in a picture file, in reading order."""
    from bpnn.data.digits import digits_in_file  # it loads SciPy

    return [ask(model, as_input(as_bytes(digit.pixels)), digit.doubt) for digit in digits_in_file(content)]


@np.errstate(all="ignore")
def evidence(model: Model, answer: Answer) -> Array:
    """For each input, the slope of the winner's lead over the runner-up: positive speaks for the answer.

    The lead is taken in u, before the output activation, which a sure answer has flattened. With a linear output,
    half-squared loss and t = u − d, the output δ is exactly d, so the ordinary backward pass does the rest.
    """
    network = replace(model.network, activations=(*model.network.activations[:-1], "linear"))
    trace, lead = forward(network, answer.trace.x[0]), np.zeros_like(answer.trace.u[-1])
    lead[0, answer.ranking[:2]] = 1, -1
    return input_gradient(network, backward(network, trace, trace.u[-1] - lead, "half-squared"))[0]
