"""Contour lines, by marching squares."""

from itertools import pairwise

import numpy as np

from bpnn.arrays import Array

_Node = tuple[int, int]
_Edge = tuple[_Node, _Node]  # from a node under the level to its neighbour above it


def outlines(heights: Array, level: float) -> list[Array]:
    """Closed loops around all that lies under the level, as fractional rows and columns of the grid."""
    walled = np.pad(heights, 1, constant_values=np.inf)  # so that a loop closes along the border
    under = walled < level
    corners_under = under[:-1, :-1].astype(int) + under[:-1, 1:] + under[1:, 1:] + under[1:, :-1]
    following: dict[_Edge, _Edge] = {}
    for row, column in np.argwhere(corners_under % 4).tolist():
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        sides = [(a, b) for a, b in pairwise([*corners, corners[0]]) if under[a] != under[b]]
        for (a, b), (c, d) in pairwise([*sides, sides[0]]):
            if under[a]:
                following[a, b] = d, c

    loops = []
    while following:
        edges = [next(iter(following))]
        while edges[-1] in following:
            edges.append(following.pop(edges[-1]))
        low, high = np.array(edges).transpose(1, 0, 2)
        share = (level - walled[*low.T]) / (walled[*high.T] - walled[*low.T])
        loops.append(low + share[:, None] * (high - low) - 1)
    return loops


def simplified(points: Array, tolerance: float) -> Array:
    """Without the points that lie so near to the line through the others (Douglas and Peucker)."""
    if len(points) < 3:
        return points
    chord, offsets = points[-1] - points[0], points - points[0]
    along = (offsets.dot(chord) / max(chord.dot(chord), 1e-12)).clip(0, 1)
    distances = np.hypot(*(offsets - along[:, None] * chord).T)
    if distances[furthest := distances.argmax()] <= tolerance:
        return points[[0, -1]]
    return np.vstack([simplified(points[: furthest + 1], tolerance)[:-1], simplified(points[furthest:], tolerance)])
