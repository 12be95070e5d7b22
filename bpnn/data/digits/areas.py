"""A picture divided at its edges, once the writing is wiped off: paper, desk, shadows and things."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from bpnn.arrays import Array
from bpnn.data.digits.morphology import highest, lowest, without_valleys
from bpnn.data.digits.outline import Outline

REACH = 8  # pixels; strokes up to twice as wide are wiped off
SMALLEST_AREA = 0.01  # of the picture
FAINTEST_EDGE = 7  # of 255
FAINTEST_WRITING = 0.05  # of the paper's brightness


@dataclass(frozen=True, eq=False)
class Area:
    """A part of the picture with no edge in it."""

    pixels: Array  # which of the picture's are its own
    colour: Array
    darkness: Array  # what was wiped off each of its pixels, as a share of the brightness there; sorted

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.pixels)

    @property
    def fill(self) -> float:
        """Its share of all that its outline holds."""
        return min(1, np.count_nonzero(self.pixels) / self.outline.area)

    @property
    def grain(self) -> float:
        return float(self.darkness[len(self.darkness) // 2])

    @property
    def pen(self) -> float:
        """The darkness of its darkest marks."""
        return float(self.darkness[-10:].mean())

    @cached_property
    def writing(self) -> float:
        """How much stands out from its grain."""
        return float(np.maximum(self.darkness - 3 * self.grain - FAINTEST_WRITING, 0).sum())

    def has_hue_of(self, other: Area) -> bool:
        own, others = (area.colour / (area.colour.sum() + 1) for area in (self, other))
        return bool(np.abs(own - others).max() < 0.03)


def even_areas(rgb: Array) -> list[Area]:
    planes = rgb.transpose(2, 0, 1)
    framed = np.pad(planes, ((0, 0), (REACH, REACH), (REACH, REACH)), "edge")  # or a dark border would be wiped too
    bare = np.array([without_valleys(plane, REACH)[REACH:-REACH, REACH:-REACH] for plane in framed])
    darkness = (bare - planes).sum(axis=0) / (bare.sum(axis=0) + 60)
    near, far = (np.max([highest(plane, reach) - lowest(plane, reach) for plane in bare], axis=0) for reach in (1, 3))
    is_edge = (near >= FAINTEST_EDGE) & (near > np.minimum(far / 2, 25))  # a soft shadow changes as much further on
    inner = ~highest(is_edge, 2)  # so that no area leaks through a gap in an edge
    labels, _ = ndimage.label(inner)
    cores = (labels == label for label in np.flatnonzero(np.bincount(labels[inner]) > SMALLEST_AREA * labels.size))
    return [Area(highest(core, 2), bare[:, core].mean(axis=1), np.sort(darkness[core])) for core in cores]
