"""Turning newcomers away from a full server. A cookie tells them from a student who refreshes, or whose Wi-Fi drops."""

import os
import secrets
import time
from collections import Counter, deque

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bpnn.errors import InputError
from bpnn.ui.serve.files import is_page

USUAL_MOST = 300
FILES_EACH, FILES_BESIDES = 4, 64
LOADING_SECONDS, AWAY_SECONDS = 60, 600
COOKIE = "bpnn_seat"


def most_students(open_files: int) -> int:
    wanted = os.environ.get("BPNN_MAX_STUDENTS", str(USUAL_MOST))
    if not (wanted.isdecimal() and int(wanted)):
        raise InputError(f"BPNN_MAX_STUDENTS must be a whole number from 1, not {wanted!r}.")
    return min(int(wanted), max(1, (open_files - FILES_BESIDES) // FILES_EACH))


class Seats:
    """A seat is an open tab. It is held from when the page is sent, or a rush would all find room and not get in."""

    def __init__(self, app: ASGIApp, most: int, base: str, full_page: str) -> None:
        self._app, self._most, self._base = app, most, base
        self._full = HTMLResponse(full_page, 503, {"Retry-After": "20", "Cache-Control": "no-store"})
        self._connected: Counter[str] = Counter()  # by cookie
        self._expected: TTLCache[str, None] = TTLCache(20 * most, AWAY_SECONDS)  # let in, or here a moment ago
        self._loading: deque[float] = deque()  # until when each such seat is held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._connect(scope, receive, send)
        elif is_page(scope, self._base):
            await self._let_in(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _has_room(self, cookie: str, taken: int) -> bool:
        is_known = bool(cookie) and (cookie in self._connected or cookie in self._expected)
        return taken < self._most * (1.5 if is_known else 1)

    async def _let_in(self, scope: Scope, receive: Receive, send: Send) -> None:
        while self._loading and self._loading[0] < time.monotonic():
            self._loading.popleft()
        cookie = _cookie(scope)
        if not self._has_room(cookie, self._connected.total() + len(self._loading)):
            return await self._full(scope, receive, send)
        cookie = cookie or secrets.token_hex(8)
        self._expected[cookie] = None
        self._loading.append(time.monotonic() + LOADING_SECONDS)

        async def with_the_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                value = f"{COOKIE}={cookie}; Path={self._base or '/'}; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", value)
            await send(message)

        await self._app(scope, receive, with_the_cookie)

    async def _connect(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._has_room(cookie := _cookie(scope), self._connected.total()):
            return await send({"type": "websocket.close"})
        if self._loading:  # anyone's, as a frame in another site sends no cookie
            self._loading.popleft()
        self._connected[cookie] += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._connected -= Counter([cookie])
            self._expected[cookie] = None


def _cookie(scope: Scope) -> str:
    sent = HTTPConnection(scope).cookies.get(COOKIE, "")
    return sent if sent.isascii() and sent.isalnum() and len(sent) == 16 else ""
