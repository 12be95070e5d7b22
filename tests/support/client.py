"""A student without a browser: it speaks Streamlit's WebSocket protocol, and polls when the server asks it to."""

import asyncio
import json
import re
import secrets
import time
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from bpnn.data.defaults import default_recipe
from bpnn.formats.links import Note, encode
from bpnn.ui.framework.tab import LISTENERS
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.train.state import TrainState


def link(page, state):
    return urlencode(encode(page, state, Note()))


def mnist_query(seed):
    recipe = default_recipe("mnist", seed=seed)
    return link("train", TrainState(data=DataChoice.standard("mnist"), recipe=recipe, pace="full"))


async def http(url, paths, method="GET", headers="", body=b""):
    """Asks for each path in turn on one connection, and gives the last answer's head. It is light on the processor."""
    place = urlsplit(url)
    reader, writer = await asyncio.open_connection(place.hostname, place.port, limit=2**20)
    for path in paths:
        start = f"{method} {path} HTTP/1.1\r\nHost: {place.netloc}\r\nAccept-Encoding: gzip\r\n{headers}"
        writer.writelines([f"{start}Content-Length: {len(body)}\r\n\r\n".encode(), body])
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        if not head.startswith("HTTP/1.1 2"):
            raise ConnectionError(f"{path}: {head.splitlines()[0]}")
        await reader.readexactly(int(next(iter(re.findall(r"content-length: (\d+)", head)), 0)))
    writer.close()
    return head


