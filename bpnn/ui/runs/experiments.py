"""Which data, which recipe and how far: all that a link needs to rebuild a run."""

from functools import cache
from typing import Any, Self

from pydantic import model_validator

from bpnn.data.curves import Curve, drawn_curve, first_curve_dots
from bpnn.data.demo import Demo, standard_demo
from bpnn.data.dots import Dots
from bpnn.data.drawings import Drawings
from bpnn.data.kinds import KINDS, KindName
from bpnn.data.plane import first_points, own_points
from bpnn.errors import InputError
from bpnn.fitting.dataset import Dataset
from bpnn.fitting.recipe import Recipe, Update
from bpnn.formats.checked import Checked
from bpnn.pool.job import TO_THE_END, Job
from bpnn.ui.runs.tables import TableFile

DATA_NAMES = {name: kind.title for name, kind in KINDS.items()}


class DataChoice(Checked):
    kind: KindName
    demo: Demo | None = None
    curve: Curve | None = None
    dots: Dots | None = None  # on the plane, or for a drawn curve
    drawings: Drawings | None = None
    table: TableFile | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        details = {name for name, detail in self if detail and name != "kind"}
        if details != set(_first_details(self.kind)) and (self.kind, details) != ("table", {"table"}):
            raise InputError("The data's details belong to another kind of data.")
        return self

    @classmethod
    def standard(cls, kind: str) -> Self:
        return cls(kind=kind, **_first_details(kind))

    @property
    def takes_points(self) -> bool:
        return self.kind == "points" or bool(self.curve and self.curve.shape == "drawn")

    def from_the_start(self) -> Self:
        """With the points as they are now."""
        return self.but(dots=self.dots.from_the_start()) if self.dots else self

    def made_by_hand(self) -> Dataset | None:
        """The data set, if all of it is in this choice."""
        if self.dots and self.takes_points:
            return (drawn_curve if self.curve else own_points)(self.dots)
        made = self.demo or self.curve or self.drawings
        return made.dataset() if made else None


@cache
def _first_details(kind: str) -> dict[str, Any]:
    details: dict[str, dict[str, Any]] = {
        "demo": {"demo": standard_demo()},
        "curve": {"curve": Curve(), "dots": first_curve_dots()},
        "points": {"dots": first_points()},
        "drawings": {"drawings": Drawings()},
    }
    return details.get(kind, {})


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
