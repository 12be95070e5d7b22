"""The table that books print: a row for each update, with its input, target, output, error and new weights."""

import csv
import io
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bpnn.backprop import forward, mean_loss
from bpnn.errors import InputError
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.learner import Learner, Position
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.notation import as_text, given, neuron_names, number, weight_places

MAX_LISTED = 12  # patterns of a batch that get a line each; a larger batch's row has its loss and weights alone
MAX_CSV_CELLS = 1_500_000
CELLS_A_PIECE = 50_000


class Column(NamedTuple):
    kind: str
    symbol: str


@dataclass(frozen=True)
class Row:
    update: int
    epoch: int
    ends_epoch: bool
    lines: list[list[float | None]]  # a batch has one for each pattern, and its new weights in the last
    changed: list[bool]  # for each column


def _lists_patterns(problem: Problem) -> bool:
    return not problem.is_batch or len(problem.patterns) <= MAX_LISTED


def lines_a_row(problem: Problem) -> int:
    return len(problem.patterns) if problem.is_batch and _lists_patterns(problem) else 1


def columns(problem: Problem, conventions: Conventions) -> list[Column]:
    found, sizes = [], problem.sizes
    if _lists_patterns(problem):
        kinds = {
            "Input": ("x", sizes[0]),
            "Target": ("t", sizes[-1]),
            "Output": ("y", sizes[-1]),
            "Error": ("e", sizes[-1]),
        }
        found += [Column(kind, f"{letter}_{{{n + 1}}}") for kind, (letter, size) in kinds.items() for n in range(size)]
    if not problem.is_perceptron or not found:
        found.append(Column("Loss", "E"))
    symbols = [f"w_{{{name}}}" for name in weight_places(sizes)]
    if problem.biases_learn:
        symbols += [conventions.offset_symbol(name) for names in neuron_names(sizes)[1:] for name in names]
    return found + [Column("New weights", symbol) for symbol in symbols]


@np.errstate(all="ignore")
def rows(problem: Problem, conventions: Conventions, start: Position, count: int) -> list[Row]:
    learner, found, kinds = Learner(problem, start), [], [column.kind for column in columns(problem, conventions)]
    learning, weight_count = kinds.count("New weights"), len(weight_places(problem.sizes))
    signs = np.where(np.arange(learning) < weight_count, 1, conventions.offset_sign)
    for _ in range(count):
        x, t = learner.x[learner.coming_rows()], learner.t[learner.coming_rows()]
        trace, before = forward(learner.network, x), learner.values[:learning].copy()
        loss = [learner.batch_factor * mean_loss(learner.network, trace, t, problem.loss)] if "Loss" in kinds else []
        learner.advance(learner.updates + 1)
        after = learner.values[:learning]
        patterns = np.hstack([x, t, trace.y[-1], t - trace.y[-1]]).tolist() if _lists_patterns(problem) else [[]]
        ending = [*loss, *(signs * after + 0.0).tolist()]
        lines = [[*line, *[None] * len(ending)] for line in patterns[:-1]] + [patterns[-1] + ending]
        changed = [False] * (len(kinds) - learning) + (after != before).tolist()
        epoch, place = divmod(learner.updates - 1, problem.updates_per_epoch)
        ends_epoch = len(problem.patterns) > 1 and place == problem.updates_per_epoch - 1
        found.append(Row(learner.updates, epoch + 1, ends_epoch, lines, changed))
    return found


def cell_text(column: Column, value: float | None, conventions: Conventions) -> str:
    if value is None:
        return ""
    is_typed = column.kind in ("Input", "Target")
    return given(value, conventions.decimals) if is_typed else number(value, conventions.decimals, trim=True)


def as_csv(trajectory: Trajectory, conventions: Conventions, updates: int) -> bytes:
    """Every row, with every digit."""
    problem = trajectory.problem
    headings = ["update", "epoch", *(as_text(column.symbol) for column in columns(problem, conventions))]
    cells_a_row = len(headings) * lines_a_row(problem)
    if updates * cells_a_row > MAX_CSV_CELLS:
        raise InputError(f"A table as wide as this can be saved with up to {MAX_CSV_CELLS // cells_a_row:,} updates.")
    step = min(1000, max(1, CELLS_A_PIECE // cells_a_row))
    pieces = [
        trajectory.elsewhere(_csv_lines, problem, conventions, trajectory.after(first), min(step, updates - first))
        for first in range(0, updates, step)
    ]
    return "".join([",".join(headings) + "\r\n", *pieces]).encode("utf-8-sig")  # Excel needs the mark to read → and θ


def _csv_lines(problem: Problem, conventions: Conventions, start: Position, count: int) -> str:
    text = io.StringIO()
    table = rows(problem, conventions, start, count)
    csv.writer(text).writerows([row.update, row.epoch, *line] for row in table for line in row.lines)
    return text.getvalue()
