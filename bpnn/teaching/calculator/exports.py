"""A solution to take away: a page to print, and LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, Self

from markupsafe import Markup

from bpnn.formats.text import dashed
from bpnn.teaching.calculator.cells import shown_blocks
from bpnn.teaching.calculator.conventions import stated
from bpnn.teaching.calculator.epoch_table import Column, Row, cell_text, columns, lines_a_row, rows
from bpnn.teaching.calculator.scene import scene
from bpnn.teaching.calculator.steps import all_steps, phase_names
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.markup import environment, lesson_style
from bpnn.teaching.notation import as_latex

_TEMPLATES = environment()


MAX_PRINTED_LINES, MAX_PRINTED_CELLS = 300, 10_000  # of the epoch table; beyond them its middle is left out
COLUMNS_A_PAGE = 10


@dataclass(frozen=True)
class Export:
    """An update in full, and the epoch table from the first update to number `table_updates`."""

    working: Working
    table_updates: int = 0
    rows: Sequence[Row] = ()  # those of the table that are printed

    @classmethod
    def of(cls, working: Working, trajectory: Trajectory, table_updates: int) -> Self:
        problem, conventions = working.problem, working.conventions
        most = max(
            4, min(MAX_PRINTED_LINES, MAX_PRINTED_CELLS // len(columns(problem, conventions))) // lines_a_row(problem)
        )
        parts = (
            {0: table_updates} if table_updates <= most else {0: most - most // 4, table_updates - most // 4: most // 4}
        )
        printed = [
            row for first, count in parts.items() for row in rows(problem, conventions, trajectory.after(first), count)
        ]
        return cls(working, table_updates, printed)

    @property
    def stated(self) -> list[str]:
        return stated(self.working.problem, self.working.conventions, self.working.solution.update - 1)

    @property
    def heading(self) -> str:
        solution = self.working.solution
        pattern = f", pattern {solution.pattern + 1}" if len(solution.problem.patterns) > 1 else ""
        return f"Update {solution.update:,}{pattern}, number by number"

    @property
    def columns(self) -> list[Column]:
        return columns(self.working.problem, self.working.conventions)

    @property
    def column_groups(self) -> list[range]:
        every = range(len(self.columns))
        return [every[first : first + COLUMNS_A_PAGE] for first in every[::COLUMNS_A_PAGE]]


def whole_solution(working: Working) -> Markup:
    show: Any = _TEMPLATES.get_template("working.html").module
    return show.whole_solution(all_steps(working), phase_names(working.problem))


def printable(export: Export) -> str:
    working, steps = export.working, all_steps(export.working)
    return _TEMPLATES.get_template("solution.html").render(
        title=f"Training a {dashed(working.problem.sizes)} network",
        heading=export.heading,
        style=lesson_style(),
        conventions=export.stated,
        blocks=shown_blocks(working.problem, working.conventions),
        rows=export.rows,
        columns=export.columns,
        column_groups=export.column_groups,
        text=partial(cell_text, conventions=working.conventions),
        diagram=scene(working, None, steps[:-1]),
        steps=steps,
        phase_names=phase_names(working.problem),
    )


def latex(export: Export) -> str:
    working = export.working
    parts = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,graphicx,longtable}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\setcounter{MaxMatrixCols}{12}\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}",
        r"\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}",
        r"\begin{document}\raggedright",
        "; ".join(map(_latex_text, export.stated)) + ".",
    ]
    if export.rows:
        parts += [r"\section*{Every update}", *(_latex_table(export, shown) for shown in export.column_groups)]
    parts.append(rf"\section*{{{export.heading}}}")
    phase = ""
    for step in all_steps(working):
        if step.phase != phase:
            phase = step.phase
            parts += [
                rf"\subsection*{{{_latex_text(phase_names(working.problem)[step.phase])}}}",
                _latex_text(step.sentence),
            ]
        parts += [rf"\subsubsection*{{{_latex_text(step.title)}}}", *map(_latex_line, step.lines())]
    return "\n".join([*parts, r"\end{document}", ""])


def _latex_table(export: Export, shown: range) -> str:
    heads, conventions = export.columns, export.working.conventions
    lines = [" & ".join(["Update", "Epoch", *(f"${as_latex(heads[n].symbol)}$" for n in shown)]) + r"\\\hline\endhead"]
    for before, row in pairwise([export.rows[0], *export.rows]):
        if row.update > before.update + 1:
            lines.append(r"$\vdots$\\")
        for place, line in enumerate(row.lines):
            cells = [f"${{{as_latex(cell_text(heads[n], line[n], conventions))}}}$" for n in shown]
            lines.append(" & ".join([" & " if place else f"{row.update} & {row.epoch}", *cells]) + r"\\")
        if row.ends_epoch:
            lines.append(r"\hline")
    begin = rf"{{\footnotesize\setlength{{\tabcolsep}}{{3pt}}\begin{{longtable}}{{rr|{'r' * len(shown)}}}"
    return "\n".join([begin, *lines, r"\end{longtable}}"])


def _latex_text(text: str) -> str:
    return " ".join(word if word.isascii() else f"${as_latex(word)}$" for word in text.split())


def _latex_line(line: Line) -> str:
    """Inline mathematics, because TeX breaks that over lines by itself. Matrices cannot break, so they shrink."""
    sides = [line.expression.formula, line.expression.numbers, line.terms, line.result]
    rows = [f"{line.name} = {sides[0]}", *(f"= {side}" for side in sides[1:] if side)]
    return "\\\\\n".join(rf"\fit{{${as_latex(row)}$}}" if "⟦" in row else f"${as_latex(row)}$" for row in rows) + "\n"
