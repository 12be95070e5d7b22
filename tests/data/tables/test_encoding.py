import numpy as np
import pytest

from bpnn.data.tables.encoding import MAX_SPREADS, Column, Encoding
from bpnn.errors import InputError

ENCODING = Encoding(
    columns=(
        Column(name="mass", typical="12", centre=10, spread=2),
        Column(name="colour", typical="red", categories=("dark blue", "red")),
    )
)


def test_each_category_is_an_input():
    assert ENCODING.input_names == ("mass", "colour = dark blue", "colour = red")


@pytest.mark.parametrize(
    ("row", "inputs"),
    [
        ({"mass": "13", "colour": "red"}, [1.5, 0, 1]),
        ({"mass": " 10,5 ", "colour": "Dark  BLUE "}, [0.25, 1, 0]),
        ({"mass": "", "colour": "NA"}, [1, 0, 1]),
        ({}, [1, 0, 1]),
        ({"mass": "−1e308"}, [-MAX_SPREADS, 0, 1]),
    ],
)
def test_a_typed_row(row, inputs):
    x = ENCODING.encode_row(row)
    assert x.dtype == np.float32
    assert x.tolist() == [inputs]


@pytest.mark.parametrize(
    ("name", "text"), [("mass", "heavy"), ("mass", "inf"), ("mass", "1,2,3"), ("mass", "1\n2"), ("colour", "green")]
)
def test_a_bad_value_is_refused_with_its_column(name, text):
    with pytest.raises(InputError, match=f'^"{name}" (must be|needs a number)[^\n]*$'):
        ENCODING.encode_row({name: text})


@pytest.mark.parametrize(
    "columns",
    [
        [],
        [{"name": "a", "typical": "1"}] * 2,
        [{"name": "a", "typical": ""}],
        [{"name": "a", "typical": "1", "spread": 0}],
        [{"name": "a", "typical": "z", "categories": ["x", "y"]}],
    ],
)
def test_an_encoding_that_cannot_work_is_refused(columns):
    with pytest.raises(InputError):
        Encoding.checked({"columns": columns})
