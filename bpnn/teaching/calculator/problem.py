"""A problem: one small network, one example and a learning rate."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from bpnn.errors import InputError
from bpnn.fitting.recipe import OutputActivation
from bpnn.formats.checked import Checked
from bpnn.losses import Loss, check_pair
from bpnn.network import Network

MAX_NUMBER = 1e6

Number = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER, strict=True)]
Row = Annotated[tuple[Number, ...], Field(min_length=1, max_length=1000)]
_AnyCase = BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)


class Pattern(Checked):
    input: Row
    target: Row


class Problem(Checked):
    format: Literal[2] = 2
    patterns: tuple[Pattern, ...] = Field(min_length=1, max_length=1)
    rate: float = Field(ge=0, le=1000, title="Learning rate η", description="How far one update moves the weights.")
    weights: tuple[Annotated[tuple[Row, ...], Field(min_length=1)], ...] = Field(min_length=1, max_length=20)
    biases: tuple[Row, ...] | None
    activations: tuple[Annotated[OutputActivation, _AnyCase], ...]
    loss: Annotated[Loss, _AnyCase] = Field(title="Loss", description="How the error of the outputs is measured.")
    update_biases: bool = True

    @model_validator(mode="after")
    def _shapes_fit(self) -> Self:
        sizes, layers = self.sizes, len(self.weights)
        for layer, rows in enumerate(self.weights):
            _expect(len(rows), sizes[layer], f"weights {layer + 1}", "rows, one for each neuron that feeds the layer")
            for number, row in enumerate(rows, 1):
                _expect(len(row), sizes[layer + 1], f"weights {layer + 1}, row {number}", "numbers, like row 1")
        _expect(len(self.target), sizes[-1], "target", "numbers, one for each output")
        _expect(len(self.activations), layers, "activations", "names, one for each layer of weights")
        if self.biases is not None:
            _expect(len(self.biases), layers, "biases", "lists, one for each layer of weights")
            for layer, row in enumerate(self.biases, 1):
                _expect(len(row), sizes[layer], f"biases {layer}", "numbers, one for each neuron")
        if "softmax" in self.activations[:-1]:
            raise InputError("Only the output layer can be softmax.")
        check_pair(self.loss, self.activations[-1])
        if self.loss == "cross-entropy" and not all(0 <= t <= 1 for t in self.target):
            raise InputError("Cross-entropy needs every target to be from 0 to 1.")
        return self

    @property
    def input(self) -> Row:
        return self.patterns[0].input

    @property
    def target(self) -> Row:
        return self.patterns[0].target

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.input), *(len(rows[0]) for rows in self.weights))

    def network(self) -> Network:
        biases = None if self.biases is None else [np.array(b, np.float64) for b in self.biases]
        return Network([np.array(w, np.float64) for w in self.weights], biases, self.activations)


def _expect(found: int, wanted: int, place: str, things: str) -> None:
    if found != wanted:
        raise InputError(f"{place}: expected {wanted} {things}, but found {found}.")


def network_fields(network: Network) -> dict[str, Any]:
    """A network as the fields of a problem."""
    return {
        "weights": [w.tolist() for w in network.weights],
        "biases": network.biases and [b.tolist() for b in network.biases],
        "activations": network.activations,
    }
