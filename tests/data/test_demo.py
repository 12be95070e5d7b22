import math

import pytest

from bpnn.data.demo import as_pixels, standard_demo
from bpnn.data.pictures import draw_strokes
from bpnn.data.sketch import sketch_to_grid
from bpnn.errors import InputError


@pytest.mark.parametrize("size", [3, 5, 8])
def test_test_pictures_are_unseen(size):
    demo = standard_demo(size).toggled(0, 1)
    unseen = {as_pixels(x) for x in demo.dataset().test.x}
    assert len(unseen) == 9
    assert not unseen & set(demo.images)


def test_class_names_must_differ():
    with pytest.raises(InputError, match="different names"):
        standard_demo().but(names=("A", "B", "A "))


@pytest.mark.parametrize(
    ("strokes", "pixels"),
    [
        ([[(30, 30), (190, 190)], [(190, 30), (30, 190)]], "101010101"),
        ([[(160, 60), (160, 250)], [(65, 155), (255, 155)]], "010111010"),
        ([[(140 + 100 * math.sin(n / 5), 140 + 100 * math.cos(n / 5)) for n in range(33)]], "111101111"),
        ([], ""),
    ],
)
def test_a_drawing_becomes_its_grid(strokes, pixels):
    assert sketch_to_grid(draw_strokes(strokes, 26), 3) == pixels
