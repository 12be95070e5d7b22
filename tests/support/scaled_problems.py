"""Seeded problems whose numbers are far from the size of a textbook's."""

import random
from itertools import pairwise

from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.solution import solve
from tests.support.problems import HIDDEN

SCALINGS = {  # the powers of ten of the inputs, the weights and the rate
    "small inputs": (-4, 0, 0),
    "small weights": (0, -3, 0),
    "all small": (-5, -4, -4),
    "saturated": (0, 1, 0),
    "nearly on target": (0, 0, 0),
    "large inputs": (4, -4, -6),
    "all large": (3, 2, -6),
}


def scaled_problem(scaling, seed):
    dice, (inputs, weights, rate) = random.Random(f"{scaling} {seed}"), SCALINGS[scaling]

    def row(count, power):
        return [float(f"{dice.uniform(-1, 1):.3f}e{power}") for _ in range(count)]

    sizes = [dice.randint(1, 3) for _ in range(dice.randint(2, 4))]
    # Large sums are beyond any calculator's exp.
    hidden = {"all large": ["linear", "relu"], "saturated": ["sigmoid", "bipolar"]}.get(scaling, HIDDEN)
    output = dice.choice([*hidden, "softmax"] if hidden is HIDDEN else hidden)
    losses = ["half-squared", "squared", *(["cross-entropy"] if output in ("sigmoid", "softmax") else [])]
    pattern = {"input": row(sizes[0], inputs), "target": [abs(t) for t in row(sizes[-1], 0)]}
    problem = Problem.checked(
        {
            "patterns": [pattern],
            "weights": [[row(to, weights) for _ in range(sources)] for sources, to in pairwise(sizes)],
            "biases": dice.choice([None, [row(to, weights) for to in sizes[1:]]]),
            "activations": [*(dice.choice(hidden) for _ in sizes[2:]), output],
            "loss": dice.choice(losses),
            "rate": float(f"0.125e{rate}"),
        }
    )
    if scaling == "nearly on target":
        pattern["target"] = [round(y, 5) for y in solve(problem).report()["y"][-1]]
    return problem.but(patterns=[pattern])
