import numpy as np
import pytest

from bpnn.data.pictures import draw_strokes
from bpnn.data.sketch import sketch_to_grid
from tests.support.sketches import MANNERS, share_read


@pytest.mark.parametrize("size", [3, 5, 8])
def test_the_demo_reads_shapes_however_they_are_drawn(size):
    rng = np.random.default_rng(size)
    assert min(share_read(size, manner, 5, rng) for manner in MANNERS) >= 14 / 15


@pytest.mark.parametrize(
    ("strokes", "pixels"),
    [
        ([[(100, 30), (170, 250)], [(170, 30), (100, 250)]], "101 010 101"),
        ([[(30, 100), (250, 170)], [(30, 170), (250, 100)]], "101 010 101"),
        ([[(60, 30), (66, 250)]], "010 010 010"),
        ([[(30, 60), (250, 66)]], "000 111 000"),
        ([[(60, 30), (60, 250), (150, 250)]], "100 100 111"),
    ],
    ids=["narrow X", "wide X", "bar", "dash", "narrow L"],
)
def test_shapes_are_stretched_but_lines_stay_lines(strokes, pixels):
    assert sketch_to_grid(draw_strokes(strokes, 26), 3) == pixels.replace(" ", "")
