"""What can be asked of a Calculator problem, how much of it, and what is usual. Nothing here solves anything."""

from collections.abc import Iterable

from bpnn.errors import InputError
from bpnn.formats.text import quoted
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.notation import neuron_names
from bpnn.teaching.practice.learning import places

MAX_BOXES = 150
MAX_PASSES, MAX_PRODUCTS = 24, 1000  # patterns that go through the network, and that times its weights
KINDS = {
    "u": "Sums u",
    "y": "Outputs y",
    "e": "Errors e",
    "E": "Loss E",
    "δ": "Deltas δ",
    "gradient": "Gradients",
    "total": "Whole batch",
    "Δ": "Changes Δw",
    "new": "New weights",
}
_ONCE_AN_UPDATE = ("total", "Δ", "new")


def kind_of(name: str) -> str:
    return name.partition(" ")[0]


def symbol_of(name: str, conventions: Conventions) -> str:
    kind, _, what = name.partition(" ")
    if kind == "E" or what == "E":
        return {"E": "E", "E after": "E_{new}", "total E": "E^{all}"}[name]
    weight = conventions.offset_symbol(what[2:]) if what.startswith("b ") else f"w_{{{what}}}"
    of_weights = {
        "gradient": f"∂E/∂{weight}",
        "total": f"(∂E/∂{weight})^{{all}}",
        "Δ": f"Δ{weight}",
        "new": f"new {weight}",
    }
    return of_weights.get(kind, f"{kind}_{{{what[1:] if kind == 'e' else what}}}")


def askable(problem: Problem) -> list[str]:
    """The plain names of all that can be asked, by kind."""
    names = neuron_names(problem.sizes)
    neurons = [name for layer in names[1:] for name in layer]
    weights = [
        f"b {names[layer + 1][to]}" if source is None else f"{names[layer][source]}→{names[layer + 1][to]}"
        for layer, source, to in places(problem)
    ]
    about = {"u": neurons, "y": neurons, "e": names[-1]}
    if not problem.is_perceptron:
        about |= {"E": [""] if problem.is_batch else ["", "after"], "δ": neurons, "gradient": weights}
        about["total"] = ["E", *weights] if problem.is_batch else []
    about |= {"Δ": weights if problem.momentum else [], "new": weights}
    return [f"{kind} {what}".strip() for kind, things in about.items() for what in things]


def _patterns_an_update(problem: Problem) -> int:
    return len(problem.patterns) if problem.is_batch else 1


def products_an_update(problem: Problem) -> int:
    return _patterns_an_update(problem) * sum(len(rows) * len(rows[0]) for rows in problem.weights)


def most_updates(problem: Problem) -> int:
    """0 if even one is too much."""
    return min(MAX_PASSES // _patterns_an_update(problem), MAX_PRODUCTS // products_an_update(problem))


def usual_updates(problem: Problem) -> int:
    """An epoch of a perceptron, and enough for momentum to show."""
    wanted = max(problem.updates_per_epoch if problem.is_perceptron else 1, 2 if problem.momentum else 1)
    return max(1, min(wanted, most_updates(problem)))


def count_boxes(problem: Problem, asked: Iterable[str], updates: int) -> int:
    return updates * sum(1 if kind_of(name) in _ONCE_AN_UPDATE else _patterns_an_update(problem) for name in asked)


def usual_values(problem: Problem, updates: int) -> list[str]:
    """The whole working or, if that has too many boxes, its results."""
    names, last = askable(problem), "e" if problem.is_perceptron else "δ"
    choices = [
        [name for name in names if name.startswith(starts)]
        for starts in (("u", "y", last, "total", "Δ", "new"), ("y o", "new"), ("new",), ("y o",))
    ]
    return next((asked for asked in choices if count_boxes(problem, asked, updates) <= MAX_BOXES), ["y o1"])


def named_values(problem: Problem, typed: Iterable[str]) -> list[str]:
    """From values and whole kinds, as a keyboard can type them: "new x1->h1" and "delta" will do."""
    every, found = askable(problem), set()
    for text in typed:
        wanted = " ".join(text.split()).replace("->", "→").replace("delta", "δ").replace("change", "Δ")
        meant = {wanted} if wanted in every else {name for name in every if kind_of(name) == wanted}
        if not meant:
            kinds = ", ".join(dict.fromkeys(map(kind_of, every)))
            raise InputError(f'This problem has no value called {quoted(text)}. Try "{every[-1]}", or any of {kinds}.')
        found |= meant
    return [name for name in every if name in found]
