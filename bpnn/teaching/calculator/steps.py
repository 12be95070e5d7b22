"""A solution as a sequence of steps, each with its working, a plain sentence and its place in the diagram."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from bpnn.teaching.calculator.matrices import MatrixWorking
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.updating import Learnable, Updating, into_layer, into_neuron, one_weight
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.notation import Expression, given, weight_places

Phase = Literal["forward", "loss", "output-deltas", "hidden-deltas", "gradients", "totals", "updates", "after"]
PHASE_NAMES: dict[Phase, str] = {
    "forward": "Forward",
    "loss": "Loss",
    "output-deltas": "Output δ",
    "hidden-deltas": "Hidden δ",
    "gradients": "Gradients",
    "totals": "Whole batch",
    "updates": "Updates",
    "after": "New loss",
}
_SENTENCES: dict[Phase, str] = {
    "forward": "Multiply each incoming signal by its weight, add everything up to get u, and pass u through the "
    "activation to get the output y.",
    "loss": "The error is the target minus the output. The loss gathers all the misses into one number, which "
    "training tries to make small.",
    "output-deltas": "δ says how the loss responds to a neuron's sum u. At an output, it comes straight from how far "
    "the output missed its target.",
    "hidden-deltas": "A hidden neuron has no target. It collects the δ of each neuron that it feeds, times the weight "
    "on the way, and multiplies that by its own slope.",
    "gradients": "A weight's gradient comes from the signal at its start times the δ at its end: a weight that "
    "carried more signal takes more of the blame.",
    "totals": "Every pattern goes through the same old weights. Their results are gathered, and only then does "
    "anything change.",
    "updates": "Move each weight a little against its gradient. The learning rate η says how far.",
    "after": "Run the forward pass again with the new weights.",
}
_PERCEPTRON_SENTENCES: dict[Phase, str] = {
    "loss": "The error is the target minus the output. Where it is 0, there is nothing to learn.",
    "updates": "Where the answer was wrong, each weight moves by the rate times its own input, the way that brings u "
    "nearer to the right side of 0.",
}
_WITH_MOMENTUM = " Momentum adds a share m of the weight's previous change."


def phase_names(problem: Problem) -> dict[Phase, str]:
    return PHASE_NAMES | {"loss": "Error", "after": "New output"} if problem.is_perceptron else PHASE_NAMES


@dataclass(frozen=True)
class Step:
    phase: Phase
    title: str
    sentence: str
    lines: Callable[[], list[Line]]  # written out only when the step is shown
    neurons: tuple[str, ...] = ()
    weights: tuple[str, ...] = ()
    verdict: str = ""  # it gives the result away, so it is hidden with that


def all_steps(working: Working) -> list[Step]:
    return list(_Steps(working))


class _Steps:
    def __init__(self, working: Working) -> None:
        self.working, self.problem, self.updating = working, working.problem, Updating(working)
        self.matrices = MatrixWorking(working) if working.conventions.written == "matrices" else None
        self.sentences = _SENTENCES | _PERCEPTRON_SENTENCES if self.problem.is_perceptron else dict(_SENTENCES)
        if self.problem.momentum:
            self.sentences["updates"] += _WITH_MOMENTUM

    def __iter__(self) -> Iterator[Step]:
        layers, outputs = range(len(self.working.names)), tuple(self.working.names[-1])
        for layer in layers:
            yield from self._each("forward", layer, "Output of", self._forward, layer)
        yield Step("loss", "Error of each output", self.sentences["loss"], self._errors, outputs)
        if not self.problem.is_perceptron:
            yield from self._back_propagation()
        if self.problem.is_batch:
            if not self.problem.is_perceptron:
                total = partial(self.updating.loss_total_line, after=False)
                yield Step(
                    "totals", "The loss of the whole batch", self.sentences["totals"], lambda: [total()], outputs
                )
            for layer in reversed(layers):
                yield from self._each("totals", layer, "All patterns together, into", self._totals, layer)
        for layer in reversed(layers):
            yield from self._each("updates", layer, "New weights into", self._updates, layer)
        title = "The output after the update" if self.problem.is_perceptron else "The loss after the update"
        yield Step("after", title, self.sentences["after"], self._after, outputs, verdict=self._verdict())

    def _back_propagation(self) -> Iterator[Step]:
        working, layers = self.working, range(len(self.working.names))
        yield Step("loss", "The loss", self.sentences["loss"], lambda: [working.loss_line()], tuple(working.names[-1]))
        yield from self._each("output-deltas", working.last, "δ of", self._deltas, None)
        for layer in reversed(layers[:-1]):
            yield from self._each("hidden-deltas", layer, "δ of", self._deltas, layer + 1)
        for layer in reversed(layers):
            yield from self._each("gradients", layer, "Gradients into", self._gradients, layer)

    def _each(
        self, phase: Phase, layer: int, title: str, lines: Callable[[int, list[int]], list[Line]], lit: int | None
    ) -> Iterator[Step]:
        """A step for each neuron of the layer, or one for all of them. `lit` is the layer of weights that they use."""
        names = self.working.names[layer]
        together = self.matrices or (phase == "forward" and self.working.problem.activations[layer] == "softmax")
        for group in [list(range(len(names)))] if together else [[n] for n in range(len(names))]:
            neurons = tuple(names[n] for n in group)
            if lit is None:
                weights = []
            elif lit == layer:
                weights = [f"{source}→{to}" for to in neurons for source in self.working.sources(layer)]
            else:
                weights = [f"{source}→{to}" for source in neurons for to in self.working.names[lit]]
            who = neurons[0] if len(neurons) == 1 else f"{neurons[0]} to {neurons[-1]}"
            yield Step(
                phase, f"{title} {who}", self.sentences[phase], partial(lines, layer, group), neurons, tuple(weights)
            )

    def _forward(self, layer: int, group: list[int]) -> list[Line]:
        if self.matrices:
            return self.matrices.forward_lines(layer)
        return [line(layer, to) for line in (self.working.sum_line, self.working.output_line) for to in group]

    def _errors(self) -> list[Line]:
        if self.matrices:
            return [self.matrices.error_line()]
        return [self.working.error_line(to) for to in range(len(self.working.names[-1]))]

    def _deltas(self, layer: int, group: list[int]) -> list[Line]:
        return self.matrices.delta_lines(layer) if self.matrices else self.working.delta_lines(layer, group[0])

    def _gradients(self, layer: int, group: list[int]) -> list[Line]:
        if self.matrices:
            return self.matrices.gradient_lines(layer)
        working, to = self.working, group[0]
        weights = [working.gradient_line(layer, source, to) for source in range(len(working.sources(layer)))]
        return [*weights, working.offset_gradient_line(layer, to)] if self.problem.biases_learn else weights

    def _learnables(self, layer: int, group: list[int]) -> list[Learnable]:
        return into_layer(self.matrices, layer) if self.matrices else into_neuron(self.working, layer, group[0])

    def _totals(self, layer: int, group: list[int]) -> list[Line]:
        return [self.updating.total_line(what) for what in self._learnables(layer, group)]

    def _updates(self, layer: int, group: list[int]) -> list[Line]:
        return [line for what in self._learnables(layer, group) for line in self.updating.lines(what)]

    def _after(self) -> list[Line]:
        solution = self.working.solution
        if self.problem.is_perceptron:
            again = replace(solution, network=solution.network_after, trace=solution.trace_after)
            return _Steps(Working(again, self.working.conventions))._forward(0, list(range(self.problem.sizes[-1])))
        lines = [self.working.loss_line(after=True)]
        return [*lines, self.updating.loss_total_line(after=True)] if self.problem.is_batch else lines

    def _verdict(self) -> str:
        solution = self.working.solution
        if self.problem.is_perceptron:
            was, now = (
                "right" if (trace.y[-1] == solution.targets).all() else "wrong"
                for trace in (solution.trace, solution.trace_after)
            )
            return f"This pattern was {was}, and it {'still is' if was == now else f'is now {now}'}."
        before, after = solution.whole.loss, solution.whole.loss_after
        if after < before:
            return "The loss is lower than before: the network has learned a little."
        if after == before:
            return "The loss has not moved."
        return "The loss is higher than before: the step overshot. Try a lower learning rate."


def inspection(working: Working, name: str) -> Step:
    """All about one neuron, such as h1, or one weight, such as x1→h1."""
    if "→" in name:
        layer, source, to = weight_places(working.problem.sizes)[name]
        updating, what = Updating(working), one_weight(working, layer, source, to)
        ending = [*([updating.total_line(what)] if working.problem.is_batch else []), *updating.lines(what)]
        if working.problem.is_perceptron:
            sentence = _PERCEPTRON_SENTENCES["updates"]
            return Step("updates", f"Update of {name}", sentence, lambda: ending, tuple(name.split("→")), (name,))
        sentence = "The weight moves u, u moves y, and y moves the loss. Multiply the links of that chain."
        onward: list[str] = []
        if layer < working.last:
            sentence += " A hidden y reaches the loss along every path onwards, so the first factor is a sum."
            onward = [working.weight_name(layer + 1, to, n) for n in range(len(working.names[layer + 1]))]
        lines = working.chain_rule(layer, source, to) + ending
        return Step(
            "gradients", f"Chain rule for {name}", sentence, lambda: lines, tuple(name.split("→")), (name, *onward)
        )
    if name in working.inputs:
        value = working.x_values[working.inputs.index(name)]
        typed = Line(f"x_{{{name[1:]}}}", Expression("", ""), given(value, working.conventions.decimals))
        leaving = tuple(f"{name}→{to}" for to in working.names[0])
        return Step("forward", f"Input {name}", "An input is given, not worked out.", lambda: [typed], (name,), leaving)
    layer = next(layer for layer, names in enumerate(working.names) if name in names)
    to = working.names[layer].index(name)
    forward = [working.sum_line(layer, to), working.output_line(layer, to)]
    arriving = tuple(f"{source}→{name}" for source in working.sources(layer))
    if working.problem.is_perceptron:
        return Step("forward", f"Neuron {name}", "Its sum and its output.", lambda: forward, (name,), arriving)
    sentence = "Its sum and its output on the way forward, and its δ on the way back."
    return Step(
        "forward", f"Neuron {name}", sentence, lambda: forward + working.delta_lines(layer, to), (name,), arriving
    )
