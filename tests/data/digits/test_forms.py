import numpy as np
import pytest

from bpnn.data.digits.forms import FORMS, write, written_digits
from bpnn.data.idx import load_mnist


def test_every_form_just_fits_its_box():
    rng = np.random.default_rng(0)
    for forms in FORMS.values():
        for form in forms.values():
            points = np.vstack(write(form, rng))
            assert (points.min(), points.max()) == pytest.approx((0, 1))


def test_an_optional_stroke_comes_and_goes():
    rng = np.random.default_rng(0)
    assert {len(write("0,0 0,100; ?0,50 50,50", rng)) for _ in range(20)} == {1, 2}


def test_written_digits_are_seeded_balanced_and_as_dark_as_mnist():
    first, again = (written_digits(100, np.random.default_rng(3)) for _ in range(2))
    assert np.array_equal(first.x, again.x)
    assert np.bincount(first.labels).tolist() == [10] * 10
    assert len(np.unique(first.x, axis=0)) == 100
    assert first.x.mean() == pytest.approx(load_mnist().train.x.mean(), rel=0.15)
