"""Level 8: a sigmoid neuron's second update, with what the first one had."""

from dataclasses import dataclass, replace

from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.notation import number
from bpnn.teaching.practice.learning import Weight
from bpnn.teaching.practice.questions import Question, Questions


@dataclass(frozen=True)
class FirstUpdate:
    symbols: list[str]  # of the weights and the bias
    rows: dict[str, dict[str, float]]  # under each heading, the figures by the names that the rules know them by

    @property
    def values(self) -> dict[str, float]:
        return {name: value for row in self.rows.values() for name, value in row.items()}

    @property
    def texts(self) -> dict[str, list[str]]:
        return {heading: [number(value, 4) for value in row.values()] for heading, row in self.rows.items()}


def first_update(second: Questions) -> FirstUpdate:
    weights, gradients = Weight.all(second), solve(second.problem).gradients.parameters
    return FirstUpdate(
        [one.symbol for one in weights],
        {
            "Gradient ∂E/∂w": {f"previous {one.slope}": one.of(gradients) for one in weights},
            "Change Δw": {f"previous Δ {one.cell}": one.of(second.solution.previous_changes) for one in weights},
        },
    )


def steps(second: Questions) -> list[Question]:
    delta = second.delta(0, 0)
    delta = replace(delta, slips=delta.slips | {"first-gradient": lambda v: v["previous gradient b o1"]})
    learning = [step for one in Weight.all(second) for step in (*one.after_its_gradient(one.change()), one.new())]
    return [*second.forward(), delta, *learning]
