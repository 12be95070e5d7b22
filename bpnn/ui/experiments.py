"""Which data, which recipe and how far: all that a link needs to rebuild a run."""

from typing import Self

from pydantic import Field, model_validator

from bpnn.data.defaults import DataKind
from bpnn.data.demo import Demo, standard_demo
from bpnn.errors import InputError
from bpnn.runs.ticket import TO_THE_END, Ticket
from bpnn.settings import Recipe, Settings, Update

DATA_NAMES: dict[DataKind, str] = {
    "demo": "Demo",
    "mnist": "MNIST",
    "xor": "XOR",
    "circles": "Circles",
    "spiral": "Spiral",
    "table": "Your table",
}


class TableFile(Settings):
    """It names an uploaded table. The rows themselves stay with the student who uploaded them."""

    name: str = Field(max_length=100)
    digest: str = Field(max_length=64)
    label: int = Field(ge=1, le=100_000)  # the label column, counted from 1


class Source(Settings):
    kind: DataKind
    demo: Demo | None = None
    table: TableFile | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.kind == "demo") != (self.demo is not None) or (self.table and self.kind != "table"):
            raise InputError("The data's details belong to another kind of data.")
        return self

    @classmethod
    def standard(cls, kind: DataKind) -> Self:
        return cls(kind=kind, demo=standard_demo() if kind == "demo" else None)


class Experiment(Settings):
    source: Source
    recipe: Recipe
    until: Update | None = None  # the update at which it was paused; None if it goes to the end

    @classmethod
    def of(cls, ticket: Ticket) -> Self:
        to_the_end = ticket.run.stop or ticket.until == TO_THE_END
        return cls.checked(
            {"source": ticket.data.key, "recipe": ticket.run.recipe, "until": None if to_the_end else ticket.until}
        )


def cannot_travel(source: Source) -> str:
    if not source.table:
        return ""
    return f"An uploaded table cannot travel in a link. Send the file {source.table.name} along with it."
