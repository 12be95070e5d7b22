"""A solution to take away: a page to print, LaTeX, and a NumPy script."""

import re
from pprint import pformat

from bpnn.activations import ACTIVATIONS
from bpnn.formats.text import dashed
from bpnn.teaching.calculator.cells import shown_blocks
from bpnn.teaching.calculator.conventions import stated
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.scene import scene
from bpnn.teaching.calculator.steps import PHASE_NAMES, all_steps
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.markup import environment, lesson_style
from bpnn.teaching.notation import LARGE, as_latex, as_python, smallest_plain

_TEMPLATES = environment()


def printable(working: Working) -> str:
    steps = all_steps(working)
    return _TEMPLATES.get_template("solution.html").render(
        title=f"One training step of a {dashed(working.problem.sizes)} network",
        style=lesson_style(),
        conventions=stated(working.problem, working.conventions),
        blocks=shown_blocks(working.problem, working.conventions),
        diagram=scene(working, None, steps[:-1]),
        steps=steps,
        phase_names=PHASE_NAMES,
    )


def latex(working: Working) -> str:
    parts = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,graphicx}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\setcounter{MaxMatrixCols}{12}\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}",
        r"\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}",
        r"\begin{document}\raggedright",
        r"\section*{One training step}",
        "; ".join(map(_latex_text, stated(working.problem, working.conventions))) + ".",
    ]
    phase = ""
    for step in all_steps(working):
        if step.phase != phase:
            phase = step.phase
            parts += [rf"\subsection*{{{_latex_text(PHASE_NAMES[step.phase])}}}", _latex_text(step.sentence)]
        parts += [rf"\subsubsection*{{{_latex_text(step.title)}}}", *map(_latex_line, step.lines())]
    return "\n".join([*parts, r"\end{document}", ""])


def _latex_text(text: str) -> str:
    return " ".join(word if word.isascii() else f"${as_latex(word)}$" for word in text.split())


def _latex_line(line: Line) -> str:
    """Inline mathematics, because TeX breaks that over lines by itself. Matrices cannot break, so they shrink."""
    sides = [line.expression.formula, line.expression.numbers, line.terms, line.result]
    rows = [f"{line.name} = {sides[0]}", *(f"= {side}" for side in sides[1:] if side)]
    return "\\\\\n".join(rf"\fit{{${as_latex(row)}$}}" if "⟦" in row else f"${as_latex(row)}$" for row in rows) + "\n"


_NUMPY_NAMES = {"max": "np.maximum", "step": "np.sign"}  # step is only ever taken of a y ≥ 0


def _numpy_activation(name: str) -> tuple[str, ...]:
    """f(u), and f′ from y."""
    if name == "softmax":
        return "np.exp(u - np.logaddexp.reduce(u))", ""
    return tuple(
        re.sub(r"\w+(?=\()", lambda call: _NUMPY_NAMES.get(call[0], f"np.{call[0]}"), as_python(formula))
        for formula in (ACTIVATIONS[name].formula, ACTIVATIONS[name].slope_formula)
    )


def _numpy_loss(problem: Problem) -> tuple[str, str]:
    """E and the output δ."""
    output = problem.activations[-1]
    if problem.loss == "cross-entropy":
        if output == "sigmoid":
            return "np.sum(np.logaddexp(0, u) - t * u)", "y[-1] - t"
        return "np.sum(t * (np.logaddexp.reduce(u) - u))", "y[-1] * t.sum() - t"
    loss, slope = (
        ("np.sum((t - y) ** 2)", "2 * (y[-1] - t)")
        if problem.loss == "squared"
        else ("np.sum((t - y) ** 2) / 2", "(y[-1] - t)")
    )
    if output == "softmax":
        return loss, f"{slope} @ (np.diag(y[-1]) - np.outer(y[-1], y[-1]))"
    return loss, f"{slope} * slopes[-1](y[-1])"


def script(working: Working) -> str:
    """It shares no code with the engine, so a student can use either to check the other."""
    problem, (loss, delta) = working.problem, _numpy_loss(working.problem)
    fields = problem.model_dump(mode="json") | problem.patterns[0].model_dump(mode="json")
    return _TEMPLATES.get_template("step.py.txt").render(
        problem=problem,
        conventions=working.conventions,
        literal=lambda name: pformat(fields[name], width=110, compact=True),
        functions=[_numpy_activation(name) for name in problem.activations],
        plain_range=(smallest_plain(working.conventions.decimals), LARGE),
        loss=loss,
        delta=delta,
    )
