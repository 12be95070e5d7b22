"""A problem: a small network, its patterns, and how it is to learn from them."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from bpnn.activations import OUTPUT_ACTIVATIONS, THRESHOLDS, threshold_name
from bpnn.errors import InputError
from bpnn.formats.checked import Checked, OneOf
from bpnn.losses import Loss, PerceptronRule, check_pair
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
    patterns: tuple[Pattern, ...] = Field(min_length=1, max_length=10_000)
    rate: float = Field(ge=0, le=1000, title="Learning rate η", description="How far one update moves the weights.")
    weights: tuple[Annotated[tuple[Row, ...], Field(min_length=1)], ...] = Field(min_length=1, max_length=20)
    biases: tuple[Row, ...] | None
    activations: tuple[Annotated[str, OneOf([*OUTPUT_ACTIVATIONS, *THRESHOLDS]), _AnyCase], ...]
    at_zero: Literal[1, 0, -1] = Field(
        1, title="At u = 0", description="What step or sign gives at exactly 0. Books differ."
    )
    loss: Annotated[Loss, _AnyCase] = Field(title="Loss", description="How the error of the outputs is measured.")
    update_biases: bool = True
    update: Annotated[Literal["online", "batch-sum", "batch-mean"], _AnyCase] = Field(
        "online",
        title="An update takes",
        description="The next pattern, or all of them with their gradients added up or averaged.",
    )
    rule: Annotated[Literal["gradient", PerceptronRule], _AnyCase] = Field(
        "gradient",
        title="Learning rule",
        description="Back-propagation, or one of the two forms of the perceptron rule.",
    )
    momentum: float = Field(
        0, ge=0, le=1, title="Momentum m", description="Each change also gets this share of the change before it."
    )

    @model_validator(mode="before")
    @classmethod
    def _a_perceptron_needs_no_loss(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("rule", "gradient") != "gradient" and not fields.get("loss"):
            return {**fields, "loss": "half-squared"}  # it only measures the error
        return fields

    @model_validator(mode="after")
    def _shapes_fit(self) -> Self:
        sizes, layers = self.sizes, len(self.weights)
        for layer, rows in enumerate(self.weights):
            _expect(len(rows), sizes[layer], f"weights {layer + 1}", "rows, one for each neuron that feeds the layer")
            for number, row in enumerate(rows, 1):
                _expect(len(row), sizes[layer + 1], f"weights {layer + 1}, row {number}", "numbers, like row 1")
        for number, pattern in enumerate(self.patterns, 1):
            _expect(len(pattern.input), sizes[0], f"pattern {number}, input", "numbers, like pattern 1")
            _expect(len(pattern.target), sizes[-1], f"pattern {number}, target", "numbers, one for each output")
        _expect(len(self.activations), layers, "activations", "names, one for each layer of weights")
        if self.biases is not None:
            _expect(len(self.biases), layers, "biases", "lists, one for each layer of weights")
            for layer, row in enumerate(self.biases, 1):
                _expect(len(row), sizes[layer], f"biases {layer}", "numbers, one for each neuron")
        return self

    @model_validator(mode="after")
    def _can_learn(self) -> Self:
        if "softmax" in self.activations[:-1]:
            raise InputError("Only the output layer can be softmax.")
        if self.is_perceptron and len(self.weights) > 1:
            raise InputError("A perceptron rule trains one layer of weights: a hidden neuron has no target.")
        if not self.is_perceptron and THRESHOLDS.keys() & set(self.activations):
            raise InputError("Step and sign have no slope to descend. Choose a perceptron rule for them.")
        if self.loss == "cross-entropy":
            check_pair(self.loss, self.activations[-1])
            if not all(0 <= t <= 1 for pattern in self.patterns for t in pattern.target):
                raise InputError("Cross-entropy needs every target to be from 0 to 1.")
        return self

    @property
    def is_perceptron(self) -> bool:
        return self.rule != "gradient"

    @property
    def biases_learn(self) -> bool:
        return self.biases is not None and self.update_biases

    @property
    def is_batch(self) -> bool:
        """Whether an update takes several patterns."""
        return self.update != "online" and len(self.patterns) > 1

    @property
    def updates_per_epoch(self) -> int:
        return 1 if self.is_batch else len(self.patterns)

    @property
    def source_of_delta(self) -> Loss | PerceptronRule:
        return self.loss if self.rule == "gradient" else self.rule

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.patterns[0].input), *(len(rows[0]) for rows in self.weights))

    def network(self) -> Network:
        biases = None if self.biases is None else [np.array(b, np.float64) for b in self.biases]
        names = tuple(threshold_name(name, self.at_zero) if name in THRESHOLDS else name for name in self.activations)
        return Network([np.array(w, np.float64) for w in self.weights], biases, names)


def _expect(found: int, wanted: int, place: str, things: str) -> None:
    if found != wanted:
        raise InputError(f"{place}: expected {wanted} {things}, but found {found}.")


def network_fields(network: Network) -> dict[str, Any]:
    """A network's numbers as the fields of a problem."""
    return {
        "weights": [w.tolist() for w in network.weights],
        "biases": network.biases and [b.tolist() for b in network.biases],
    }
