"""A solution as a sequence of steps, each with its working, a plain sentence and its place in the diagram."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bpnn.teaching.calculator.matrices import MatrixWorking
from bpnn.teaching.calculator.working import Line, Working
from bpnn.teaching.notation import Expression, number, weight_places

Phase = Literal["forward", "loss", "output-deltas", "hidden-deltas", "gradients", "updates", "after"]
PHASE_NAMES: dict[Phase, str] = {
    "forward": "Forward",
    "loss": "Loss",
    "output-deltas": "Output δ",
    "hidden-deltas": "Hidden δ",
    "gradients": "Gradients",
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
    "updates": "Move each weight a little against its gradient. The learning rate η says how far.",
    "after": "Run the forward pass again with the new weights.",
}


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
        self.working = working
        self.matrices = MatrixWorking(working) if working.conventions.written == "matrices" else None

    def __iter__(self) -> Iterator[Step]:
        working, layers = self.working, range(len(self.working.names))
        for layer in layers:
            yield from self._each("forward", layer, "Output of", self._forward, layer)
        outputs = tuple(working.names[-1])
        yield Step("loss", "Error of each output", _SENTENCES["loss"], self._errors, outputs)
        yield Step("loss", "The loss", _SENTENCES["loss"], lambda: [working.loss_line()], outputs)
        yield from self._each("output-deltas", working.last, "δ of", self._deltas, None)
        for layer in reversed(layers[:-1]):
            yield from self._each("hidden-deltas", layer, "δ of", self._deltas, layer + 1)
        for layer in reversed(layers):
            yield from self._each("gradients", layer, "Gradients into", partial(self._learning, 0), layer)
        for layer in reversed(layers):
            yield from self._each("updates", layer, "New weights into", partial(self._learning, 1), layer)
        yield Step(
            "after",
            "The loss after the update",
            _SENTENCES["after"],
            lambda: [working.loss_line(after=True)],
            outputs,
            verdict=self._verdict(),
        )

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
                phase, f"{title} {who}", _SENTENCES[phase], partial(lines, layer, group), neurons, tuple(weights)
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

    def _learning(self, part: int, layer: int, group: list[int]) -> list[Line]:
        """Part 0 is the gradients and part 1 the updates."""
        if self.matrices:
            return self.matrices.gradient_and_update_lines(layer)[part]
        line, to = (self.working.gradient_line, self.working.update_line)[part], group[0]
        weights = [line(layer, source, to) for source in range(len(self.working.sources(layer)))]
        return weights + self.working.offset_lines(layer, to)[part]

    def _verdict(self) -> str:
        before, after = self.working.solution.loss, self.working.solution.loss_after
        if after < before:
            return "The loss is lower than before: the network has learned a little."
        if after == before:
            return "The loss has not moved."
        return "The loss is higher than before: the step overshot. Try a lower learning rate."


def inspection(working: Working, name: str) -> Step:
    """All about one neuron, such as h1, or one weight, such as x1→h1."""
    if "→" in name:
        layer, source, to = weight_places(working.problem.sizes)[name]
        sentence = "The weight moves u, u moves y, and y moves the loss. Multiply the links of that chain."
        onward: list[str] = []
        if layer < working.last:
            sentence += " A hidden y reaches the loss along every path onwards, so the first factor is a sum."
            onward = [working.weight_name(layer + 1, to, n) for n in range(len(working.names[layer + 1]))]
        lines = partial(working.chain_rule, layer, source, to)
        return Step("gradients", f"Chain rule for {name}", sentence, lines, tuple(name.split("→")), (name, *onward))
    if name in working.inputs:
        value = working.problem.input[working.inputs.index(name)]
        given = Line(f"x_{{{name[1:]}}}", Expression("", ""), number(value, working.conventions.decimals))
        leaving = tuple(f"{name}→{to}" for to in working.names[0])
        return Step("forward", f"Input {name}", "An input is given, not worked out.", lambda: [given], (name,), leaving)
    layer = next(layer for layer, names in enumerate(working.names) if name in names)
    to = working.names[layer].index(name)
    forward = [working.sum_line(layer, to), working.output_line(layer, to)]
    arriving = tuple(f"{source}→{name}" for source in working.sources(layer))
    sentence = "Its sum and its output on the way forward, and its δ on the way back."
    return Step(
        "forward", f"Neuron {name}", sentence, lambda: forward + working.delta_lines(layer, to), (name,), arriving
    )
