"""The forward pass as the course first writes it. It is here to be read; a test holds it equal to the engine."""

from math import exp

Vector = list[float]
Matrix = list[list[float]]


def nested_loops(x: Vector, w1: Matrix, w2: Matrix, t: Vector) -> Vector:
    h, errors = [], []
    for j in range(len(w1[0])):  # middle
        u = 0.0
        for i in range(len(x)):
            u += w1[i][j] * x[i]
        h.append(1 / (1 + exp(-u)))
    for k in range(len(t)):  # output
        y = 0.0  # linear, so y = u
        for j in range(len(h)):
            y += w2[j][k] * h[j]
        errors.append(t[k] - y)
    return errors
