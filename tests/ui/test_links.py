import socket
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpnn.errors import InputError
from bpnn.formats.links import Note, decode, encode, pack
from bpnn.teaching.calculator.cells import cell_fields, cells
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.framework.navigation import PAGES
from bpnn.ui.framework.share import addresses_for_students
from bpnn.ui.train.state import TrainState
from tests.support.states import MODELS, STATES, notes


@pytest.mark.parametrize("page", PAGES)
@given(data=st.data(), note=notes)
def test_state_to_link_to_state(page, data, note):
    state = data.draw(STATES[page])
    query = urlencode(encode(page, state, note))
    assert decode(page, MODELS[page], dict(parse_qsl(query))) == (state, note)
    assert len(query) < 7900


def test_the_largest_problem_fits_in_8000_characters():
    rng, sizes = np.random.default_rng(0), (12,) * 5
    problem = PRESETS["mazur"].problem.but(**cell_fields(sizes, True, {}, 0), activations=["sigmoid"] * 4)
    problem = problem.but(**cell_fields(sizes, True, {name: rng.normal() for name in cells(problem)}, 0))
    note = Note(title="Week 3: a deep one", instructions="Find every hidden δ by hand, then check it here. " * 10)
    query = encode("calculator", CalculatorState(start=problem), note)
    assert len(urlencode(query)) < 7900
    assert decode("calculator", CalculatorState, query)[0].start == problem


def test_no_cut_or_edit_ever_loads_something_else():
    whole = encode("train", TrainState(), Note())
    for place in range(len(whole["s"])):
        with pytest.raises(InputError, match="cut off"):
            decode("train", TrainState, {"v": "2", "s": whole["s"][:place]})
    for place in range(len(whole["s"]) - 8):
        edited = whole["s"][:place] + ("A" if whole["s"][place] != "A" else "B") + whole["s"][place + 1 :]
        try:
            state, _ = decode("train", TrainState, {"v": "2", "s": edited})
        except InputError:
            continue
        assert state == TrainState()


def forged(**changes):
    state = {
        name: value
        for name, value in (CalculatorState().model_dump(mode="json") | changes).items()
        if value is not None
    }
    return {"v": "2", "s": pack({"page": "calculator", "state": state, "note": Note().model_dump()})}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({**forged(), "v": "3"}, "newer bpnn"),
        ({"s": forged()["s"]}, "cut off"),
        ({"v": "2", "s": "A" * 20_000}, "longer than"),
        ({"v": "2", "s": pack("0" * 10**7)}, "cut off"),
        ({"v": "2", "s": pack([])}, "cut off"),
        ({"v": "2", "s": "é"}, "cut off"),
        (forged(applied=10**9), "at most 50,000 updates"),
        (forged(focus="h99"), "no such neuron"),
        (forged(phase=None), "cut off"),
        (encode("train", TrainState(), Note()), "another page"),
    ],
)
def test_a_bad_link_gets_a_plain_message(query, message):
    with pytest.raises(InputError, match=message):
        decode("calculator", CalculatorState, query)


def test_localhost_is_replaced_or_called_useless(monkeypatch):
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"wlan0": SimpleNamespace(isup=True)})
    monkeypatch.setattr(
        psutil,
        "net_if_addrs",
        lambda: {"wlan0": [SimpleNamespace(family=socket.AF_INET, address="192.0.2.7", netmask=None)]},
    )
    local, public = "http://localhost:8501/train", "https://example.org/bpnn/train"
    assert addresses_for_students(local, "127.0.0.1") == []
    assert addresses_for_students(local, "0.0.0.0") == ["http://192.0.2.7:8501/train"]
    assert addresses_for_students(public, "127.0.0.1") == [public]
