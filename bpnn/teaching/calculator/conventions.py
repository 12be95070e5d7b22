"""The choices in which textbooks differ."""

from typing import Literal

from pydantic import Field

from bpnn.formats.checked import Checked
from bpnn.formats.text import counted
from bpnn.teaching.calculator.problem import Problem

LOSS_NAMES = {"half-squared": "½Σ(t − y)²", "squared": "Σ(t − y)²", "cross-entropy": "cross-entropy"}


class Conventions(Checked):
    """The choices in which textbooks differ without changing the result."""

    delta: Literal["plus", "minus"] = Field(
        "plus", title="Sign of δ", description="Books differ. The new weights do not."
    )
    offset: Literal["bias", "threshold"] = Field(
        "bias", title="Bias or threshold", description="A threshold θ is subtracted where a bias is added: θ = −b."
    )
    written: Literal["sums", "matrices"] = Field(
        "sums", title="Written as", description="A neuron at a time, or a whole layer at a time."
    )
    decimals: int = Field(
        4, ge=2, le=10, title="Decimals", description="Only the display is rounded, never the working."
    )

    @property
    def delta_sign(self) -> int:
        return 1 if self.delta == "plus" else -1

    @property
    def offset_sign(self) -> int:
        return 1 if self.offset == "bias" else -1

    @property
    def offset_letter(self) -> str:
        return "b" if self.offset == "bias" else "θ"


def stated(problem: Problem, conventions: Conventions, updates_applied: int = 0) -> list[str]:
    """Every convention in force, in a few words each."""
    offsets = "biases" if conventions.offset == "bias" else "thresholds (θ = −b)"
    return [
        f"E = {LOSS_NAMES[problem.loss]}",
        "δ = ∂E/∂u" if conventions.delta == "plus" else "δ = −∂E/∂u",
        "no biases" if problem.biases is None else f"{offsets} {'updated' if problem.update_biases else 'frozen'}",
        " → ".join(problem.activations),
        f"rate η = {problem.rate:g}",
        f"{conventions.decimals} decimals",
        *([f"after {counted(updates_applied, 'update')}"] if updates_applied else []),
    ]
