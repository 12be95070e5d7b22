"""A problem as a NumPy script. It shares no code with the engine, so a student can use either to check the other."""

import re
from pprint import pformat

from bpnn.activations import ACTIVATIONS, THRESHOLDS
from bpnn.teaching.calculator.exports import Export
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.markup import environment
from bpnn.teaching.notation import LARGE, as_python, smallest_plain

_TEMPLATES = environment()

_NUMPY_NAMES = {"max": "np.maximum", "step": "np.sign"}  # step is only ever taken of a y ≥ 0


def _numpy_activation(name: str, at_zero: int) -> tuple[str, ...]:
    """f(u), and f′ from y."""
    if name in THRESHOLDS:
        return f"np.select([u > 0, u < 0], [1.0, {THRESHOLDS[name]}], {float(at_zero)})", ""
    if name == "softmax":
        return "np.exp(u - np.logaddexp.reduce(u))", ""
    return tuple(
        re.sub(r"\w+(?=\()", lambda call: _NUMPY_NAMES.get(call[0], f"np.{call[0]}"), as_python(formula))
        for formula in (ACTIVATIONS[name].formula, ACTIVATIONS[name].slope_formula)
    )


def _numpy_loss(problem: Problem) -> tuple[str, str]:
    """E and the output δ."""
    output = problem.activations[-1]
    loss, slope = {
        "half-squared": ("np.sum((t - y) ** 2) / 2", "total(y[-1], -t)"),
        "squared": ("np.sum((t - y) ** 2)", "2 * total(y[-1], -t)"),
        "mean-squared": ("np.mean((t - y) ** 2)", "2 / len(t) * total(y[-1], -t)"),
        "cross-entropy": ("np.sum(np.logaddexp(0, u) - t * u)", "y[-1] - t")
        if output == "sigmoid"
        else ("np.sum(t * (np.logaddexp.reduce(u) - u))", "y[-1] * t.sum() - t"),
    }[problem.loss]
    if problem.is_perceptron:
        return loss, "y[-1] - t" if problem.rule == "perceptron" else "-t * (y[-1] != t)"
    if problem.loss == "cross-entropy":
        return loss, slope
    if output == "softmax":
        return loss, f"({slope}) @ (np.diag(y[-1]) - np.outer(y[-1], y[-1]))"
    return loss, f"{slope} * slopes[-1](y[-1])"


def script(export: Export) -> str:
    problem, conventions = export.working.problem, export.working.conventions
    (loss, delta), fields = _numpy_loss(problem), problem.model_dump(mode="json")
    fields["patterns"] = [(pattern["input"], pattern["target"]) for pattern in fields["patterns"]]
    return _TEMPLATES.get_template("step.py.txt").render(
        problem=problem,
        conventions=conventions,
        solution=export.working.solution,
        table_updates=export.table_updates,
        literal=lambda name: pformat(fields[name], width=110, compact=True),
        functions=[_numpy_activation(name, problem.at_zero) for name in problem.activations],
        plain_range=(smallest_plain(conventions.decimals), LARGE),
        loss=loss,
        delta=delta,
    )
