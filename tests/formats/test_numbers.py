import pytest

from bpnn.errors import InputError
from bpnn.formats.numbers import ANY_NUMBER, SMALL_NUMBER, WHOLE_NUMBER, parse_layers

CLEAR = {
    "0,5": 0.5,
    ",5": 0.5,
    "0,125": 0.125,
    "− 2.5": -2.5,
    "7,5E-1": 0.75,
    "1,000.5": 1000.5,
    "1.000,5": 1000.5,
    "1 000,5": 1000.5,
    "1'000": 1000,
    "1,000,000": 1e6,
    "０．５": 0.5,
}


@pytest.mark.parametrize("style", [ANY_NUMBER, SMALL_NUMBER, WHOLE_NUMBER])
@pytest.mark.parametrize("text", CLEAR)
def test_a_clear_number_is_the_same_alone_and_in_a_column(style, text):
    assert style.read(text, "It") == style.read_all([text, "7"])[0] == CLEAR[text]


@pytest.mark.parametrize("text", ["", "abc", "1, 2", "1 2", "1,2,3", "1_0", "inf", "nan", "5%", "(3)", "5'9", "2²"])
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"^Rate (is empty|needs a number)"):
        ANY_NUMBER.read(text, "Rate")


def test_an_unclear_number_depends_on_its_place():
    assert (SMALL_NUMBER.read("1,125", "It"), WHOLE_NUMBER.read("1,125", "It")) == (1.125, 1125)
    assert (ANY_NUMBER.read("1.125", "It"), WHOLE_NUMBER.read("1.125", "It")) == (1.125, 1125)
    with pytest.raises(InputError, match=r"Rate: .* 1\.125 or 1125"):
        ANY_NUMBER.read("1,125", "Rate")


def test_layer_sizes():
    assert parse_layers("128, 64") == parse_layers("128-64") == (128, 64)
    with pytest.raises(InputError, match="a thousand as 1000"):
        parse_layers("1,000")
