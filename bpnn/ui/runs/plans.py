"""For each kind of data, what the student has set up on Train and how far it got. Test trains from this too."""

from typing import Literal

from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.demo import Demo, standard_demo
from bpnn.data.kinds import KINDS, KindName
from bpnn.data.tables import TEST_SHARE
from bpnn.fitting.recipe import Recipe
from bpnn.formats.checked import Checked
from bpnn.ui.framework.tab import private
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.student import student

Pace = Literal["slow", "steady", "quick", "full"]
PACES: dict[Pace, float | None] = {"slow": 2, "steady": 60, "quick": 200, "full": None}  # updates a second


class Plan(Checked):
    data: DataChoice
    recipe: Recipe
    pace: Pace
    run: Experiment | None


class Plans(Checked):
    by_kind: dict[KindName, Plan] = Field(default_factory=dict)
    demos: tuple[Demo, ...] = ()  # as edited on the grid sizes that are not in use


def plan(kind: str) -> Plan:
    return private("plans", Plans).state.by_kind.get(kind) or Plan.checked(
        {"data": DataChoice.standard(kind), "recipe": default_recipe(kind), "pace": KINDS[kind].pace, "run": None}
    )


def kinds_with_a_run() -> list[str]:
    return [kind for kind, one in private("plans", Plans).state.by_kind.items() if one.run]


def keep_plan(new: Plan) -> None:
    plans = private("plans", Plans)
    plans.change(by_kind=plans.state.by_kind | {new.data.kind: new})


def usual_recipe(choice: DataChoice) -> Recipe:
    table = student().uploads.tables.get(choice.table.digest) if choice.table else None
    return default_recipe(choice.kind, round((1 - TEST_SHARE) * table.row_count) if table else 0)


def demo_in_use() -> Demo:
    """That of the student's network or, without one, the one that they would train."""
    return (plan("demo").run or plan("demo")).data.demo or standard_demo()
