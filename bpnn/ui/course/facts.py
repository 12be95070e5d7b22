"""The numbers that each page offers to a lesson. Lesson files store their names, so those never change."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from bpnn.backprop import forward
from bpnn.bundled import bundled_model
from bpnn.data.augment import perturb
from bpnn.data.demo import as_row
from bpnn.data.drawings import as_inputs
from bpnn.errors import InputError
from bpnn.fitting.history import SPLIT_NAMES
from bpnn.formats.checked import Checked
from bpnn.inference import Answer, ask
from bpnn.teaching.calculator.cells import cells
from bpnn.teaching.calculator.steps import all_steps
from bpnn.teaching.descent.copies import losses, slopes
from bpnn.teaching.notation import neuron_names, weight_places
from bpnn.teaching.paper import on_paper
from bpnn.teaching.perceptron.neurons import inputs
from bpnn.teaching.perceptron.rule import as_problem
from bpnn.teaching.sigmoid import curve
from bpnn.ui.calculator.state import CalculatorState, working
from bpnn.ui.calculator.stepper import position
from bpnn.ui.descent.state import DescentState
from bpnn.ui.framework.tab import held
from bpnn.ui.home import HomeState, answer_to
from bpnn.ui.labs import LabRuns, LabState
from bpnn.ui.perceptron.state import PerceptronState
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.live import is_running, latest_point
from bpnn.ui.runs.plans import demo_in_use
from bpnn.ui.runs.student import student
from bpnn.ui.sigmoid.state import SigmoidState
from bpnn.ui.test.state import TestState
from bpnn.ui.train.state import TrainState, is_outdated

Numbers = dict[str, Any]
_OF_ANSWERS = ("answered", "answer", "top output", "sure")
_OF_SCORES = [
    f"{split} {figure}" for split in SPLIT_NAMES.values() for figure in ("loss", "accuracy", "R2", "examples")
]
_OF_RUNS = ("epochs", "updates", "finished", "reached tolerance", "diverged", "weights", *_OF_SCORES)


def _of_answer(answer: Answer) -> Numbers:
    return dict(zip(_OF_ANSWERS, (True, answer.ranking[0], answer.outputs.max(), not answer.unsure), strict=True))


def _home(state: HomeState) -> Numbers:
    return _of_answer(answer_to(state.pixels))


def _perceptron(state: PerceptronState) -> Numbers:
    numbers: Numbers = {"right": state.misread.count(False), "points": len(state.points), "rate": state.rate}
    if state.network == "layer":
        return numbers | {f"{part} {name}": value for name, neuron in state.neurons.items() for part, value in neuron}
    neuron, past = state.neuron, state.history
    numbers |= dict(neuron) | {"updates": state.updates, "epochs": state.updates // len(state.points)}
    numbers |= {"settled": past.stop == "settled", "repeats": past.stop == "cycle"}
    trace = forward(as_problem(state.points, neuron, state.rate).network(), on_paper(inputs(state.points)))
    for n, (u, y) in enumerate(zip(trace.u[0].ravel().tolist(), trace.y[0].ravel().tolist(), strict=True), 1):
        numbers |= {f"u {n}": u, f"y {n}": y, f"u {n} without bias": u - neuron.b}
        numbers |= {f"{part} {n}": value for part, value in state.points[n - 1]}
    return numbers


def _sigmoid(state: SigmoidState) -> Numbers:
    y, slope = curve(np.array(state.point), state.beta)
    numbers = {"u": state.point, "y": y, "slope": slope, "beta": state.beta, "1 - y": 1 - y, "y squared": y * y}
    numbers["slope at y"] = curve(y, state.beta)[1]
    return numbers | (dict(state.neuron) if state.mover == "neuron" else {})


def _descent(state: DescentState) -> Numbers:
    problem, path = state.landscape.problem, state.path(state.followed)
    loss, w, slope = losses(problem, path), path[state.step, 0], slopes(problem, path[[state.step]])[0, 0]
    return {
        **{"rate": state.rate, "momentum": state.momentum, "step": state.step},
        **{"w": w, "first w": path[0, 0], "last w": path[-1, 0], "slope": slope},
        **{"loss": loss[state.step], "first loss": loss[0], "last loss": loss[-1]},
        **{"loss growth": loss[-1] / loss[0], "critical rate": state.landscape.critical_rate or math.nan},
        **{"next w": w - state.rate * slope, "next w uphill": w + state.rate * slope, "next w without rate": w - slope},
    }


def _calculator(state: CalculatorState) -> Numbers:
    shown = working(state)
    solution, steps, names = shown.solution, all_steps(shown), neuron_names(state.start.sizes)
    numbers = cells(state.start) | {"rate": state.start.rate, "E": solution.loss, "E after": solution.loss_after}
    numbers |= {
        "neurons": sum(state.start.sizes),
        "updates": state.applied,
        "step": position(state, steps) + 1,
        "weights": len(weight_places(state.start.sizes)),
    }
    numbers |= {f"neurons in layer {n}" if n else "inputs": size for n, size in enumerate(state.start.sizes)}
    for layer, neurons in enumerate(names[1:]):
        u, y, delta = (part[layer][0] for part in (solution.trace.u, solution.trace.y, solution.gradients.deltas))
        for to, name in enumerate(neurons):
            numbers |= {f"u {name}": u[to], f"y {name}": y[to], f"δ {name}": state.conventions.delta_sign * delta[to]}
    for name, t, y in zip(names[-1], solution.targets[0], solution.trace.y[-1][0], strict=True):
        numbers |= {f"error {name}": t - y, f"y - t {name}": y - t}
    for name, (layer, *place) in weight_places(state.start.sizes).items():
        numbers[name] = solution.network.weights[layer][*place]
        numbers[f"gradient {name}"] = solution.gradients.weights[layer][*place]
        numbers[f"new {name}"] = solution.network_after.weights[layer][*place]
    neurons_and_weights = [*(name for layer in names for name in layer), *weight_places(state.start.sizes)]
    numbers |= {f"open {name}": state.focus == name for name in neurons_and_weights}
    return numbers | {
        f"reached {phase}": numbers["step"] > at for at, phase in reversed([(n, s.phase) for n, s in enumerate(steps)])
    }


def _train(state: TrainState) -> Numbers:
    recipe = state.recipe
    settings = {"rate": recipe.rate, "tolerance": recipe.tolerance, "epoch limit": recipe.epochs, "batch": recipe.batch}
    return (
        dict.fromkeys(_OF_RUNS, math.nan)
        | settings
        | {"hidden neurons": sum(recipe.hidden), "kept runs": len(state.kept)}
        | {"example limit": recipe.train_size or math.nan}
    )


def _train_live(state: TrainState) -> Numbers:
    """While the settings differ from the run's, it tells nothing about them."""
    job = student().runs.get(state.data.kind)
    if job is None or job.running or is_outdated(state):
        return {}
    run = job.run
    numbers: Numbers = {"epochs": run.epoch, "updates": run.updates, "finished": run.stop in ("tolerance", "epochs")}
    numbers |= {"reached tolerance": run.stop == "tolerance", "diverged": run.stop == "diverged"}
    for split, score in latest_point(run, job).scores.items():
        figures = {"loss": score.loss, "accuracy": score.accuracy, "R2": score.r2, "examples": score.rows}
        numbers |= {f"{SPLIT_NAMES[split]} {name}": value for name, value in figures.items() if value is not None}
    return numbers | {"weights": sum(w.size for w in run.network.weights)}


