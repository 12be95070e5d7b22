"""Seeded practice problems in rising levels, and their marking."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal

from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.formats.numbers import SMALL_NUMBER
from bpnn.teaching.calculator.cells import cells
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.diagram import Lit, labelled_diagram
from bpnn.teaching.notation import given, number
from bpnn.teaching.practice.marking import TOLERANCE, Mark, mark_answer
from bpnn.teaching.practice.questions import Question, Questions

SLIP_GAP = 3 * TOLERANCE
CONVENTIONS = Conventions(delta="plus", offset="bias", written="sums", decimals=4)

LevelName = Literal["sigmoid", "neuron", "forward", "output-delta", "hidden-delta", "update"]


@dataclass(frozen=True)
class Level:
    title: str
    task: str
    sizes: tuple[int, ...]
    asked: Callable[[Questions], list[Question]]
    given: Callable[[Questions], list[Question]] = lambda _: []


LEVELS: dict[LevelName, Level] = {
    "sigmoid": Level(
        "Sigmoid",
        "Find the neuron's output and the sigmoid's slope.",
        (1, 1),
        lambda q: [q.output(0, 0), q.slope()],
        lambda q: [q.sum(0, 0)],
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
}


def check_belongs(level: LevelName, problem: Problem) -> None:
    """Solves nothing, so that a validator can afford it."""
    is_plain = (
        problem.biases and problem.update_biases and {*problem.activations, problem.loss} == {"sigmoid", "half-squared"}
    )
    if problem.sizes != LEVELS[level].sizes or not is_plain:
        raise InputError("The problem does not belong to this level.")


class Exercise:
    def __init__(self, level: LevelName, problem: Problem) -> None:
        check_belongs(level, problem)
        self.level, self.problem = LEVELS[level], problem
        questions = Questions(Working(solve(problem), CONVENTIONS))
        self.given, self.questions = self.level.given(questions), self.level.asked(questions)
        self.values = cells(problem) | {question.name: question.value for question in self.given + self.questions}

    def _asks(self, *kinds: str) -> bool:
        return any(question.name.split()[0] in kinds for question in self.questions)

    @property
    def conventions(self) -> list[str]:
        rules = ["f(u) = 1/(1 + e^{−u})"]
        if self._asks("u"):
            rules.append("u = Σ w·x + b")
        if self._asks("E", "δ"):
            rules.append("E = ½Σ(t − y)²")
        if self._asks("δ"):
            rules.append("δ = ∂E/∂u")
        if self._asks("new"):
            rules.append("new w = w − η·∂E/∂w, and so for b")
        return [*rules, "4 decimals"]

    @property
    def facts(self) -> list[str]:
        """What is given, apart from the numbers in the diagram."""
        facts = [f"{question.symbol} = {number(question.value, 4, trim=True)}" for question in self.given]
        if self._asks("E", "δ"):
            facts += [f"t_{{{n}}} = {given(target, 4)}" for n, target in enumerate(self.problem.patterns[0].target, 1)]
        if self._asks("δ") and len(self.problem.sizes) > 2:
            facts.append(f"η = {given(self.problem.rate, 4)}")
        return facts

    def diagram(self) -> Markup:
        texts = {name: given(value, 4) for name, value in cells(self.problem).items()}
        biases = {name[2:]: f"b = {text}" for name, text in texts.items() if name.startswith("b ")}
        return labelled_diagram(
            self.problem.network().weights, ["input", *self.problem.activations], texts, biases, Lit()
        )

    def has_distinct_slips(self) -> bool:
        """Which problems a seed gives hangs on this test, so it never changes.

        It can leave "not-updated" out: at a rate of 0.4 or more, a new weight that is SLIP_GAP from "no-rate" is
        twice the TOLERANCE from the old one.
        """
        for question in self.questions:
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
    """A problem with short numbers, on which every known slip gives an answer of its own."""
    dice = random.Random(f"{level} {seed}")  # Python promises that random() repeats in every version

    def pick(options: list[float]) -> float:
        return options[int(dice.random() * len(options))]

    tenths, sizes = [n / 10 for n in range(-9, 10) if n], LEVELS[level].sizes
    while True:
        pattern = {
            "input": [pick([0.4, 0.5, 0.6, 0.8, 1, 1.5, 2, -0.5, -1]) for _ in range(sizes[0])],
            "target": [pick([0, 1]) for _ in range(sizes[-1])],
        }
        fields = {
            "patterns": [pattern],
            "weights": [[[pick(tenths) for _ in range(to)] for _ in range(sources)] for sources, to in pairwise(sizes)],
            "biases": [[pick(tenths) for _ in range(to)] for to in sizes[1:]],
            "rate": pick([0.4, 0.6, 0.7]),
        }
        if level == "sigmoid":
            pattern |= {"input": [pick([n / 100 for n in range(-300, 301)])]}
            fields |= {"weights": [[[1]]], "biases": [[0]]}
        problem = Problem.checked({**fields, "activations": ["sigmoid"] * (len(sizes) - 1), "loss": "half-squared"})
        if Exercise(level, problem).has_distinct_slips():
            return problem
