"""A problem as named cells, for typing, pasting, resizing and random filling.

A cell's name is what the student sees: x1, t1, x1→h2, or "b h2" for a bias. Because a name does not depend on the
network's size, resizing keeps whatever was typed.
"""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from bpnn.errors import InputError
from bpnn.numerals import parse_number
from bpnn.teaching.notation import MAX_LAYERS, MAX_NEURONS, Conventions, neuron_names
from bpnn.teaching.problem import MAX_NUMBER, Problem


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: dict[str, list[str]]  # each row's heading, and the names of its cells


def check_size(sizes: tuple[int, ...]) -> None:
    if not 2 <= len(sizes) <= MAX_LAYERS or not all(1 <= size <= MAX_NEURONS for size in sizes):
        raise InputError(
            f"The calculator shows 2 to {MAX_LAYERS} layers, the inputs included, of 1 to {MAX_NEURONS} neurons each, "
            f"not {'-'.join(map(str, sizes)) or 'none'}."
        )


def tables(problem: Problem, conventions: Conventions) -> list[Table]:
    names = neuron_names(problem.sizes)
    found = [Table("Inputs", names[0], {"x": names[0]})]
    for sources, neurons in pairwise(names):
        rows = {source: [f"{source}→{to}" for to in neurons] for source in sources}
        if problem.biases:
            rows[conventions.offset_letter] = [f"b {to}" for to in neurons]
        found.append(Table(f"Weights from {sources[0][0]} (rows) to {neurons[0][0]} (columns)", neurons, rows))
    return [*found, Table("Targets", names[-1], {"t": [f"t{n + 1}" for n in range(len(names[-1]))]})]


def cells(problem: Problem) -> dict[str, float]:
    names = neuron_names(problem.sizes)
    values = dict(zip(names[0], problem.input, strict=True)) | {f"t{n + 1}": t for n, t in enumerate(problem.target)}
    for layer, rows in enumerate(problem.weights):
        for source, row in zip(names[layer], rows, strict=True):
            values |= {f"{source}→{to}": w for to, w in zip(names[layer + 1], row, strict=True)}
    for neurons, row in zip(names[1:], problem.biases or (), strict=False):
        values |= {f"b {to}": b for to, b in zip(neurons, row, strict=True)}
    return values


def cell_fields(sizes: tuple[int, ...], biases: bool, known: Mapping[str, float], seed: int) -> dict[str, Any]:
    """The numbers of a problem of this size: the known cells, and seeded random ones for the rest."""
    check_size(sizes)
    names = neuron_names(sizes)

    def value(name: str, lowest: int = -99) -> float:
        if name in known:
            return known[name]
        return int(np.random.default_rng([seed, zlib.crc32(name.encode())]).integers(lowest, 100)) / 100

    return {
        "input": [value(name, 1) for name in names[0]],
        "target": [value(f"t{n + 1}", 0) for n in range(sizes[-1])],
        "weights": [
            [[value(f"{source}→{to}") for to in neurons] for source in sources] for sources, neurons in pairwise(names)
        ],
        "biases": [[value(f"b {to}") for to in neurons] for neurons in names[1:]] if biases else None,
    }


def resized(problem: Problem, sizes: tuple[int, ...], known: Mapping[str, float], seed: int) -> Problem:
    """`known` may hold cells that an earlier resize took away, so that growing again brings them back."""
    *hidden, output = problem.activations
    activations = [*(hidden + ["sigmoid"] * len(sizes))[: len(sizes) - 2], output]
    fields = cell_fields(sizes, problem.biases is not None, {**known, **cells(problem)}, seed)
    return problem.but(**fields, activations=activations)


def describe(name: str, conventions: Conventions) -> str:
    if name.startswith("b "):
        return f"{conventions.offset.capitalize()} of {name[2:]}"
    return f"{'Weight' if '→' in name else 'Input' if name[0] == 'x' else 'Target'} {name}"


def shown_sign(name: str, conventions: Conventions) -> int:
    """A bias is typed and shown as its negative when the book uses thresholds."""
    return conventions.offset_sign if name.startswith("b ") else 1


def typed_into(problem: Problem, conventions: Conventions, name: str, text: str) -> Problem:
    """Type a number into a cell, or paste a block whose top left corner is that cell. All of it is taken, or none."""
    grid = next(
        (list(t.rows.values()) for t in tables(problem, conventions) if any(name in r for r in t.rows.values())), None
    )
    if grid is None:
        raise InputError(f"The network has no cell {name} any more.")
    top = next(n for n, row in enumerate(grid) if name in row)
    room = [row[grid[top].index(name) :] for row in grid[top:]]
    block = [_split(line) for line in text.splitlines() if line.strip()] or [[""]]
    if len(grid) == 1 and all(len(row) == 1 for row in block):  # inputs and targets are often kept as a column
        block = [[row[0] for row in block]]
    width = max(map(len, block))
    if len(block) > len(room) or width > len(room[0]):
        raise InputError(
            f"{describe(name, conventions)}: the pasted block is {len(block)} × {width}, but from this cell there is "
            f"room for {len(room)} × {len(room[0])}. Nothing was changed."
        )
    values = cells(problem)
    for names, texts in zip(room, block, strict=False):
        for cell, typed in zip(names, texts + [""] * (width - len(texts)), strict=False):
            value = parse_number(typed, describe(cell, conventions))
            if abs(value) > MAX_NUMBER:
                raise InputError(f"{describe(cell, conventions)} must be within ±{MAX_NUMBER:,.0f}.")
            values[cell] = shown_sign(cell, conventions) * value + 0.0
    return problem.but(**cell_fields(problem.sizes, problem.biases is not None, values, 0))


def _split(line: str) -> list[str]:
    """A spreadsheet separates cells by tabs. Typed rows use semicolons, spaces, or commas that cannot be decimal."""
    for separator in "\t;":
        if separator in line:
            return line.rstrip().removesuffix(";").split(separator)
    commas_separate = "." in line or (line.count(",") > 1 and " " not in line.strip())
    return re.split(r"\s*,\s*|\s+" if commas_separate else r",?\s+", line.strip())


def shown_tables(problem: Problem, conventions: Conventions) -> list[tuple[Table, dict[str, str]]]:
    """Each table with its cells as text, to ten significant digits."""
    texts = {name: f"{shown_sign(name, conventions) * value + 0.0:.10g}" for name, value in cells(problem).items()}
    return [(table, texts) for table in tables(problem, conventions)]
