"""How a row of a table becomes a network's inputs. A saved network carries this along with its weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from bpnn.arrays import Array
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.formats.checked import Checked
from bpnn.formats.numbers import ANY_NUMBER, NumberStyle
from bpnn.formats.text import listed, plain, quoted

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
MAX_SPREADS = 5  # no input goes further from 0, so one wild value cannot swamp the rest; saved networks rely on it


class Column(Checked):
    """A number column gives one input. A text column gives one for each category: 1 for the row's own, else 0."""

    name: str
    typical: str  # the median or the commonest category, which stands in for a missing cell
    fills: bool = True  # if not, a missing cell turns no category on
    categories: tuple[str, ...] = ()
    centre: float = 0.0
    spread: float = Field(1.0, gt=0)
    style: NumberStyle = ANY_NUMBER  # how the table wrote its numbers, and so how a typed one is read

    @model_validator(mode="after")
    def _typical_is_a_value(self) -> Self:
        if math.isnan(self._typical_value):
            raise InputError(f"Column {quoted(self.name)} has no typical value.")
        return self

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name} = {category}" for category in self.categories) or (self.name,)

    @property
    def typical_cell(self) -> str:
        """As it would be typed."""
        return self.typical if self.categories else self.style.write(self._typical_value)

    @property
    def _typical_value(self) -> float:
        return self.read(self.typical) if self.categories else float(ANY_NUMBER.read_all([self.typical])[0])

    def read(self, text: str) -> float:
        """A typed cell as its number, or as its category's position. NaN means missing."""
        if text.strip() in self.categories:  # before letter case is set aside, as it may tell two apart
            return self.categories.index(text.strip())
        form, categories = plain(text), [plain(category) for category in self.categories]
        if form in categories:
            return categories.index(form)
        if form in MISSING:
            return math.nan
        if categories:
            raise InputError(f"{quoted(self.name)} must be one of {listed(self.categories, 8)}, not {quoted(text)}.")
        return self.style.read(text, quoted(self.name))

    @np.errstate(over="ignore")  # an overflow is clipped like any other wild value
    def encode(self, values: Array) -> Array:
        """A row of inputs for each value, given as `read` gives it. A position of −1 turns no category on."""
        values = np.where(np.isnan(values), self._typical_value if self.fills else -1, values)[:, None]
        if self.categories:
            return (values == np.arange(len(self.categories))).astype(np.float32)
        return np.clip((values - self.centre) / self.spread, -MAX_SPREADS, MAX_SPREADS).astype(np.float32)


class Encoding(Checked):
    columns: tuple[Column, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({column.name for column in self.columns}) < len(self.columns):
            raise InputError("Two columns have the same name.")
        return self

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for column in self.columns for name in column.input_names)

    def describe(self, x: Array) -> list[str]:
        """A row of inputs as the cells that it stands for, after any filling and clipping."""
        cells, inputs = [], iter(x.tolist())
        for column in self.columns:
            if column.categories:
                text = "".join(category for category in column.categories if next(inputs)) or "missing or unknown"
            else:
                text = f"{round(next(inputs) * column.spread + column.centre, 5) + 0.0:.5g}"
            cells.append(f"{column.name} {text}")
        return cells

    def encode_row(self, values: Mapping[str, str]) -> Array:
        """A typed row, by column name, as a batch of one. A cell that is empty or absent counts as missing."""
        return np.hstack(
            [column.encode(np.array([column.read(values.get(column.name, ""))], float)) for column in self.columns]
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class TableDataset(Dataset):
    encoding: Encoding
    labels: tuple[str, ...]  # the columns to predict
    notes: tuple[str, ...]  # what was left out or filled in, as plain sentences

    @property
    def label(self) -> str:
        return ", ".join(self.labels)
