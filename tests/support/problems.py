"""Random problems and conventions, for property tests."""

import numpy as np
from hypothesis import strategies as st

from bpnn.teaching.calculator.cells import cell_fields
from bpnn.teaching.calculator.conventions import Conventions
from bpnn.teaching.calculator.problem import Problem

HIDDEN = ["sigmoid", "bipolar", "tanh", "relu", "linear"]


@st.composite
def problems(draw, widest=4):
    sizes = tuple(draw(st.lists(st.integers(1, widest), min_size=2, max_size=5)))
    output = draw(st.sampled_from(["sigmoid", "softmax"]) | st.sampled_from(HIDDEN))
    fields = cell_fields(sizes, draw(st.booleans()), {}, draw(st.integers(0, 9999)))
    if draw(st.booleans()):
        fields["patterns"][0]["target"] = np.eye(sizes[-1])[0].tolist()
    return Problem.checked(
        {
            **fields,
            "activations": [*(draw(st.sampled_from(HIDDEN)) for _ in sizes[2:]), output],
            "loss": draw(
                st.sampled_from(
                    ["cross-entropy"] * (output in ("sigmoid", "softmax")) + ["half-squared", "squared", "mean-squared"]
                )
            ),
            "rate": draw(st.sampled_from([0.05, 0.2])),
            "update_biases": draw(st.booleans()),
        }
    )


@st.composite
def exercises(draw):
    """With several patterns, batches, momentum and the perceptron rules."""
    problem, seed = draw(problems(widest=3)), draw(st.integers(0, 9999))
    sizes, rule = problem.sizes, draw(st.sampled_from(["gradient", "gradient", "perceptron", "perceptron-target"]))
    fields = {
        "update": draw(st.sampled_from(["online", "batch-sum", "batch-mean"])),
        "momentum": draw(st.sampled_from([0, 0.5])),
    }
    if rule != "gradient":
        sizes, kind = (sizes[0], sizes[-1]), draw(st.sampled_from(["step", "sign"]))
        fields |= {
            "rule": rule,
            "activations": [kind],
            "loss": "half-squared",
            "at_zero": draw(st.sampled_from([1, 0, -1])),
        }
    fields |= cell_fields(sizes, problem.biases is not None, {}, seed, draw(st.sampled_from([1, 2, 4, 13])))
    for pattern in fields["patterns"] if rule != "gradient" else ():
        pattern["target"] = [1 if t > 0.5 else -(kind == "sign") for t in pattern["target"]]
    return problem.but(**fields, rate=0.02)


conventions = st.builds(
    Conventions,
    delta=st.sampled_from(["plus", "minus"]),
    offset=st.sampled_from(["bias", "threshold", "input"]),
    written=st.sampled_from(["sums", "matrices"]),
    decimals=st.integers(2, 10),
)


def printed_figures(printed, ours):
    """Each figure of a book beside ours, from two lists of one shape. A null was not printed."""
    if isinstance(printed, list):
        for one, other in zip(printed, ours, strict=True):
            yield from printed_figures(one, other)
    elif printed is not None:
        yield printed, ours
