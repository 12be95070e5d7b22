"""The way a rubber band would run around some of a picture's pixels."""

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull

from bpnn.arrays import Array
from bpnn.data.digits.morphology import lowest


class Outline:
    def __init__(self, pixels: Array) -> None:
        self.size = np.array(pixels.shape[::-1])  # of the picture
        self.rim = np.argwhere(pixels & ~lowest(np.pad(pixels, 1), 1)[1:-1, 1:-1])[:, ::-1]  # (x, y), as are all points
        hull = ConvexHull(self.rim)
        self.corners, self.area = self.rim[hull.vertices], float(hull.volume)

    @property
    def middle(self) -> Array:
        return self.rim.mean(axis=0)

    @property
    def share(self) -> float:
        """Of the picture's area."""
        return self.area / float(np.prod(self.size - 1))

    @property
    def along_border(self) -> float:
        """The share of the picture's border that the pixels reach."""
        return float(self._is_on_border(self.rim).sum() / (2 * self.size.sum()))

    @property
    def slenderness(self) -> float:
        """Length over breadth."""
        short, long = np.linalg.eigvalsh(np.cov(self.rim.T)) ** 0.5
        return float(long / short)

    @property
    def tilt(self) -> float | None:
        """In degrees clockwise, if straight sides at right angles are in sight. One alone may be a shadow's."""
        following = np.roll(self.corners, -1, axis=0)
        sides = ((following - self.corners) @ [1, 1j])[~self._is_on_border((self.corners + following) / 2)]
        lengths, angles = np.abs(sides), np.angle(sides)
        # Doubled, the angles of parallel sides agree. Times four, so do those of sides at right angles.
        parallel, square = (lengths @ np.exp(times * 1j * angles) / (lengths.sum() + 1) for times in (2, 4))
        return float(np.degrees(np.angle(square)) / 4) if abs(square) > 0.7 and abs(parallel) < 0.8 else None

    def kept_by_corners(self, count: int) -> float:
        """The share of its area that remains with only so many corners."""
        corners = self.corners
        while len(corners) > count:  # leave out the one that matters least
            back, on = ((np.roll(corners, step, axis=0) - corners) @ [1, 1j] for step in (1, -1))
            corners = np.delete(corners, np.abs((back * on.conj()).imag).argmin(), axis=0)
        return float(ConvexHull(corners).volume) / self.area

    def filled(self, size: tuple[int, int]) -> Image.Image:
        """As a mask for the same picture at any size."""
        mask = Image.new("1", size)
        ImageDraw.Draw(mask).polygon(((self.corners + 0.5) * size / self.size - 0.5).round().ravel().tolist(), 1)
        return mask

    def _is_on_border(self, points: Array) -> Array:
        return ((points == 0) | (points == self.size - 1)).any(axis=1)
