from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bpnn.errors import InputError
from bpnn.pool.scheduler import Pool
from tests.support.pool import once_it_exists, until


@pytest.fixture
def pool():
    with closing(Pool(2)) as running:
        yield running


@pytest.mark.parametrize("refuses", [False, True])
def test_the_same_work_is_done_once_while_it_is_under_way_and_after(pool, tmp_path, refuses):
    gate, log, waits = tmp_path / "gate", tmp_path / "log", set()

    def ask(student):
        try:
            return pool.call(once_it_exists, str(gate), str(log), refuses, waiting=lambda _: waits.add(student))
        except InputError as refusal:
            return str(refusal)

    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(ask, range(8))
        until(lambda: len(waits) == 8)
        gate.touch()
        assert {*answers, ask(9)} == {"refused" if refuses else "done"}
    assert log.read_text() == "x"


def test_a_short_call_passes_a_row_of_long_ones_and_those_hear_their_place(pool, tmp_path):
    gate, places = tmp_path / "gate", {}

    def ask(n):
        log = str(tmp_path / str(n))
        return pool.call(
            once_it_exists, str(gate), log, False, is_long=True, waiting=lambda ahead: places.update({n: ahead})
        )

    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(ask, range(4))
        until(lambda: sorted(places.values()) == [0, 1, 2, 3])
        assert pool.call(abs, -3) == 3
        gate.touch()
        assert list(answers) == ["done"] * 4
