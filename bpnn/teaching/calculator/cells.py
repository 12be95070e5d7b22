"""A problem as named cells, for typing, resizing and random filling.

A cell's name is what the student sees: x1, t1, x1→h2, or "b h2" for a bias. Because a name does not depend on the
network's size, resizing keeps whatever was typed.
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


def blocks(problem: Problem, conventions: Conventions) -> list[CellBlock]:
    names = neuron_names(problem.sizes)
    found = [CellBlock("Inputs", names[0], {"x": names[0]})]
    for sources, neurons in pairwise(names):
        rows = {source: [f"{source}→{to}" for to in neurons] for source in sources}
        if problem.biases:
            rows[conventions.offset_letter] = [f"b {to}" for to in neurons]
        found.append(CellBlock(f"Weights from {sources[0][0]} (rows) to {neurons[0][0]} (columns)", neurons, rows))
    return [*found, CellBlock("Targets", names[-1], {"t": [f"t{n + 1}" for n in range(len(names[-1]))]})]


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
        "patterns": [
            {
                "input": [value(name, 1) for name in names[0]],
                "target": [value(f"t{n + 1}", 0) for n in range(sizes[-1])],
            }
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
    fields = cell_fields(sizes, problem.biases is not None, {**known, **cells(problem)}, seed)
    return problem.but(**fields, activations=activations)


def describe(name: str, conventions: Conventions) -> str:
    if name.startswith("b "):
        return f"{conventions.offset.capitalize()} of {name[2:]}"
    return f"{'Weight' if '→' in name else 'Input' if name[0] == 'x' else 'Target'} {name}"


def shown_sign(name: str, conventions: Conventions) -> int:
    """A bias is typed and shown as its negative when the book uses thresholds."""
    return conventions.offset_sign if name.startswith("b ") else 1


def shown_blocks(problem: Problem, conventions: Conventions) -> list[tuple[CellBlock, dict[str, str]]]:
    """Each block with its cells as text, to ten significant digits."""
    texts = {name: f"{shown_sign(name, conventions) * value + 0.0:.10g}" for name, value in cells(problem).items()}
    return [(block, texts) for block in blocks(problem, conventions)]
