"""What the Sigmoid page shows."""

from typing import Annotated, Literal

from pydantic import Field

from bpnn.activations import HIDDEN_ACTIVATIONS
from bpnn.formats.checked import Checked, OneOf
from bpnn.teaching.sigmoid import Neuron

OTHERS = [name for name in HIDDEN_ACTIVATIONS if name != "sigmoid"]


class SigmoidState(Checked):
    mover: Literal["point", "neuron"] = Field(
        "point", title="Move the point", description="By hand, or through a neuron's inputs, weights and bias."
    )
    u: float = Field(1.0, ge=-10, le=10, title="Sum u", description="The neuron's internal signal, before the sigmoid.")
    beta: float = Field(1.0, ge=0.2, le=5, title="Slope β", description="Larger makes the curve steeper. Usually 1.")
    others: tuple[Annotated[str, OneOf(OTHERS)], ...] = Field(
        (), max_length=len(OTHERS), title="Compare with", description="Lay other activation functions over the sigmoid."
    )
    neuron: Neuron = Neuron()
    view: Literal["derivation", "table"] = "derivation"

    @property
    def point(self) -> float:
        return self.u if self.mover == "point" else self.neuron.u

    def setting(self, name: str) -> float:
        return getattr(self.neuron if name in Neuron.model_fields else self, name)


def path_of(setting: str) -> str:
    return f"neuron.{setting}" if setting in Neuron.model_fields else setting
