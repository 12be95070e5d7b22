import json

import numpy as np
import pytest
from click.testing import CliRunner

from bpnn.bundled import bundled_model
from bpnn.cli.predict import predict
from bpnn.data.digits import all_digits
from bpnn.data.pictures import draw_strokes
from bpnn.errors import InputError
from bpnn.inference import read_picture
from tests.support.photos import SEVERAL, TOUCHING


def predicted(picture, folder, *flags):
    picture.save(folder / "p.png")
    done = CliRunner().invoke(predict, [str(folder / "p.png"), *flags])
    assert done.exit_code == 0
    return done.stdout


def test_several_digits_by_command_and_in_python(tmp_path):
    report = json.loads(predicted(SEVERAL, tmp_path, "--json"))
    assert (report["label"], report["unsure"]) == ("071", False)
    assert np.argmax(report["outputs"], axis=1).tolist() == [digit["label"] for digit in report["digits"]] == [0, 7, 1]
    assert predicted(SEVERAL, tmp_path).endswith("p.png: 071\n")
    answers = read_picture(bundled_model(), (tmp_path / "p.png").read_bytes())
    assert [answer.outputs.tolist() for answer in answers] == report["outputs"]


def test_digits_that_touch_are_called_unsure(tmp_path):
    report = json.loads(predicted(TOUCHING, tmp_path, "--json"))
    assert (report["unsure"], report["doubt"]) == (True, "touching")
    assert predicted(TOUCHING, tmp_path).endswith("(unsure; there may be digits that touch)\n")


def test_too_many_digits_are_refused():
    sevens = [[(x, y), (x + 25, y), (x + 10, y + 40)] for x in range(40, 900, 80) for y in range(40, 900, 80)]
    with pytest.raises(InputError, match="121 digits; the limit is 100"):
        all_digits(draw_strokes(sevens, 4, 960))
