"""On a slow network a browser's message crosses the server's. No work may be lost by that."""

import asyncio

import pytest

from bpnn.ui.calculator.state import CalculatorState
from tests.support.browser import Server
from tests.support.client import Client, link

EDITED = 'name="x1" value="0.77"'


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running
    assert "Traceback" not in running.log


class Chooser(Client):
    """It goes on reporting the first list of examples that it saw, as a browser does until it has drawn the next."""

    def _note(self, element, fragment):
        super()._note(element, fragment)
        if element.selectbox.label == "Example" and "example" not in self._values:
            self.examples, box = list(element.selectbox.options), element.selectbox
            self._values["example"] = {"id": box.id, "string_value": box.options[box.default]}


def test_a_list_that_has_gone_is_heard_only_if_its_choice_is_new(server):
    async def sheets(student):
        await student.open(server.url)
        await student.tell("sheets", ("x1", "0.77"))
        await student._run(student._request())
        kept = student.data("sheets")["html"]
        student._values["example"]["string_value"] = student.examples[1]
        await student._run(student._request())
        await student.close()
        return kept, student.data("sheets")["html"]

    kept, replaced = asyncio.run(sheets(Chooser("calculator")))
    assert EDITED in kept
    assert EDITED not in replaced


def test_an_edit_close_behind_the_greeting_is_made_to_the_stored_work(server):
    async def sheets(student, delay):
        await student.connect(server.url)
        edit = {"number": 1, "page": "calculator", "panel": "sheets", "name": "x1", "text": "0.77"}
        message = {"message": {"id": student.data("tab")["id"], "events": [edit], "ping": 0, "downloaded": 0}}
        while not student.data("tab")["handled"]:  # as a browser does, it repeats what has not been heard
            await student._socket.send(student.greeting(calculator=link("calculator", CalculatorState(step=1))))
            await asyncio.sleep(delay)
            await student.set("tab", message)
        await student.close()
        return student.data("sheets")["html"]

    for delay in range(20):
        assert EDITED in asyncio.run(asyncio.wait_for(sheets(Client("calculator"), delay / 2000), 30))
