"""The choices in which textbooks differ."""

from typing import Literal

from pydantic import Field

from bpnn.activations import THRESHOLDS
from bpnn.formats.checked import Checked
from bpnn.formats.text import counted
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import as_typed

LOSS_NAMES = {
    "half-squared": "½Σ(t − y)²",
    "squared": "Σ(t − y)²",
    "mean-squared": "Σ(t − y)²/n",
    "cross-entropy": "cross-entropy",
}
RULE_NAMES = {"gradient": "Δw = −η·∂E/∂w", "perceptron": "Δw = η·(t − y)·x", "perceptron-target": "Δw = η·t·x if y ≠ t"}
UPDATE_NAMES = {
    "online": "one pattern at a time",
    "batch-sum": "all patterns, summed",
    "batch-mean": "all patterns, averaged",
}


class Conventions(Checked):
    """The choices in which textbooks differ without changing the result."""

    delta: Literal["plus", "minus"] = Field(
        "plus", title="Sign of δ", description="Books differ. The new weights do not."
    )
    offset: Literal["bias", "threshold", "input"] = Field(
        "bias",
        title="Bias or threshold",
        description="A threshold is θ = −b. So is the weight w₀ of an extra input x₀ = −1.",
    )
    written: Literal["sums", "matrices"] = Field(
        "sums", title="Written as", description="A neuron at a time, or a whole layer at a time."
    )
    decimals: int = Field(
        4, ge=2, le=12, title="Decimals", description="Only the display is rounded, never the working."
    )

    @property
    def delta_sign(self) -> int:
        return 1 if self.delta == "plus" else -1

    @property
    def offset_sign(self) -> int:
        return 1 if self.offset == "bias" else -1

    @property
    def offset_letter(self) -> str:
        return {"bias": "b", "threshold": "θ", "input": "w₀"}[self.offset]

    def offset_symbol(self, neuron: str) -> str:
        return f"w_{{x0→{neuron}}}" if self.offset == "input" else f"{self.offset_letter}_{{{neuron}}}"


def stated(problem: Problem, conventions: Conventions, updates_applied: int = 0) -> list[str]:
    """Every convention in force, in a few words each."""
    offsets = {"bias": "biases", "threshold": "thresholds (θ = −b)", "input": "weights of the input x0 = −1"}
    delta = "δ = ∂E/∂u" if conventions.delta == "plus" else "δ = −∂E/∂u"
    phrases = [RULE_NAMES[problem.rule]] if problem.is_perceptron else [f"E = {LOSS_NAMES[problem.loss]}", delta]
    learning = "updated" if problem.update_biases else "frozen"
    phrases += [
        f"{offsets[conventions.offset]} {learning}" if problem.biases else "no biases",
        " → ".join(problem.activations),
    ]
    if problem.activations[0] in THRESHOLDS:
        phrases[-1] += f", {as_typed(problem.at_zero)} at u = 0"
    phrases.append(f"rate η = {as_typed(problem.rate)}")
    if problem.momentum:
        phrases.append(f"momentum m = {as_typed(problem.momentum)}")
    if len(problem.patterns) > 1:
        phrases.append(UPDATE_NAMES[problem.update])
    phrases.append(f"{conventions.decimals} decimals")
    return [*phrases, f"after {counted(updates_applied, 'update')}"] if updates_applied else phrases
