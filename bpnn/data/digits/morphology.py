"""Highest and lowest values in a sliding window. Together they remove whatever is narrower than the window.

scipy.ndimage has the same filters, but takes over ten times as long on bytes, and a picture needs dozens of them.
"""

import numpy as np

from bpnn.arrays import Array

Reach = int | tuple[int, int]  # how far the window extends from its middle; or, separately, up and sideways


def highest(values: Array, reach: Reach) -> Array:
    return _slide(np.maximum, values, reach)


def lowest(values: Array, reach: Reach) -> Array:
    return _slide(np.minimum, values, reach)


def without_valleys(values: Array, reach: Reach) -> Array:
    """Known as closing: narrow low parts are filled up to their surroundings."""
    return lowest(highest(values, reach), reach)


def without_ridges(values: Array, reach: Reach) -> Array:
    """Known as opening: narrow high parts are cut down to their surroundings."""
    return highest(lowest(values, reach), reach)


def _slide(pick: np.ufunc, values: Array, reach: Reach) -> Array:
    for wanted in (reach, reach) if isinstance(reach, int) else reach:
        covered = 0
        while covered < wanted:  # each pass doubles the window
            step = min(covered + 1, wanted - covered)
            wider = values.copy(order="K")
            pick(wider[step:], values[:-step], out=wider[step:])
            pick(wider[:-step], values[step:], out=wider[:-step])
            values, covered = wider, covered + step
        values = values.T
    return values
