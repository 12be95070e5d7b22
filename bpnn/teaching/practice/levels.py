"""Seeded practice problems in rising levels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, Literal

from markupsafe import Markup

from bpnn.errors import InputError
from bpnn.teaching.calculator.cells import cells
from bpnn.teaching.calculator.problem import Problem, network_fields
from bpnn.teaching.notation import given, number
from bpnn.teaching.practice import dealing, momentum, perceptron
from bpnn.teaching.practice.exercise import Exercise
from bpnn.teaching.practice.learning import Weight
from bpnn.teaching.practice.marking import TOLERANCE
from bpnn.teaching.practice.questions import CONVENTIONS, Question, Questions, working_after
from bpnn.teaching.practice.statement import diagram

SLIP_GAP = 3 * TOLERANCE

LevelName = Literal["sigmoid", "neuron", "forward", "output-delta", "hidden-delta", "update", "perceptron", "momentum"]


@dataclass(frozen=True)
class Level:
    title: str
    task: str
    sizes: tuple[int, ...]
    steps: Callable[[Questions], list[Question]]  # each has a box, except the gradients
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
        lambda q: [*q.forward(), *q.deltas(), *(step for w in Weight.all(q) for step in w.after_its_gradient(w.new()))],
    ),
    "perceptron": Level(
        "Perceptron",
        "Train for one epoch. Update the weights after each row.",
        (2, 1),
        lambda q: perceptron.steps(q.problem),
        deal=dealing.epoch,
        activation="step",
        rule="perceptron",
        patterns=dealing.EPOCH_ROWS,
    ),
    "momentum": Level(
        "Momentum",
        "These are the weights after update 1. Make update 2, on the same pattern.",
        (2, 1),
        momentum.steps,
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


@lru_cache(maxsize=300)  # every click draws it again, and a class may have a problem each
def level_exercise(name: LevelName, problem: Problem) -> Exercise:
    check_belongs(name, problem)
    level = LEVELS[name]
    questions = Questions(working_after(problem, level.applied))
    known, steps = level.given(questions), level.steps(questions)
    asked = [step for step in steps if not step.name.startswith("gradient")]
    kinds = {question.name.split()[0] for question in asked}
    first_update = momentum.first_update(questions) if problem.momentum else None
    standing = problem.but(**network_fields(questions.solution.network)) if level.applied else problem
    values = cells(standing) | {one.name: one.value for one in known + steps}
    return Exercise(
        level.title,
        level.task,
        problem,
        Markup if problem.sizes == (1, 1) else partial(diagram, standing, CONVENTIONS),
        [f"{one.symbol} = {number(one.value, 4, trim=True)}" for one in known] + _facts(problem, kinds),
        _conventions(problem, kinds),
        asked,
        {step.name: step.rule for step in steps},
        values | (first_update.values if first_update else {}),
        partial(_calculator_view, level),
        first_update=first_update,
        table=perceptron.table(problem, asked) if problem.is_perceptron else None,
    )


def _conventions(problem: Problem, asked: set[str]) -> list[str]:
    if problem.is_perceptron:
        step = "y = 1 if u ≥ 0, else 0" if problem.at_zero else "y = 1 if u > 0, else 0"
        return ["u = Σ w·x + b", step, "e = t − y", "new w = w + η·e·x", "new b = b + η·e"]
    rules = ["f(u) = 1/(1 + e^{−u})"]
    if "u" in asked:
        rules.append("u = Σ w·x + b")
    if asked & {"E", "δ"}:
        rules.append("E = ½Σ(t − y)²")
    if "δ" in asked:
        rules.append("δ = ∂E/∂u")
    if problem.momentum:
        rules += ["Δw = −η·∂E/∂w + m·(previous Δw)", "new w = w + Δw, and so for b"]
    elif "new" in asked:
        rules.append("new w = w − η·∂E/∂w, and so for b")
    return [*rules, "4 decimals"]


def _facts(problem: Problem, asked: set[str]) -> list[str]:
    facts = []
    if asked & {"E", "δ"}:
        facts += [f"t_{{{n}}} = {given(target, 4)}" for n, target in enumerate(problem.patterns[0].target, 1)]
    if "new" in asked or ("δ" in asked and len(problem.sizes) > 2):
        facts.append(f"η = {given(problem.rate, 4)}")
    if problem.momentum:
        facts.append(f"m = {given(problem.momentum, 4)}")
    if problem.is_perceptron:
        facts.append(f"At u = 0, y = {problem.at_zero}")
    return facts


def _calculator_view(level: Level, question: Question) -> dict[str, Any]:
    if level.patterns > 1:
        return {"view": "repeat", "applied": question.update, "in_table": level.patterns}
    focus = "x1→o1" if level.sizes == (1, 1) else ""  # the sigmoid's slope is a link of the chain rule
    return {"view": "solution", "applied": level.applied, "in_table": level.applied, "focus": focus}


def _has_distinct_slips(exercise: Exercise) -> bool:
    """Which problems a seed gives hangs on this test, so it never changes.

    It can leave "not-updated" out: at a rate of 0.4 or more, a new weight that is SLIP_GAP from "no-rate" is
    twice the TOLERANCE from the old one. Exact questions are left out too: where e = 0, most slips change nothing.
    """
    for question in (question for question in exercise.questions if not question.is_exact):
        slips = [slip(exercise.values) for name, slip in question.slips.items() if name != "not-updated"]
        if any(abs(one - other) <= SLIP_GAP for one, other in combinations([question.value, *slips], 2)):
            return False
    return True


def deal_level(level: LevelName, seed: object) -> Exercise:
    """One in which no slip can hide in the rounding of a right answer."""
    dice = dealing.Dice(f"{level} {seed}")
    while True:
        exercise = level_exercise(level, Problem.checked(LEVELS[level].deal(dice, LEVELS[level].sizes)))
        if _has_distinct_slips(exercise):
            return exercise


def generate(level: LevelName, seed: object) -> Problem:
    return deal_level(level, seed).problem
