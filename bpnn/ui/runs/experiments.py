"""Which data, which recipe and how far: all that a link needs to rebuild a run."""

from typing import Self

from pydantic import model_validator

from bpnn.data.demo import Demo, standard_demo
from bpnn.data.kinds import KINDS, KindName
from bpnn.errors import InputError
from bpnn.fitting.recipe import Recipe, Update
from bpnn.formats.checked import Checked
from bpnn.pool.job import TO_THE_END, Job
from bpnn.ui.runs.tables import TableFile

DATA_NAMES = {name: kind.title for name, kind in KINDS.items()}


class DataChoice(Checked):
    kind: KindName
    demo: Demo | None = None
    table: TableFile | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.kind == "demo") != (self.demo is not None) or (self.table and self.kind != "table"):
            raise InputError("The data's details belong to another kind of data.")
        return self

    @classmethod
    def standard(cls, kind: str) -> Self:
        return cls(kind=kind, demo=standard_demo() if kind == "demo" else None)


class Experiment(Checked):
    data: DataChoice
    recipe: Recipe
    until: Update | None = None  # the update at which it was paused; None if it goes to the end

    @classmethod
    def of(cls, job: Job) -> Self:
        to_the_end = job.run.stop or job.until == TO_THE_END
        return cls.checked({"data": job.data.key, "recipe": job.run.recipe, "until": None if to_the_end else job.until})


def cannot_travel(choice: DataChoice) -> str:
    if not choice.table:
        return ""
    return f"An uploaded table cannot travel in a link. Send the file {choice.table.name} along with it."
