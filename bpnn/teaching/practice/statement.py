"""How a problem is put to a student: its diagram, its tables of numbers and its rules."""

from markupsafe import Markup

from bpnn.activations import ACTIVATIONS, THRESHOLDS
from bpnn.teaching.calculator.cells import CellBlock, blocks, cells, pattern_cells, shown_sign
from bpnn.teaching.calculator.conventions import LOSS_NAMES, RULE_NAMES, Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.scene import MAX_TAGS
from bpnn.teaching.diagram import Lit, labelled_diagram
from bpnn.teaching.notation import as_typed, given, weight_places

MAX_LABEL = 7  # characters, so that "b = " and the number fit into a neuron
_SUMS = {"bias": "u = Σ w·x + b", "threshold": "u = Σ w·x − θ", "input": "u = Σ w·x + w₀·x₀, with x₀ = −1"}
_UPDATES = {
    "online": "one pattern an update, in order",
    "batch-sum": "an update adds up all the patterns",
    "batch-mean": "an update averages all the patterns",
}


def _texts(problem: Problem, conventions: Conventions) -> dict[str, str]:
    return {name: given(shown_sign(name, conventions) * value, 4) for name, value in cells(problem).items()}


def _fits_the_diagram(problem: Problem, texts: dict[str, str]) -> bool:
    """Whether every number can be read there, and it is plain which line each weight belongs to."""
    sizes = problem.sizes
    is_small = len(weight_places(sizes)) <= MAX_TAGS and len(sizes) <= 3 and max(sizes) <= 3
    crossings = max(len(rows) * len(rows[0]) for rows in problem.weights)
    return is_small and crossings <= 4 and max(map(len, texts.values())) <= MAX_LABEL


def diagram(problem: Problem, conventions: Conventions) -> Markup:
    texts = _texts(problem, conventions)
    if not _fits_the_diagram(problem, texts):
        texts = {}
    elif len(problem.patterns) > 1:  # each has inputs of its own
        texts = {name: text for name, text in texts.items() if name not in pattern_cells(problem.sizes, 0)}
    biases = {name[2:]: f"{conventions.offset_letter} = {text}" for name, text in texts.items() if name[:2] == "b "}
    headings = ["input", *problem.activations]
    return labelled_diagram(problem.network().weights, headings, texts, biases, Lit(), is_given=True)


def tables(problem: Problem, conventions: Conventions) -> list[tuple[CellBlock, dict[str, str]]]:
    """The numbers that the diagram lacks."""
    texts, found = _texts(problem, conventions), blocks(problem, conventions)
    if _fits_the_diagram(problem, texts):
        found = [block for block in found if block.title in ("Patterns", "Targets")]
    return [(block, texts) for block in found]


def _activation(name: str, at_zero: int) -> str:
    if name in THRESHOLDS:
        return f"{name}: y = 1 if u > 0, {as_typed(THRESHOLDS[name])} if u < 0, {as_typed(at_zero)} if u = 0"
    return f"{name}: y = {ACTIVATIONS[name].formula}" + (", with slope 0 at u = 0" if name == "relu" else "")


def _loss(problem: Problem) -> str:
    if problem.loss == "cross-entropy":
        return "−Σ t·ln y" if problem.activations[-1] == "softmax" else "−Σ(t·ln y + (1 − t)·ln(1 − y))"
    return LOSS_NAMES[problem.loss].replace("/n", f"/{problem.sizes[-1]}")


def rules(problem: Problem, conventions: Conventions, asked: set[str]) -> list[str]:
    """All that a student needs to know for these kinds of value."""
    found = [_SUMS[conventions.offset] if problem.biases else "u = Σ w·x, with no bias"]
    found += [_activation(name, problem.at_zero) for name in dict.fromkeys(problem.activations)]
    if "e" in asked:
        found.append("e = t − y")
    if asked - {"u", "y", "e"} and not problem.is_perceptron:
        found.append(f"E = {_loss(problem)}")
    if "δ" in asked:
        found.append("δ = ∂E/∂u" if conventions.delta == "plus" else "δ = −∂E/∂u")
    if "new" in asked:
        found.append(RULE_NAMES[problem.rule] + (" + m·(previous Δw), at first 0" if problem.momentum else ""))
        letter, signal = conventions.offset_letter, as_typed(conventions.offset_sign)
        if problem.biases:
            found.append(
                f"{letter} learns like a weight on x = {signal}" if problem.update_biases else f"{letter} stays fixed"
            )
    if len(problem.patterns) > 1:
        found.append(_UPDATES[problem.update])
    return [*found, "4 decimals"]
