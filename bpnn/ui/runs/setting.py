"""An exercise that the Calculator sends to Practice."""

from dataclasses import dataclass

from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.own import AS_TYPED, OwnProblem
from bpnn.teaching.practice.state import PracticeState
from bpnn.ui.framework.navigation import go_to
from bpnn.ui.framework.tab import held


@dataclass
class NewExercise:
    waiting: PracticeState | None = None


def open_on_practice(own: OwnProblem) -> None:
    held(NewExercise).waiting = PracticeState.of(Assignment(level="own", own=own), AS_TYPED)
    go_to("practice")
