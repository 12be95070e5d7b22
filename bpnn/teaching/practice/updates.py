"""Every step of a problem's first updates, in the order in which they are worked.

A step's name is its plain one, such as "u h1", with " of pattern 2" in a batch and " of update 3" if there are several.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from bpnn.teaching.calculator.cells import cells, pattern_cells, shown_sign
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.learner import Learner
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.updating import Updating
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.practice.learning import Weight, gathered
from bpnn.teaching.practice.questions import Question, Questions, Rule, Values, with_names

NOTHING = "nothing"  # the change before the first


def givens(problem: Problem, conventions: Conventions) -> dict[str, float]:
    return {NOTHING: 0.0} | {name: shown_sign(name, conventions) * value for name, value in cells(problem).items()}


def plain_name(step: Question) -> str:
    return step.name.partition(" of ")[0]


def steps_of(problem: Problem, conventions: Conventions, updates: int, loss_after: bool = False) -> Iterator[Question]:
    """A rule knows the numbers of one pass by their plain names, so each step is told which ones those are."""
    learner, standing = Learner(problem), dict[str, str]()
    for update in range(updates):
        patterns = range(len(problem.patterns) if problem.is_batch else 1)
        passes = [Questions(Working(solve(problem, learner.position(), n), conventions)) for n in patterns]
        weights, suffix = Weight.all(passes[0]), f" of update {update + 1}" if updates > 1 else ""
        carried = [name for one in weights for name in (one.slope, f"Δ {one.cell}")]
        standing = standing or {f"previous {name}": NOTHING for name in carried}
        title, gathering = f"Update {update + 1}" if updates > 1 else "", dict[str, str]()
        for questions in passes:
            pattern, steps = questions.solution.pattern, _one_pattern(questions)
            of_pattern = f" of pattern {pattern + 1}" if problem.is_batch else ""
            found = {step.name: step.name + of_pattern + suffix for step in steps}
            gathering |= {name + of_pattern: full for name, full in found.items()}
            inputs = dict(zip(pattern_cells(problem.sizes, 0), pattern_cells(problem.sizes, pattern), strict=True))
            names, part = standing | inputs | found, _part(title, f"pattern {pattern + 1}", problem)
            yield from (_placed(step, names, update, pattern, part) for step in steps)

        steps = _learning(passes[0], weights)
        names = names | gathering | {step.name: step.name + suffix for step in steps}
        part = _part(title, "all patterns", problem) if problem.is_batch else part
        yield from (_placed(step, names, update, 0, part) for step in steps)

        standing = {one.cell: f"new {one.cell}{suffix}" for one in weights}
        standing |= {f"previous {name}": name + suffix for name in carried}
        if loss_after:
            steps = _loss_after(passes[0].working)
            names = names | standing | {step.name: f"{step.name} after{suffix}" for step in steps}
            yield from (step.renamed(names, update=update, part=part) for step in steps)
        learner.advance(update + 1)


def _part(update: str, pattern: str, problem: Problem) -> str:
    return ", ".join(filter(None, [update, pattern if len(problem.patterns) > 1 else ""])).capitalize()


def _placed(step: Question, names: dict[str, str], update: int, pattern: int, part: str) -> Question:
    placed = step.renamed(names, update=update, pattern=pattern, part=part)
    if not update or not step.name.startswith(("u ", "new ")):
        return placed

    def from_the_start(v: Values) -> Any:
        return with_names(step.rule, {name: full for name, full in names.items() if not full.startswith("new ")})(v)

    slip: dict[str, Rule] = {"first-weights": from_the_start}
    return replace(placed, slips=slip | placed.slips if step.name.startswith("u ") else placed.slips | slip)


def _one_pattern(questions: Questions) -> list[Question]:
    back = [] if questions.problem.is_perceptron else [questions.loss(), *questions.deltas()]
    return [*questions.forward(), *questions.errors(), *back, *(one.gradient() for one in Weight.all(questions))]


def _learning(questions: Questions, weights: list[Weight]) -> list[Question]:
    problem, steps = questions.problem, []
    if problem.is_batch:
        if not problem.is_perceptron:
            line = partial(Updating(questions.working).loss_total_line, after=False)
            steps.append(gathered("total E", questions.solution.whole.loss, line, "E", "E", problem))
        steps += [one.total() for one in weights]
    for one in weights:
        steps += [one.change(), one.new()] if problem.momentum else [one.new()]
    return steps


def _loss_after(working: Working) -> list[Question]:
    old = working.solution
    new = replace(old, network=old.network_after, trace=old.trace_after, loss=old.loss_after)
    again = Questions(Working(new, working.conventions))
    return [*again.forward(), replace(again.loss(), symbol="E_{new}", lines=lambda: [working.loss_line(after=True)])]
