import json

import numpy as np
import pytest

from bpnn.cli.predict import predict
from bpnn.data.curves import drawn_curve
from bpnn.data.defaults import default_recipe
from bpnn.data.dots import MAX_DOTS, Dots
from bpnn.data.drawings import Drawings, as_bitmap, as_ink, as_inputs, read_drawings, write_drawings
from bpnn.data.pictures import draw_strokes
from bpnn.data.plane import first_points, own_points
from bpnn.errors import InputError
from bpnn.inference import ask
from bpnn.storage import Model, save_model
from bpnn.training import advance, start, train
from tests.support.doodles import DOODLES, bitmap, drawn


@pytest.mark.parametrize("validation", [False, True])
@pytest.mark.parametrize("as_data", [own_points, drawn_curve])
def test_a_run_that_was_drawn_into_is_rebuilt_exactly(as_data, validation):
    recipe = default_recipe("points" if as_data is own_points else "curve", epochs=90, batch=3, validation=validation)
    dots = first_points()
    run = advance(start(as_data(dots), recipe), as_data(dots), 20)
    dots = dots.adding([(1.5, 1.5), (1.6, 1.4), (-1.5, -1.5)], 0, run.updates)
    run = advance(run, as_data(dots), 33)
    dots = dots.erasing([(0.9, -1.2)], (0.2, 0.2), run.updates)
    run = advance(run, as_data(dots), 999)

    rebuilt = train(as_data(dots), recipe)
    np.testing.assert_array_equal(run.network.weights[0], rebuilt.network.weights[0])
    assert run.history == rebuilt.history
    rows = {point.updates: point.train.rows + getattr(point.validation, "rows", 0) for point in run.history[:-1]}
    assert [rows[update] for update in (20, 21, 53, 54)] == [8, 11, 11, 10]


def test_a_point_placed_during_the_run_is_learned():
    place, recipe = np.array([1.6, 1.6]), default_recipe("points", epochs=800)
    before, after = own_points(first_points()), own_points(first_points().adding([place], 0, 400))
    assert [ask(Model.of(train(data, recipe), data), place).label for data in (before, after)] == ["B", "A"]


def test_points_have_a_limit_and_none_is_not_enough():
    with pytest.raises(InputError, match=f"{MAX_DOTS} points"):
        first_points().adding([(0, 0)] * MAX_DOTS, 0)
    with pytest.raises(InputError, match="no example"):
        start(own_points(Dots(all=())), default_recipe("points"))


def test_three_drawings_a_class_are_enough_to_name_new_ones():
    rng = np.random.default_rng(5)
    data = drawn(DOODLES, 3, rng).dataset()
    model = Model.of(train(data, default_recipe("drawings")), data)
    right = [ask(model, as_inputs(bitmap(name, rng))).label == name for name in DOODLES for _ in range(20)]
    assert np.mean(right) >= 0.85


def test_a_drawing_keeps_its_shape_wherever_it_is_drawn():
    here, there = (as_bitmap(draw_strokes([[(x, 50), (x + 200, 50)]], 9)) for x in (10, 60))
    assert here == there
    assert np.flatnonzero(as_ink(here)).tolist() == list(range(13 * 28 + 3, 13 * 28 + 25))
    assert as_bitmap(draw_strokes([], 9)) is None


def test_drawings_come_back_from_their_file():
    drawings = drawn(["cat", "sun"], 2, np.random.default_rng(0)).changing(0, name="猫 <b>")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read_drawings(write_drawings(drawings).encode(encoding)) == drawings


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "newer bpnn"),
        ({"format": "other"}, "no drawings file"),
        ({"classes": [{"name": "a"}, {"name": "A "}]}, "different names"),
        ({"classes": [{"name": "a"}]}, "at least 2"),
        ({"classes": [{"name": "a", "pictures": ["x"]}, {"name": "b"}]}, "not valid"),
    ],
)
def test_a_bad_file_is_refused_by_name(change, message):
    with pytest.raises(InputError, match=message):
        read_drawings(json.dumps(json.loads(write_drawings(Drawings())) | change).encode())


def test_predict_refuses_a_network_of_drawings_which_it_would_frame_as_digits(tmp_path):
    data, network = drawn(["cat", "sun"], 1, np.random.default_rng(0)).dataset(), tmp_path / "network.npz"
    network.write_bytes(save_model(Model.of(start(data, default_recipe("drawings")), data)))
    with pytest.raises(InputError, match="own drawings"):
        predict.callback(network, ("cat.png",), False)
