"""A network between browser and server, on loopback, that counts every byte both ways and can be slow."""

import asyncio
import math
import threading
import time
from contextlib import suppress

from tests.support.browser import ROOM

PACKETS = 4096  # bytes that go at once


class Wire:
    def __init__(self, port, bits_a_second=math.inf, round_trip=0.0):
        self._port, self._bytes_a_second, self._round_trip = port, bits_a_second / 8, round_trip
        self._free_at = {"up": 0.0, "down": 0.0}  # all connections share one line each way
        self.reset()

    def reset(self):
        self.total, self.by_websocket, self.last = 0, 0, time.perf_counter()

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._listen(ready)])
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    async def _listen(self, ready):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://{ROOM}:{listener.sockets[0].getsockname()[1]}"
        ready.set()
        await self._done.wait()
        listener.close()

    async def _connect(self, from_browser, to_browser):
        with suppress(OSError, asyncio.CancelledError):
            await asyncio.sleep(self._round_trip)  # TCP's handshake
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            first = await from_browser.read(PACKETS)
            is_websocket = b"/_stcore/stream" in first.partition(b"\r")[0]
            try:
                await asyncio.gather(
                    self._carry("up", first, from_browser, to_server, is_websocket),
                    self._carry("down", b"", from_server, to_browser, is_websocket),
                )
            finally:
                to_server.close()
        to_browser.close()

    async def _carry(self, way, first, source, sink, is_websocket):
        under_way = asyncio.Queue()

        async def put_on_the_line(data):
            while data := data or await source.read(PACKETS):
                self.total += len(data)
                self.by_websocket += len(data) * is_websocket
                self._free_at[way] = max(self._free_at[way], time.perf_counter()) + len(data) / self._bytes_a_second
                under_way.put_nowait((self._free_at[way] + self._round_trip / 2, data))
                await asyncio.sleep(self._free_at[way] - time.perf_counter() - 0.02)  # early, so the line never idles
                data = b""
            under_way.put_nowait(None)

        async def take_off_the_line():
            while parcel := await under_way.get():
                await asyncio.sleep(parcel[0] - time.perf_counter())
                sink.write(parcel[1])
                await sink.drain()
                self.last = time.perf_counter() if len(parcel[1]) > 100 else self.last  # less is a ping
            sink.close()

        await asyncio.gather(put_on_the_line(first), take_off_the_line())


def load_whole(page, wire):
    """Wait until the charts are drawn, and nothing more comes."""
    page.wait_for_function(
        "[...document.querySelectorAll('.chart')].every(c => !c.clientWidth || c.querySelector('svg'))"
    )
    while time.perf_counter() - wire.last < 0.7:
        page.wait_for_timeout(100)