class Client:
    def __init__(self, page, query="", hurry=1, lasting=None):
        """`hurry` is how many times as often as asked it polls. `lasting` is what its browser has kept."""
        self.page, self.query, self.hurry, self.lasting = page, query, hurry, lasting or {}
        self.errors, self.components = [], {}  # each one's newest data, by key, as JSON
        self._page_hash, self._widgets, self._values, self._polls, self._kept = "", {}, {}, {}, {}
        self.repeats = 0  # messages that came as a hash alone
        self._parts = {}  # each component's fragment, if it is in one
        self._events, self._drawn, self._file_urls = 0, asyncio.Event(), asyncio.Queue()

    async def connect(self, url):
        self.url, self._xsrf = url, secrets.token_hex(16)
        self._socket = await connect(f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None)
        self._listening = asyncio.create_task(self._listen())
        await self._run(self._request())

    def greeting(self, **stored):
        """`stored` is each page's work, as a link."""
        said = {"id": self.data("tab")["id"], "token": "", "values": stored, "handled": 0, "opens_link": not stored}
        hello = [{"event": "hello", "value": said | {"embedding": "", "lasting": self.lasting}}]
        trigger = _make_trigger_id(self._widgets["tab"], "events")
        return self._request({"id": trigger, "json_trigger_value": json.dumps(hello)})

    async def open(self, url):
        await self.connect(url)
        await self._run(self.greeting())

    async def close(self):
        self._stop_polling()
        await self._socket.close()
        await self._listening

    def data(self, key):
        data = json.loads(self.components[key])
        return data["tab"] if key in LISTENERS else data

    async def go_to(self, page):
        self.page, self.query, self._page_hash, self._values = page, "", "", {}
        return await self._run(self._request())

    async def press(self, label):
        return await self._run(self._request({"id": self._widgets[label], "trigger_value": True}))

    async def tell(self, panel, *happenings):
        """Each is a clicked action, or a box's name and text."""
        events = []
        for happening in happenings:
            self._events += 1
            name, text = (happening, None) if isinstance(happening, str) else happening
            events.append({"number": self._events, "page": self.page, "panel": panel, "name": name, "text": text})
        tab = self.data("tab")
        written = max((number for number, _ in tab["writes"].values()), default=0)
        message = {"id": tab["id"], "events": events, "ping": 0, "downloaded": 0, "written": written}
        only_turns = all(event["name"].startswith("turn ") for event in events)
        return await self.set("turns" if only_turns and "turns" in self._parts else "tab", {"message": message})

    async def set(self, key, value):
        """A component's state."""
        self._values[key] = {"id": self._widgets[key], "json_value": json.dumps(value)}
        return await self._run(self._request(fragment=self._parts.get(key, "")))

    async def upload(self, name, content):
        began, asking = time.perf_counter(), BackMsg()
        asking.file_urls_request.file_names.append(name)
        asking.file_urls_request.session_id = self._session
        await self._socket.send(asking.SerializeToString())
        place = self.upload_place = await self._file_urls.get()
        part = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'.encode()
        await http(self.url, [place.upload_url], "PUT", self.upload_headers, part + content + b"\r\n--edge--\r\n")
        about = {"uploaded_file_info": [{"name": name, "size": len(content), "file_id": place.file_id}]}
        await self._run(self._request({"id": self._widgets["uploader"], "file_uploader_state_value": about}))
        return time.perf_counter() - began

    @property
    def upload_headers(self):
        form = "Content-Type: multipart/form-data; boundary=edge\r\n"
        return f"{form}X-Xsrftoken: {self._xsrf}\r\nCookie: _streamlit_xsrf={self._xsrf}\r\n"

    def see(self, key, text):
        """Called whenever a component's data comes."""

    def _request(self, *triggers, fragment="", is_poll=False):
        state = {"query_string": self.query, "page_name": self.page, "page_script_hash": self._page_hash}
        state |= {"fragment_id": fragment, "is_auto_rerun": is_poll, "cached_message_hashes": list(self._kept)}
        widgets = {"widgets": [*self._values.values(), *triggers]}
        return BackMsg(rerun_script=state | {"widget_states": widgets}).SerializeToString()

    async def _run(self, request):
        """Gives the seconds until the answer has come."""
        began = time.perf_counter()
        self._drawn.clear()
        await self._socket.send(request)
        await self.until(self._drawn)
        return time.perf_counter() - began

    async def until(self, event):
        await asyncio.wait([self._listening, asyncio.create_task(event.wait())], return_when=asyncio.FIRST_COMPLETED)
        if not event.is_set():
            raise ConnectionError("The server hung up") from self._listening.exception()

    async def _poll(self, fragment, every):
        while True:
            await asyncio.sleep(every / self.hurry)
            await self._socket.send(self._request(fragment=fragment, is_poll=True))

    def _stop_polling(self):
        while self._polls:
            self._polls.popitem()[1].cancel()

    async def _until_closed(self):
        with suppress(ConnectionClosed):  # whoever is waiting for an answer is told
            async for raw in self._socket:
                yield raw

    async def _listen(self):
        async for raw in self._until_closed():
            message = ForwardMsg.FromString(raw)
            if message.ref_hash:
                message = self._kept[message.ref_hash]
                self.repeats += 1
            elif message.metadata.cacheable and len(self._kept) < 10:
                self._kept[message.hash] = message
            match message.WhichOneof("type"):
                case "new_session" if not message.metadata.run.fragment_ids:
                    self._session = message.new_session.initialize.session_id
                    self._stop_polling()
                    self._parts.clear()
                case "stop_auto_rerun":
                    for fragment in set(message.stop_auto_rerun.fragment_ids) & set(self._polls):
                        self._polls.pop(fragment).cancel()
                case "navigation":
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "auto_rerun" if message.auto_rerun.fragment_id not in self._polls:
                    asked = message.auto_rerun
                    self._polls[asked.fragment_id] = asyncio.create_task(self._poll(asked.fragment_id, asked.interval))
                case "file_urls_response":
                    self._file_urls.put_nowait(message.file_urls_response.file_urls[0])
                case "delta":
                    self._note(message.delta.new_element, message.delta.fragment_id)
                case "script_finished" if self._is_an_answer(message):
                    self._drawn.set()

    def _is_an_answer(self, finished):
        if finished.script_finished == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
            return not set(finished.metadata.run.fragment_ids) <= set(self._polls)
        return finished.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY

    def _note(self, element, fragment):
        match element.WhichOneof("type"):
            case "exception":
                self.errors.append(element.exception.message)
            case "button":
                self._widgets[element.button.label] = element.button.id
            case "file_uploader":
                self._widgets["uploader"] = element.file_uploader.id
            case "bidi_component":
                component = element.bidi_component
                key = re.sub(r"^canvas-.*", "canvas", component.id.split("-", 2)[2])
                self._widgets[key], self.components[key] = component.id, component.json
                self._parts[key] = fragment
                self.see(key, component.json)


class Trainer(Client):
    """Trains the default MNIST network with a seed of its own."""

    def __init__(self, seed, hurry=1):
        super().__init__("train", mnist_query(seed), hurry)
        self.seed, self._ended = seed, asyncio.Event()
        self.began = self.first_point = self.took = self.figures = self.foretold = None

    async def train(self):
        self.began = time.perf_counter()
        await self.press("Start")
        await self.until(self._ended)
        await self.until(self._drawn)

    def see(self, key, text):
        if not self.began or self.took:
            return
        elapsed = time.perf_counter() - self.began
        if key == "loss" and not self.first_point:
            self.first_point = elapsed if len(json.loads(text)["traces"][0]["x"]) > 1 else None
        elif "Stopped at the limit" in text:
            self.took, self.figures = elapsed, re.findall("<dd>(.*?)</dd>", text)
            self._drawn.clear()
            self._ended.set()
        elif elapsed > 15 and not self.foretold and (left := re.search(r"about (\d+) s left", text)):
            self.foretold = elapsed + int(left[1])
