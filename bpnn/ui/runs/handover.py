"""A problem that another page sends to the Calculator."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bpnn.arrays import Array
from bpnn.data.demo import as_row
from bpnn.errors import InputError
from bpnn.fitting.dataset import Split
from bpnn.inference import ask
from bpnn.teaching.calculator.cells import check_fits_the_page
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.ui.framework.navigation import go_to
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.plans import demo_in_use
from bpnn.ui.runs.student import student


@dataclass
class Handover:
    waiting: tuple[Problem, Conventions] | None = None
    view: dict[str, Any] = field(default_factory=dict)  # fields of the Calculator's state
    demo_example: tuple[Array, int] | None = None  # the last input that the demo was tested on, and its class


def open_in_calculator(problem: Problem, conventions: Conventions, **view: Any) -> None:
    check_fits_the_page(problem)
    held(Handover).waiting, held(Handover).view = (problem, conventions), view
    go_to("calculator")


def tested_demo_problem() -> Problem:
    """The student's demo network, on the picture that they last tested."""
    model = student().model("demo")
    if model is None:
        raise InputError("You have no demo network yet. Train the demo on the Train page, then come back.")
    inputs, (x, label) = model.network.sizes[0], held(Handover).demo_example or (np.empty(0), 0)
    if len(x) != inputs:
        x = as_row(demo_in_use().images[0]) if demo_in_use().size ** 2 == inputs else np.zeros(inputs)
        label = ask(model, x).ranking[0]
    target = Split(x[None], np.array([label])).targets(len(model.classes), model.recipe.output)[0]
    example = {"patterns": [{"input": x.tolist(), "target": target.tolist()}], "rate": model.recipe.rate}
    return Problem.checked(
        network_fields(model.network) | example | {"loss": model.recipe.loss, "activations": model.network.activations}
    )