def _test(state: TestState) -> Numbers:
    return dict.fromkeys((*_OF_ANSWERS, "new pixels", "right"), math.nan) | {
        "shift": abs(state.disturbance.shift_x) + abs(state.disturbance.shift_y)
    }


def _test_live(state: TestState) -> Numbers:
    model, x, truth, numbers = student().model(state.task), None, None, Numbers()
    if state.task == "demo" and "1" in state.grid:
        x, known = (
            as_row(state.grid),
            [as_row(image) for image in demo_in_use().images if len(image) == len(state.grid)],
        )
        numbers["new pixels"] = min((np.abs(x - other).sum() for other in known), default=math.nan)
    elif state.task == "drawings" and state.drawing:
        x = as_inputs(state.drawing)
    elif state.task == "mnist":
        model, x = model or bundled_model(), state.picture.pixels(state.centring) if state.picture else None
        if state.digit_from == "example":
            example = student().data(DataChoice.standard("mnist")).dataset.test[state.example - 1 : state.example]
            x, truth = example.inputs(), example.labels[0]
        x = None if x is None else perturb(x, **dict(state.disturbance))
    is_training = state.task in student().runs and student().runs[state.task].running
    if model and not is_training and x is not None and x.size == model.network.sizes[0]:
        with suppress(InputError):  # the page says why
            numbers |= _of_answer(ask(model, x))
            numbers["right"] = math.nan if truth is None else numbers["answer"] == truth
    return numbers


def _labs_live(state: LabState) -> Numbers:
    jobs = list(held(LabRuns).jobs.values())
    return {"finished": state.started and bool(jobs) and not is_running(jobs)}


class PageFacts(NamedTuple):
    model: type[Checked]
    of_state: Callable[[Any], Numbers]
    live: Callable[[Any], Numbers] = lambda _: {}  # those that need the student's own runs


PAGE_FACTS = {
    "home": PageFacts(HomeState, _home),
    "perceptron": PageFacts(PerceptronState, _perceptron),
    "sigmoid": PageFacts(SigmoidState, _sigmoid),
    "descent": PageFacts(DescentState, _descent),
    "calculator": PageFacts(CalculatorState, _calculator),
    "train": PageFacts(TrainState, _train, _train_live),
    "test": PageFacts(TestState, _test, _test_live),
    "labs": PageFacts(LabState, lambda _: {"finished": math.nan}, _labs_live),
}


@np.errstate(all="ignore")
def facts_of(page: str, state: Checked, live: bool = False) -> dict[str, float]:
    numbers = PAGE_FACTS[page].of_state(state) | (PAGE_FACTS[page].live(state) if live else {})
    return {name: float(value) for name, value in numbers.items()}
