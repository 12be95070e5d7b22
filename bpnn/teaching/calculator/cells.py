"""A problem as named cells, for typing, resizing and random filling.

A cell's name is what the student sees: x1, t1, x1→h2, "b h2" for a bias, or "x1 of pattern 2". Because a name
does not depend on the network's size, resizing keeps whatever was typed.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from bpnn.errors import InputError
from bpnn.formats.text import dashed
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import MAX_LAYERS, MAX_NEURONS, neuron_names

MAX_PATTERNS = 200


@dataclass(frozen=True)
class CellBlock:
    title: str
    columns: list[str]
    rows: dict[str, list[str]]  # each row's heading, and the names of its cells


def check_size(sizes: tuple[int, ...]) -> None:
    if not 2 <= len(sizes) <= MAX_LAYERS or not all(1 <= size <= MAX_NEURONS for size in sizes):
        raise InputError(
            f"The calculator shows 2 to {MAX_LAYERS} layers, the inputs included, of 1 to {MAX_NEURONS} neurons each, "
            f"not {dashed(sizes) or 'none'}."
        )


def check_fits_the_page(problem: Problem) -> None:
    check_size(problem.sizes)
    if len(problem.patterns) > MAX_PATTERNS:
        raise InputError(f"The calculator takes {MAX_PATTERNS} patterns, not {len(problem.patterns):,}.")


def pattern_cells(sizes: tuple[int, ...], pattern: int) -> list[str]:
    """The names of its inputs and then its targets. Patterns are counted from 0."""
    suffix = f" of pattern {pattern + 1}" if pattern else ""
    return [f"{letter}{n + 1}{suffix}" for letter, size in (("x", sizes[0]), ("t", sizes[-1])) for n in range(size)]


def blocks(problem: Problem, conventions: Conventions) -> list[CellBlock]:
    names, found = neuron_names(problem.sizes), []
    for sources, neurons in pairwise(names):
        rows = {source: [f"{source}→{to}" for to in neurons] for source in sources}
        if problem.biases:
            rows[conventions.offset_letter] = [f"b {to}" for to in neurons]
        found.append(CellBlock(f"Weights from {sources[0][0]} (rows) to {neurons[0][0]} (columns)", neurons, rows))
    patterns = {str(n + 1): pattern_cells(problem.sizes, n) for n in range(len(problem.patterns))}
    if len(patterns) > 1:
        return [CellBlock("Patterns", patterns["1"], patterns), *found]
    targets = CellBlock("Targets", names[-1], {"t": patterns["1"][len(names[0]) :]})
    return [CellBlock("Inputs", names[0], {"x": names[0]}), *found, targets]


def cells(problem: Problem) -> dict[str, float]:
    names, values = neuron_names(problem.sizes), dict[str, float]()
    for number, pattern in enumerate(problem.patterns):
        values |= zip(pattern_cells(problem.sizes, number), pattern.input + pattern.target, strict=True)
    for layer, rows in enumerate(problem.weights):
        for source, row in zip(names[layer], rows, strict=True):
            values |= {f"{source}→{to}": w for to, w in zip(names[layer + 1], row, strict=True)}
    for neurons, row in zip(names[1:], problem.biases or (), strict=False):
        values |= {f"b {to}": b for to, b in zip(neurons, row, strict=True)}
    return values


def cell_fields(
    sizes: tuple[int, ...], biases: bool, known: Mapping[str, float], seed: int, patterns: int = 1
) -> dict[str, Any]:
    """The numbers of a problem of this size: the known cells, and seeded random ones for the rest."""
    check_size(sizes)
    names = neuron_names(sizes)

    def value(name: str, lowest: int = -99) -> float:
        if name in known:
            return known[name]
        return int(np.random.default_rng([seed, zlib.crc32(name.encode())]).integers(lowest, 100)) / 100

    rows = [pattern_cells(sizes, number) for number in range(patterns)]
    return {
        "patterns": [
            {
                "input": [value(name, 1) for name in row[: sizes[0]]],
                "target": [value(name, 0) for name in row[sizes[0] :]],
            }
            for row in rows
        ],
        "weights": [
            [[value(f"{source}→{to}") for to in neurons] for source in sources] for sources, neurons in pairwise(names)
        ],
        "biases": [[value(f"b {to}") for to in neurons] for neurons in names[1:]] if biases else None,
    }


def resized(problem: Problem, sizes: tuple[int, ...], known: Mapping[str, float], seed: int) -> Problem:
    """`known` may hold cells that an earlier resize took away, so that growing again brings them back."""
    *hidden, output = problem.activations
    activations = [*(hidden + ["sigmoid"] * len(sizes))[: len(sizes) - 2], output]
    fields = cell_fields(sizes, problem.biases is not None, {**known, **cells(problem)}, seed, len(problem.patterns))
    return problem.but(**fields, activations=activations)


def with_cells(problem: Problem, values: Mapping[str, float], patterns: int) -> Problem:
    """With these values in their cells, and so many patterns. Any other cells that are new hold 0."""
    zeros = {
        name: 0.0 for number in range(len(problem.patterns), patterns) for name in pattern_cells(problem.sizes, number)
    }
    known = {**zeros, **cells(problem), **values}
    return problem.but(**cell_fields(problem.sizes, problem.biases is not None, known, 0, patterns))


def describe(name: str, conventions: Conventions) -> str:
    if name.startswith("b "):
        return (
            f"Weight x0→{name[2:]}"
            if conventions.offset == "input"
            else f"{conventions.offset.capitalize()} of {name[2:]}"
        )
    return f"{'Weight' if '→' in name else 'Input' if name[0] == 'x' else 'Target'} {name}"


def shown_sign(name: str, conventions: Conventions) -> int:
    """A bias is typed and shown as its negative when the book uses thresholds."""
    return conventions.offset_sign if name.startswith("b ") else 1


def shown_blocks(problem: Problem, conventions: Conventions) -> list[tuple[CellBlock, dict[str, str]]]:
    """Each block with its cells as text, to ten significant digits."""
    texts = {name: f"{shown_sign(name, conventions) * value + 0.0:.10g}" for name, value in cells(problem).items()}
    return [(block, texts) for block in blocks(problem, conventions)]
