"""A solution to take away: a page to print, LaTeX, and a NumPy script."""

from pprint import pformat

from bpnn.teaching.cells import shown_tables
from bpnn.teaching.markup import environment, lesson_style
from bpnn.teaching.notation import as_latex, stated
from bpnn.teaching.problem import Problem
from bpnn.teaching.scene import scene
from bpnn.teaching.steps import PHASE_NAMES, all_steps
from bpnn.teaching.working import Line, Working

_TEMPLATES = environment()


def printable(working: Working) -> str:
    steps = all_steps(working)
    return _TEMPLATES.get_template("solution.html").render(
        title=f"One training step of a {'-'.join(map(str, working.problem.sizes))} network",
        style=lesson_style(),
        conventions=stated(working.problem, working.conventions),
        tables=shown_tables(working.problem, working.conventions),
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


_NUMPY = {  # f(u) and f′ from y
    "sigmoid": ("1 / (1 + np.exp(-u))", "y * (1 - y)"),
    "bipolar": ("np.tanh(u / 2)", "(1 - y**2) / 2"),
    "tanh": ("np.tanh(u)", "1 - y**2"),
    "relu": ("np.maximum(u, 0)", "1.0 * (y > 0)"),
    "linear": ("u", "np.ones_like(y)"),
    "softmax": ("np.exp(u - np.logaddexp.reduce(u))", ""),
}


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
    return _TEMPLATES.get_template("step.py.txt").render(
        problem=problem,
        conventions=working.conventions,
        literal=lambda name: pformat(problem.model_dump(mode="json")[name], width=110, compact=True),
        functions=[_NUMPY[name] for name in problem.activations],
        loss=loss,
        delta=delta,
    )
