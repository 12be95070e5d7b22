"""What the diagram shows at a step: which values are known, which way things flow, and what is lit."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from markupsafe import Markup

from bpnn.network import Network
from bpnn.teaching.calculator.steps import Step
from bpnn.teaching.calculator.working import Working
from bpnn.teaching.diagram import Lit, labelled_diagram
from bpnn.teaching.notation import as_typed, smallest_plain, weight_places

MAX_TAGS = 13  # more weights than this cannot be labelled legibly
MAX_LABEL = 9  # characters


def short(value: float, decimals: int) -> str:
    """A number that fits inside a neuron."""
    decimals = min(decimals, 4)
    text = (
        f"{value + 0.0:.{decimals}f}"
        if value == 0 or smallest_plain(decimals) <= abs(value) < 10
        else f"{value:.{5 if 10 <= abs(value) < 1e5 else 3}g}"
    )
    return text.replace("-", "−")


def scene(working: Working, step: Step | None, done: Sequence[Step], hide_ahead: bool = False) -> Markup:
    """`done` are the steps whose results are out. Outputs show from the start, unless the class is guessing them."""
    solution, decimals = working.solution, working.conventions.decimals
    after = any(past.phase == "after" for past in done)
    network, trace = (solution.network_after, solution.trace_after) if after else (solution.network, solution.trace)
    outputs_known = {name for past in done if past.phase == "forward" for name in past.neurons}
    deltas_known = {name for past in done if past.phase.endswith("deltas") for name in past.neurons}
    labels = {name: _given(x, decimals) for name, x in zip(working.inputs, working.x_values, strict=True)}
    deltas, captions = {}, _captions(working, network, _trimmed if after else _given)
    for layer, names in enumerate(working.names):
        for to, name in enumerate(names):
            labels[name] = short(trace.y[layer][0, to], decimals) if name in outputs_known or not hide_ahead else "?"
            if name in deltas_known and not after:
                deltas[name] = f"δ {short(working.delta_value(layer, to), decimals)}"
    places = weight_places(working.problem.sizes)
    tagged = step.weights if step and len(places) > MAX_TAGS else list(places)
    if len(tagged) <= MAX_TAGS:
        for name in tagged:
            layer, source, to = places[name]
            weight = network.weights[layer][source, to]
            labels[name] = _trimmed(weight, decimals) if after else _given(weight, decimals)
    lit = Lit()
    if step:
        lit = Lit(step.neurons, step.weights, "forward" if step.phase in ("forward", "loss", "after") else "backward")
    return labelled_diagram(network.weights, ["input", *working.problem.activations], labels, deltas, lit, captions)


def _captions(working: Working, network: Network, text: Callable[[float, int], str]) -> dict[str, str]:
    """Each neuron's bias, and each output's target."""
    conventions, parts = working.conventions, defaultdict(list)
    for names, biases in zip(working.names, network.biases or (), strict=False):
        for name, bias in zip(names, biases.tolist(), strict=True):
            parts[name].append(
                f"{conventions.offset_letter}={text(conventions.offset_sign * bias + 0.0, conventions.decimals)}"
            )
    for name, target in zip(working.names[-1], working.t_values, strict=True):
        parts[name].append(f"t={_given(target, conventions.decimals)}")
    return {name: "  ".join(texts) for name, texts in parts.items()}


def _given(value: float, decimals: int) -> str:
    typed = as_typed(value)
    return typed if len(typed) <= MAX_LABEL and "×" not in typed else _trimmed(value, decimals)


def _trimmed(value: float, decimals: int) -> str:
    text = short(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
