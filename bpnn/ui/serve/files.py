"""The files of the page, compressed once and served from memory. Streamlit would send its own uncompressed."""

import asyncio
import gzip
import hashlib
from dataclasses import dataclass
from pathlib import PurePosixPath

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_KEPT = 300  # a lesson on every page asks for about 80
STREAMLITS = ("static/", "_stcore/bidi-components/", "favicon.png")
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@dataclass(frozen=True)
class _File:
    type: str
    content: bytes
    gzipped: bytes | None
    caching: str
    tag: str


def is_page(scope: Scope, base: str) -> bool:
    """Whether this asks for the app's page, which Streamlit gives for any address that is not a file's."""
    name = scope.get("path", "").removeprefix(f"{base}/")
    return scope.get("method") == "GET" and (name == "" or name.isalpha())


class Files:
    def __init__(self, app: ASGIApp, base: str, own: dict[str, bytes], head: str) -> None:
        self._app, self._base, self._own, self._head = app, base, own, head.encode()
        self._kept: LRUCache[str, asyncio.Task[_File | None]] = LRUCache(MAX_KEPT)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = "" if is_page(scope, self._base) else scope.get("path", "/").removeprefix(f"{self._base}/")
        if scope.get("method") == "GET" and (not name or name in self._own or name.startswith(STREAMLITS)):
            if name not in self._kept:  # all who ask meanwhile wait for this one task
                self._kept[name] = asyncio.create_task(self._load(name, scope))
            if file := await asyncio.shield(self._kept[name]):
                return await _response(file, Headers(scope=scope))(scope, receive, send)
            self._kept.pop(name, None)
        await self._app(scope, receive, send)

    async def _load(self, name: str, scope: Scope) -> _File | None:
        if name in self._own:
            type, content = _TYPES[PurePosixPath(name).suffix], self._own[name]
        else:
            status, type, content = await self._from_streamlit(scope)
            if status != 200 or (name and "html" in type):  # its page stands in for a file that it lacks
                return None
        if not name:
            content = content.replace(b"</head>", self._head + b"</head>").replace(b">Streamlit<", b">bpnn<")
        is_text = type.startswith("text/") or "javascript" in type
        gzipped = await asyncio.to_thread(gzip.compress, content, mtime=0) if is_text else None
        is_hashed = name in self._own or name.startswith("static/")
        caching = "public, max-age=31536000, immutable" if is_hashed else "no-cache"
        return _File(type, content, gzipped, caching, f'W/"{hashlib.sha256(content).hexdigest()[:16]}"')

    async def _from_streamlit(self, scope: Scope) -> tuple[int, str, bytes]:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        never_disconnects = asyncio.Queue[Message]().get
        await self._app({**scope, "headers": [], "extensions": {}}, never_disconnects, collect)
        start, *parts = messages
        type = Headers(raw=start["headers"]).get("content-type", "")
        return start["status"], type, b"".join(part.get("body", b"") for part in parts)


def _response(file: _File, asked: Headers) -> Response:
    headers = {"Cache-Control": file.caching, "ETag": file.tag, "Vary": "Accept-Encoding"}
    if asked.get("if-none-match") == file.tag:
        return Response(None, 304, headers)
    if file.gzipped and "gzip" in asked.get("accept-encoding", ""):
        return Response(file.gzipped, headers=headers | {"Content-Encoding": "gzip"}, media_type=file.type)
    return Response(file.content, headers=headers, media_type=file.type)
