"""A number typed into a cell of a problem, or a block of them pasted there."""

import re

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, AmbiguousNumberError
from bpnn.teaching.calculator.cells import blocks, cell_fields, cells, describe, shown_sign
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import MAX_NUMBER, Problem

Grid = list[list[str]]


def typed_into(problem: Problem, conventions: Conventions, name: str, text: str) -> Problem:
    """`name` is the block's top left cell. All of the block is taken, or none."""
    room, fitting, refusals = _room(problem, conventions, name), [], []
    ways = _ways_to_cut(text)
    for grid in ways:
        try:
            fitting.append(_placed(grid, room, conventions))
        except InputError as error:
            if isinstance(error, AmbiguousNumberError) and len(grid) == len(grid[0]) == 1:
                raise
            refusals.append(error)
    if not fitting:
        raise refusals[-1]
    if len(fitting) > 1 and len(fitting[0]) > 1:  # a lone 1,5 is a number, whatever else it could be
        fitting = [values for values in fitting if len(values) == len(room) * len(room[0])]
        if len(fitting) != 1:
            raise InputError(
                f"{describe(name, conventions)}: the commas could be decimal commas, or stand between cells. "
                "Paste the whole block, or put semicolons between the cells. Nothing was changed."
            )
    return problem.but(**cell_fields(problem.sizes, problem.biases is not None, cells(problem) | fitting[0], 0))


def _room(problem: Problem, conventions: Conventions, name: str) -> Grid:
    """The cells from this one on, down and to the right. Weights and biases do not spill into each other."""
    for block in blocks(problem, conventions):
        rows = [row for row in block.rows.values() if row[0].startswith("b ") == name.startswith("b ")]
        for top, row in enumerate(rows):
            if name in row:
                return [below[row.index(name) :] for below in rows[top:]]
    raise InputError(f"The network has no cell {name} any more.")


def _ways_to_cut(text: str) -> list[Grid]:
    """Tabs and semicolons always stand between cells. Commas may, or may belong to the numbers."""
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    for separator in "\t;":
        if separator in text:
            return [[line.rstrip().removesuffix(";").split(separator) for line in lines]]
    by_spaces = [re.split(r",? +", line.strip().removesuffix(",")) for line in lines]
    by_commas = [re.split(r" *, *| +", line.strip().removesuffix(",")) for line in lines]
    ways = [by_spaces] if by_commas == by_spaces else [by_spaces, by_commas]
    # No cell begins like the 000 of 1,000 or of 1 000.
    return [grid for grid in ways if not any(re.match(r"0\d", cell) for row in grid for cell in row[1:])] or [
        [[line] for line in lines]
    ]


def _placed(grid: Grid, room: Grid, conventions: Conventions) -> dict[str, float]:
    if len(room) == 1 and "→" not in room[0][0] and all(len(row) == 1 for row in grid):
        grid = [[row[0] for row in grid]]  # inputs, targets and biases are often kept as a column
    width = max(map(len, grid))
    if len(grid) > len(room) or width > len(room[0]):
        raise InputError(
            f"{describe(room[0][0], conventions)}: the pasted block is {len(grid)} × {width}, but from this cell there "
            f"is room for {len(room)} × {len(room[0])}. Nothing was changed."
        )
    style, values = ANY_NUMBER.seen_in([text.strip() for row in grid for text in row]), {}
    for names, texts in zip(room, grid, strict=False):
        for cell, text in zip(names, texts + [""] * (width - len(texts)), strict=False):
            value = style.read(text, describe(cell, conventions))
            if abs(value) > MAX_NUMBER:
                raise InputError(f"{describe(cell, conventions)} must be within ±{MAX_NUMBER:,.0f}.")
            values[cell] = shown_sign(cell, conventions) * value + 0.0
    return values
