"""A student without a browser: it speaks Streamlit's WebSocket protocol, and polls when the server asks it to."""

import asyncio
import json
import re
import time
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from bpnn.data.defaults import default_recipe
from bpnn.formats.links import Note, encode
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.train.state import TrainState


def mnist_query(seed):
    state = TrainState(data=DataChoice.standard("mnist"), recipe=default_recipe("mnist", seed=seed), pace="full")
    return urlencode(encode("train", state, Note()))


def _fetch(address):
    with urlopen(Request(address, headers={"Accept-Encoding": "gzip"}), timeout=60) as response:
        response.read()


class Client:
    def __init__(self, seed, hurry=1, page="train", query=None):
        self.hurry = hurry  # how many times as often as asked it polls
        self.seed, self.page, self.query, self.page_hash = seed, page, query or mnist_query(seed), ""
        self.buttons, self.polls, self.errors = {}, {}, []
        self.loaded, self.finished = asyncio.Event(), asyncio.Event()
        self.began = self.first_point = self.took = self.figures = self.saw_sharing = None

    async def open(self, url):
        self.socket = await connect(
            f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None, compression=None, open_timeout=60
        )
        self.listening = asyncio.create_task(self._listen())
        await self._rerun()
        await self._until(self.loaded)
        self.loaded.clear()
        await self._rerun(hello=True)
        await self._until(self.loaded)
        if self.page == "train":
            await asyncio.to_thread(_fetch, f"{url}/{self.plotly}")

    async def train(self):
        self.began = time.perf_counter()
        await self._rerun(press=self.buttons["Start"])
        await self._until(self.finished)

    async def close(self):
        self._stop_polling()
        await self.socket.close()
        await self.listening

    async def _until(self, event):
        await asyncio.wait([self.listening, asyncio.create_task(event.wait())], return_when=asyncio.FIRST_COMPLETED)
        if not event.is_set():
            raise ConnectionError("The server hung up") from self.listening.exception()

    async def _rerun(self, press=None, fragment="", hello=False):
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self.query, self.page, self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        if press:
            state.widget_states.widgets.add(id=press, trigger_value=True)
        if hello:  # as a new tab, with nothing stored
            widget, tab = self.tab
            said = {"id": tab, "token": "", "values": {}, "handled": 0, "opens_link": True, "embedding": ""}
            event = json.dumps([{"event": "hello", "value": said}])
            state.widget_states.widgets.add(id=_make_trigger_id(widget, "events"), json_trigger_value=event)
        await self.socket.send(message.SerializeToString())

    async def _poll(self, fragment, every):
        while True:
            await asyncio.sleep(every / self.hurry)
            await self._rerun(fragment=fragment)

    def _stop_polling(self):
        while self.polls:
            self.polls.popitem()[1].cancel()

    async def _listen(self):
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "new_session" if not message.metadata.run.fragment_ids:
                    self._stop_polling()
                case "stop_auto_rerun":
                    for fragment in set(message.stop_auto_rerun.fragment_ids) & set(self.polls):
                        self.polls.pop(fragment).cancel()
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "auto_rerun" if message.auto_rerun.fragment_id not in self.polls:
                    asked = message.auto_rerun
                    self.polls[asked.fragment_id] = asyncio.create_task(self._poll(asked.fragment_id, asked.interval))
                case "delta":
                    self._see(message.delta.new_element)
                case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    self.loaded.set()
                    if self.figures:
                        self.finished.set()

    def _see(self, element):
        match element.WhichOneof("type"):
            case "exception":
                self.errors.append(element.exception.message)
            case "button":
                self.buttons[element.button.label] = element.button.id
            case "bidi_component" if element.bidi_component.id.endswith("-tab"):
                data = json.loads(element.bidi_component.json)
                self.tab, self.greeted = (element.bidi_component.id, data["id"]), data["greeted"]
            case "bidi_component" if not self.began and element.bidi_component.id.endswith("-loss"):
                self.plotly = json.loads(element.bidi_component.json)["library"]
            case "bidi_component" if self.began:
                text, elapsed = element.bidi_component.json, time.perf_counter() - self.began
                if element.bidi_component.id.endswith("-loss") and not self.first_point:
                    self.first_point = elapsed if len(json.loads(text)["traces"][0]["x"]) > 1 else None
                elif "Stopped at the limit" in text and not self.took:
                    self.took, self.figures = elapsed, re.findall("<dd>(.*?)</dd>", text)
                elif "The server is shared" in text:
                    self.saw_sharing = True
