"""For each kind of data, what the student has set up on Train and how far it got. Test trains from this too."""

from contextlib import suppress
from typing import Literal

from pydantic import Field

from bpnn.data.defaults import default_recipe
from bpnn.data.demo import Demo, standard_demo
from bpnn.data.kinds import KINDS, KindName
from bpnn.errors import InputError
from bpnn.fitting.recipe import Recipe
from bpnn.formats.checked import Checked
from bpnn.ui.framework.tab import private
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.student import student

Pace = Literal["slow", "steady", "quick", "rapid", "full"]
PACES: dict[Pace, float | None] = {
    "slow": 2,
    "steady": 60,
    "quick": 200,
    "rapid": 2000,
    "full": None,
}  # updates a second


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


def kinds_in_use() -> list[str]:
    """The one that was used last comes last."""
    return list(private("plans", Plans).state.by_kind)


def kinds_with_a_run() -> list[str]:
    return [kind for kind, one in private("plans", Plans).state.by_kind.items() if one.run]


def keep_plan(new: Plan) -> None:
    plans = private("plans", Plans)
    others = {kind: old for kind, old in plans.state.by_kind.items() if kind != new.data.kind}
    plans.change(by_kind=others | {new.data.kind: new})


def usual_recipe(choice: DataChoice) -> Recipe:
    with suppress(InputError):  # the table is missing, or refused
        return default_recipe(choice.kind, student().data(choice).dataset if choice.table else None)
    return default_recipe(choice.kind)


def demo_in_use() -> Demo:
    """That of the student's network or, without one, the one that they would train."""
    return (plan("demo").run or plan("demo")).data.demo or standard_demo()
