"""Seeded practice problems in rising levels, and their marking."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.teaching.calculator.cells import cells
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.teaching.diagram import Lit, labelled_diagram
from bpnn.teaching.notation import given, number
from bpnn.teaching.practice import dealing, momentum, perceptron
from bpnn.teaching.practice.marking import TOLERANCE, Mark, mark_answer
from bpnn.teaching.practice.questions import Question, Questions, working_after

SLIP_GAP = 3 * TOLERANCE

LevelName = Literal["sigmoid", "neuron", "forward", "output-delta", "hidden-delta", "update", "perceptron", "momentum"]


@dataclass(frozen=True)
class Level:
    title: str
    task: str
    sizes: tuple[int, ...]
    asked: Callable[[Questions], list[Question]]
    given: Callable[[Questions], list[Question]] = lambda _: []
    deal: Callable[[dealing.Dice, tuple[int, ...]], dealing.Fields] = dealing.network
    activation: str = "sigmoid"
    rule: str = "gradient"
    patterns: int = 1
    applied: int = 0  # the updates that are done already


LEVELS: dict[LevelName, Level] = {
    "sigmoid": Level(
        "Sigmoid",
        "Find the neuron's output and the sigmoid's slope.",
        (1, 1),
        lambda q: [q.output(0, 0), q.slope()],
        lambda q: [q.sum(0, 0)],
        deal=dealing.bare_sigmoid,
    ),
    "neuron": Level("One neuron", "Find the neuron's sum and its output.", (3, 1), Questions.forward),
    "forward": Level(
        "Forward pass", "Work through the network to the loss.", (2, 2, 1), lambda q: [*q.forward(), q.loss()]
    ),
    "output-delta": Level("Output δ", "Find the output, and then its δ.", (2, 1), lambda q: q.forward() + q.deltas()),
    "hidden-delta": Level(
        "Hidden δ", "The forward pass is done. Find every δ.", (2, 2, 2), Questions.deltas, Questions.forward
    ),
    "update": Level(
        "Whole update",
        "Go forward, go back, and update every weight and bias.",
        (2, 2, 1),
        lambda q: q.forward() + q.deltas() + q.updates(),
    ),
    "perceptron": Level(
        "Perceptron",
        "Train for one epoch. Update the weights after each row.",
        (2, 1),
        lambda q: perceptron.questions(q.working.problem),
        deal=dealing.epoch,
        activation="step",
        rule="perceptron",
        patterns=dealing.EPOCH_ROWS,
    ),
    "momentum": Level(
        "Momentum",
        "These are the weights after update 1. Make update 2, on the same pattern.",
        (2, 1),
        momentum.questions,
        deal=dealing.with_momentum,
        applied=1,
    ),
}


def check_belongs(level: LevelName, problem: Problem) -> None:
    """Solves nothing, so that a validator can afford it."""
    wanted = LEVELS[level]
    is_plain = problem.biases_learn and problem.loss == "half-squared" and not problem.is_batch and problem.at_zero >= 0
    found = problem.sizes, set(problem.activations), problem.rule, len(problem.patterns), bool(problem.momentum)
    if not is_plain or found != (wanted.sizes, {wanted.activation}, wanted.rule, wanted.patterns, bool(wanted.applied)):
        raise InputError("The problem does not belong to this level.")


class Exercise:
    def __init__(self, level: LevelName, problem: Problem) -> None:
        check_belongs(level, problem)
        self.level, self.problem = LEVELS[level], problem
        questions = Questions(working_after(problem, self.level.applied))
        self.given, self.questions = self.level.given(questions), self.level.asked(questions)
        self.table = perceptron.table(problem, self.questions) if problem.is_perceptron else None
        self.first_update = momentum.first_update(questions.working) if problem.momentum else None
        self._standing = problem.but(**network_fields(questions.solution.network)) if self.level.applied else problem
        self.values = cells(self._standing) | {one.name: one.value for one in self.given + self.questions}
        if self.first_update:
            self.values |= self.first_update.values

    def _asks(self, *kinds: str) -> bool:
        return any(question.name.split()[0] in kinds for question in self.questions)

    @property
    def conventions(self) -> list[str]:
        if self.problem.is_perceptron:
            step = "y = 1 if u ≥ 0, else 0" if self.problem.at_zero else "y = 1 if u > 0, else 0"
            return ["u = Σ w·x + b", step, "e = t − y", "new w = w + η·e·x", "new b = b + η·e"]
        rules = ["f(u) = 1/(1 + e^{−u})"]
        if self._asks("u"):
            rules.append("u = Σ w·x + b")
        if self._asks("E", "δ"):
            rules.append("E = ½Σ(t − y)²")
        if self._asks("δ"):
            rules.append("δ = ∂E/∂u")
        if self.problem.momentum:
            rules += ["Δw = −η·∂E/∂w + m·(previous Δw)", "new w = w + Δw, and so for b"]
        elif self._asks("new"):
            rules.append("new w = w − η·∂E/∂w, and so for b")
        return [*rules, "4 decimals"]

    @property
    def facts(self) -> list[str]:
        """What is given, apart from the numbers in the diagram."""
        facts = [f"{question.symbol} = {number(question.value, 4, trim=True)}" for question in self.given]
        if self._asks("E", "δ"):
            facts += [f"t_{{{n}}} = {given(target, 4)}" for n, target in enumerate(self.problem.patterns[0].target, 1)]
        if self._asks("new") or (self._asks("δ") and len(self.problem.sizes) > 2):
            facts.append(f"η = {given(self.problem.rate, 4)}")
        if self.problem.momentum:
            facts.append(f"m = {given(self.problem.momentum, 4)}")
        if self.problem.is_perceptron:
            facts.append(f"At u = 0, y = {self.problem.at_zero}")
        return facts

    def diagram(self) -> Markup:
        hidden = ("x1", "x2") if self.table else ()  # each row has inputs of its own
        texts = {name: given(value, 4) for name, value in cells(self._standing).items() if name not in hidden}
        biases = {name[2:]: f"b = {text}" for name, text in texts.items() if name.startswith("b ")}
        return labelled_diagram(
            self._standing.network().weights, ["input", *self.problem.activations], texts, biases, Lit()
        )

    def calculator_view(self, question: Question) -> dict[str, Any]:
        """The fields of the Calculator's state that open the update which this question is about."""
        if self.table:
            return {"view": "repeat", "applied": question.row, "in_table": len(self.table.rows)}
        focus = "x1→o1" if self._asks("slope") else ""  # the sigmoid's slope is a link of the chain rule
        return {"view": "solution", "applied": self.level.applied, "in_table": self.level.applied, "focus": focus}

    def has_distinct_slips(self) -> bool:
        """Which problems a seed gives hangs on this test, so it never changes.

        It can leave "not-updated" out: at a rate of 0.4 or more, a new weight that is SLIP_GAP from "no-rate" is
        twice the TOLERANCE from the old one. Exact questions are left out too: where e = 0, most slips change nothing.
        """
        for question in (question for question in self.questions if not question.is_exact):
            slips = [slip(self.values) for name, slip in question.slips.items() if name != "not-updated"]
            if any(abs(one - other) <= SLIP_GAP for one, other in combinations([question.value, *slips], 2)):
                return False
        return True

    def mark(self, answers: Mapping[str, str]) -> dict[str, Mark]:
        """A mark for each answer that is not blank. Later steps are judged on the student's own earlier numbers too."""
        theirs = dict(self.values)
        marks: dict[str, Mark] = {}
        for question in self.questions:
            if not answers.get(question.name, "").strip():
                theirs[question.name] = question.rule(theirs)
                continue
            try:
                typed = SMALL_NUMBER.read_exactly(answers[question.name], "This box")
                if abs(typed) > 1000:
                    raise InputError("That is far too large for this problem.")
            except InputError as error:
                marks[question.name] = Mark("unreadable", str(error))
                continue
            marks[question.name] = mark_answer(question, typed, self.values, theirs, marks.values())
            theirs[question.name] = float(typed)
        return marks


def generate(level: LevelName, seed: object) -> Problem:
    """A problem on which no slip can hide in the rounding of a right answer."""
    dice = dealing.Dice(f"{level} {seed}")
    while True:
        problem = Problem.checked(LEVELS[level].deal(dice, LEVELS[level].sizes))
        if Exercise(level, problem).has_distinct_slips():
            return problem
