"""What keeps the server's memory and waiting times bounded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from anyio import Lock, to_thread
from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

T = TypeVar("T")

_RETRY_SECONDS = 1
_CLIENT_CLOSED_REQUEST = 499


@dataclass
class BodyLimit:
    """Middleware that refuses a body once it is known to be too large, whether it is chunked or not."""

    app: ASGIApp
    max_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def limited_receive() -> Message:
            nonlocal received
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            self._check(received)
            return message

        await self.app(scope, limited_receive if scope["type"] == "http" else receive, send)

    def _check(self, size: int) -> None:
        if size > self.max_bytes:
            raise HTTPException(
                413,
                f"the request is over the limit of {self.max_bytes:,} bytes; "
                "split the text, or raise --max-bytes",
            )


class WorkQueue:
    """Runs one job at a time, in order and off the event loop, while at most `size` others wait."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._admitted = 0  # only the event loop's thread touches it
        self._turn = Lock()

    async def run(self, job: Callable[[], T], request: Request) -> T:
        if self._admitted > self._size:
            raise HTTPException(
                503,
                "the server is busy; try again shortly",
                headers={"Retry-After": str(_RETRY_SECONDS)},
            )
        self._admitted += 1
        try:
            async with self._turn:
                if await request.is_disconnected():  # work for nobody would keep a busy server behind
                    raise HTTPException(_CLIENT_CLOSED_REQUEST, "the client has gone")
                return await to_thread.run_sync(job)
        finally:
            self._admitted -= 1
