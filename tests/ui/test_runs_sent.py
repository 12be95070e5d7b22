"""What the server sends for a run of a page, or of a part of one."""

import asyncio
import sys

import pytest
from streamlit.components.v2.bidi_component.main import _make_trigger_id

from tests.support.browser import Server
from tests.support.client import Client


@pytest.fixture(scope="module")
def server():
    # Streamlit's own sending is slowed, as on a busy server.
    slowed = "from streamlit.runtime import runtime; runtime.MESSAGE_FLUSH_INTERVAL_SECS = 0.2"
    with Server(command=(sys.executable, "-c", f"{slowed}; from bpnn.cli import main; main()")) as running:
        yield running
    assert "Traceback" not in running.log


def test_a_step_draws_only_its_panel_and_the_address_follows(server):
    async def step():
        student = Client("calculator")
        await student.open(server.url)
        before, student.components = student.query, {"tab": student.components["tab"]}
        await student.tell("stage", "turn 1")
        await student.close()
        return before, student

    before, student = asyncio.run(step())
    assert set(student.components) == {"tab", "stage", "turns"}
    assert "Step 2 of" in student.data("stage")["html"]
    assert student.data("turns")["query"] == student.query != before


def test_a_fragment_that_follows_a_whole_run_closely_takes_nothing_from_it(server):
    class Watchful(Client):
        def _is_an_answer(self, finished):
            if is_whole := finished.script_finished == finished.FINISHED_SUCCESSFULLY:
                had_a_step.append(self.components.pop("stage", None) is not None)
            return is_whole

    async def cross(student):
        await student.open(server.url)
        for delay in range(20):
            close_behind = student._request(fragment=student._parts["turns"])
            student.components.pop("stage", None)
            whole = asyncio.create_task(student._run(student._request()))
            await asyncio.sleep(delay / 2000)
            await student._socket.send(close_behind)
            await whole
            await asyncio.sleep(0.05)
        await student.close()

    had_a_step = []
    asyncio.run(asyncio.wait_for(cross(Watchful("calculator")), 60))
    assert had_a_step[2:] == [True] * 20


@pytest.mark.parametrize("garbled", ["", "{", "7", "[1]", '{"message": 7}', '{"message": {"id": []}}'])
def test_a_garbled_message_is_passed_over_and_the_next_is_heard(server, garbled):
    async def garble(student):
        await student.open(server.url)
        state, triggers = student._widgets["tab"], _make_trigger_id(student._widgets["tab"], "events")
        said = {"id": state, "json_value": garbled}, {"id": triggers, "json_trigger_value": garbled}
        await student._run(student._request(*said))
        await student.tell("stage", "turn 1")
        await student.close()

    asyncio.run(asyncio.wait_for(garble(student := Client("calculator")), 60))
    assert not student.errors
    assert "Step 2 of" in student.data("stage")["html"]


def test_only_what_a_browser_has_and_still_shows_is_sent_as_a_hash(server):
    """This client names all that it was ever sent, as a browser's request can just before the browser forgets."""

    async def repeats(student):
        await student.open(server.url)
        counts = []
        for page in ("calculator", "sigmoid", "calculator"):
            student.repeats = 0
            await student.go_to(page)
            counts.append(student.repeats)
        student._kept.clear()  # as if the messages were lost with a connection
        await student.go_to("calculator")
        await student.close()
        return [*counts, student.repeats]

    assert asyncio.run(repeats(Client("calculator"))) == [2, 0, 0, 0]
