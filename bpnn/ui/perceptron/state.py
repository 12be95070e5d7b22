"""What the Perceptron page shows, and every way in which it can change."""

import threading
from typing import Literal

from cachetools import LRUCache, cached
from pydantic import Field

from bpnn.errors import InputError
from bpnn.formats.checked import Checked
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.perceptron.neurons import GATES, MAX_POINTS, XOR_SOLVED, Neuron, Point, free_place, misread
from bpnn.teaching.perceptron.rule import MAX_UPDATES, History, as_problem, history
from bpnn.ui.runs.student import in_a_worker

QUICK_UPDATES = 150  # more are made by a worker
FIRST_NEURON = Neuron(w1=-0.6, w2=1.3, b=0.2)
NAMES = {"neuron": ("w",), "layer": ("h1", "h2", "o")}  # of each network's neurons


@cached(LRUCache(300), condition=threading.Condition())
def _history(problem: Problem, updates: int, to_the_first_stop: bool = False) -> History:
    early = history(problem, min(updates, QUICK_UPDATES), to_the_first_stop)
    if early.updates == updates or (early.stop and to_the_first_stop):
        return early
    return in_a_worker(history, problem, updates, to_the_first_stop)


class PerceptronState(Checked):
    network: Literal["neuron", "layer"] = "neuron"
    points: tuple[Point, ...] = Field(GATES["AND"], min_length=1, max_length=MAX_POINTS)
    start: Neuron = FIRST_NEURON
    rate: float = Field(
        0.4, ge=0.01, le=1, title="Rate η", description="The learning rate: how far one mistake moves the weights."
    )
    updates: int = Field(0, ge=0, le=MAX_UPDATES)  # of the rule, since the start
    layer: tuple[Neuron, Neuron, Neuron] = XOR_SOLVED
    table: bool = False  # whether the points are listed

    @property
    def problem(self) -> Problem:
        return as_problem(self.points, self.start, self.rate)

    @property
    def history(self) -> History:
        return _history(self.problem, self.updates)

    @property
    def neuron(self) -> Neuron:
        """The single neuron, after the rule's updates."""
        w1, w2, b = self.history.weights[-1].tolist()
        return Neuron.model_construct(w1=w1, w2=w2, b=b)  # the limits are for what is typed; the rule may pass them

    @property
    def neurons(self) -> dict[str, Neuron]:
        """Those on screen, by name."""
        return dict(zip(NAMES[self.network], self.layer if self.network == "layer" else [self.neuron], strict=True))

    @property
    def misread(self) -> list[bool]:
        return misread(self.points, list(self.neurons.values()))

    def edited(self, **fields: object) -> PerceptronState:
        """After an edit, the rule starts again from the weights that it has reached."""
        return self.but(**{"start": dict(self.neuron), "updates": 0} | fields)

    def with_weights(self, name: str, **weights: float) -> PerceptronState:
        if name not in self.neurons:  # the student has changed network meanwhile
            return self
        changed = self.neurons | {name: self.neurons[name].but(**weights)}
        return self.but(layer=[*changed.values()]) if self.network == "layer" else self.edited(start=changed[name])

    def with_network(self, network: str) -> PerceptronState:
        """A hidden layer is there for XOR, but a student's own points stay."""
        needs_xor = network == "layer" and self.network != network and self.points in (GATES["AND"], GATES["OR"])
        return (self.with_gate("XOR") if needs_xor else self).but(network=network)

    def with_gate(self, gate: str) -> PerceptronState:
        return self.but(points=GATES[gate], start=FIRST_NEURON, updates=0)

    def with_point(self, index: int, **fields: float) -> PerceptronState:
        return self.edited(points=[point.but(**fields) if n == index else point for n, point in enumerate(self.points)])

    def with_new_point(self, target: int) -> PerceptronState:
        if len(self.points) == MAX_POINTS:
            raise InputError(f"The plane holds at most {MAX_POINTS} points. Remove one first.")
        x1, x2 = free_place(self.points)
        return self.edited(points=[*self.points, {"x1": x1, "x2": x2, "target": target}])

    def without_point(self, index: int) -> PerceptronState:
        if len(self.points) == 1:
            raise InputError("The plane needs at least one point.")
        return self.edited(points=[point for n, point in enumerate(self.points) if n != index])

    def after(self, updates: int) -> PerceptronState:
        if updates > MAX_UPDATES:
            raise InputError(f"This page makes at most {MAX_UPDATES:,} updates. The Calculator can go on.")
        return self.but(updates=max(updates, 0))

    def at_the_end(self) -> PerceptronState:
        """Where the rule first settles or repeats itself, or else at the limit."""
        return self.after(_history(self.problem, MAX_UPDATES, True).updates)
