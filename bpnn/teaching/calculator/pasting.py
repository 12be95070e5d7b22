"""A number typed into a cell of a problem, or a block of them pasted there."""

import re

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, AmbiguousNumberError
from bpnn.teaching.calculator.cells import MAX_PATTERNS, blocks, describe, pattern_cells, shown_sign, with_cells
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import MAX_NUMBER, Problem

Grid = list[list[str]]


def typed_into(problem: Problem, conventions: Conventions, name: str, text: str) -> Problem:
    """`name` is the block's top left cell. All of the block is taken, or none. Patterns are added as needed."""
    room, fitting, refusals = _room(problem, conventions, name), [], []
    ways = [_turned_to_fit(grid, problem, room) for grid in _ways_to_cut(text)]
    for grid in ways:
        try:
            fitting.append((grid, _placed(grid, room, conventions)))
        except InputError as error:
            if isinstance(error, AmbiguousNumberError) and len(grid) == len(grid[0]) == 1:
                raise
            refusals.append(error)
    if not fitting:
        raise refusals[-1]
    grid, values = fitting[0]
    if len(fitting) > 1 and len(values) > 1:  # a lone 1,5 is a number, whatever else it could be
        grid, values = max(fitting, key=lambda way: _neatness(way[0], problem, room))
        if not _neatness(grid, problem, room):
            raise InputError(
                f"{describe(name, conventions)}: the commas could be decimal commas, or stand between cells. "
                "Paste the whole block, or put semicolons between the cells. Nothing was changed."
            )
    patterns = len(problem.patterns)
    if name == "x1" and len(grid) > 1 and len(grid[0]) == len(room[0]):  # a whole table replaces the old one
        patterns = len(grid)
    elif _is_of_a_pattern(name):
        patterns = max(patterns, MAX_PATTERNS - len(room) + len(grid))
    return with_cells(problem, values, patterns)


def _is_of_a_pattern(name: str) -> bool:
    return "→" not in name and not name.startswith("b ")


def _room(problem: Problem, conventions: Conventions, name: str) -> Grid:
    """The cells from this one on, down and to the right. Weights and biases do not spill into each other."""
    grids = [[pattern_cells(problem.sizes, number) for number in range(MAX_PATTERNS)]]
    if not _is_of_a_pattern(name):
        is_bias = name.startswith("b ")
        grids = [
            [row for row in block.rows.values() if row[0].startswith("b ") == is_bias]
            for block in blocks(problem, conventions)
        ]
    for rows in grids:
        for top, row in enumerate(rows):
            if name in row:
                return [below[row.index(name) :] for below in rows[top:]]
    raise InputError(f"The network has no cell {name} any more.")


def _turned_to_fit(grid: Grid, problem: Problem, room: Grid) -> Grid:
    """Biases, and a lone pattern's inputs or targets, are often kept as a column."""
    name = room[0][0]
    if any(len(row) > 1 for row in grid) or "→" in name:
        return grid
    is_one_pattern = len(problem.patterns) == 1 and len(grid) <= sum(cell[0] == name[0] for cell in room[0])
    return [[row[0] for row in grid]] if name.startswith("b ") or is_one_pattern else grid


def _neatness(grid: Grid, problem: Problem, room: Grid) -> int:
    """How well its shape shows that this is the way to cut it; 0 for not at all."""
    width = len(grid[0])
    if not _is_of_a_pattern(room[0][0]):
        return int((len(grid), width) == (len(room), len(room[0])))
    return 2 if width == len(room[0]) else int(room[0][0] == "x1" and width == problem.sizes[0])


def _ways_to_cut(text: str) -> list[Grid]:
    """Tabs and semicolons always stand between cells. Commas may, or may belong to the numbers."""
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    if len(lines) > 1 and all(word[:1].isalpha() for word in re.split(r"[\s,;]+", lines[0].strip())):
        del lines[0]  # the headings of a table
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
