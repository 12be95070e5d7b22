"""Saving a problem and its solution, and loading one."""

from collections.abc import Callable

from bpnn.teaching.calculator.epoch_table import as_csv
from bpnn.teaching.calculator.exports import Export, latex, printable
from bpnn.teaching.calculator.problem_file import MAX_FILE_BYTES, Shown, read_problem, write_problem
from bpnn.teaching.calculator.script import script
from bpnn.teaching.notebooks.calculator import calculator_notebook
from bpnn.ui.calculator.state import CalculatorScreen, load, trajectory, working
from bpnn.ui.framework.screen import row
from bpnn.ui.runs.student import in_a_worker


def files(screen: CalculatorScreen) -> None:
    def problem_file() -> str:
        state = screen.state
        shown = Shown(conventions=state.conventions, updates_applied=state.applied, updates_in_table=state.in_table)
        return write_problem(state.start, shown)

    def exported(write: Callable[[Export], str]) -> Callable[[], str]:
        return lambda: in_a_worker(
            write, Export.of(working(screen.state), trajectory(screen.state.start), screen.state.in_table)
        )

    def table() -> bytes:
        return as_csv(trajectory(screen.state.start), screen.state.conventions, max(1, screen.state.in_table))

    with row():
        help = "The problem as you typed it. Load it here later, or run `bpnn step` on it."
        screen.download("Problem file", problem_file, "problem.json", help)
        screen.download(
            "Printable solution", exported(printable), "solution.html", "Open it and print. It works offline."
        )
        screen.download("LaTeX", exported(latex), "solution.tex", "The whole solution as a LaTeX document.")
        screen.download(
            "Table as CSV", table, "updates.csv", "A row for each update that was applied, with every digit."
        )
        screen.download("NumPy script", exported(script), "step.py", "A short program that prints the same numbers.")
        help = "A notebook for Colab or Jupyter, in which PyTorch's autograd checks each δ of this update."
        screen.download("PyTorch notebook", exported(calculator_notebook), "autograd.ipynb", help)
    help = "A file saved with “Problem file”. Undo brings back the problem that it replaces."
    screen.uploader(
        "Load a problem file", lambda _, content: load(screen, *read_problem(content)), MAX_FILE_BYTES, help=help
    )
