"""Sending an answer that may take minutes."""

import asyncio
import logging
import zlib
from typing import Any

from fastapi import Response
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from relatum._core.errors import InputError, OptionError
from relatum._integrations.server.pool import Pool, Ticket
from relatum._io.results.jsonl import json_line

logger = logging.getLogger(__name__)

JSON_LINES = "application/x-ndjson"
KEEP_ALIVE_SECONDS = 20.0
"""Proxies give up on a silent server: nginx after 60 seconds, and others after 30."""
_PROGRESS_SECONDS = 0.25


def json_response(record: dict[str, Any], status: int = 200) -> Response:
    """The bytes that the command line writes. Unlike FastAPI's, they can carry a lone surrogate."""
    return Response(json_line(record), status, media_type="application/json")


class AwaitedResponse(Response):
    """Waits for a ticket's answer, and gives the ticket up if the client leaves.

    Meanwhile a client that accepts JSON Lines gets reports of progress, and any other gets spaces, which JSON
    allows before a value.
    """

    def __init__(self, pool: Pool, ticket: Ticket, headers: dict[str, str]) -> None:
        super().__init__(headers=headers | {"X-Accel-Buffering": "no"})
        del self.headers["content-length"]
        self._pool, self._ticket = pool, ticket
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        as_lines = JSON_LINES in Headers(scope=scope).get("accept", "")
        self.headers["content-type"] = JSON_LINES if as_lines else "application/json"
        if not await self._wait(receive, send, as_lines=as_lines):
            return
        if (error := self._ticket.answer.exception()) is None:
            *pieces, last = self._ticket.answer.result()
            for piece in pieces:
                await self._send(send, zlib.decompress(piece))
            await self._send(send, zlib.decompress(last), is_last=True)
            return
        status = 422 if isinstance(error, InputError | OptionError) else 500
        if status == 500:
            logger.error("%s", error)
        if not self._has_begun:
            await json_response({"detail": str(error)}, status)(scope, receive, send)
        elif as_lines:
            await self._send(send, json_line({"detail": str(error)}).encode(), is_last=True)
        # Otherwise the status has gone out as 200, and only a broken connection can tell the client better.

    async def _wait(self, receive: Receive, send: Send, *, as_lines: bool) -> bool:
        """Whether the client is still there when the answer is."""
        answered = asyncio.wrap_future(self._ticket.answer)
        answered.add_done_callback(
            asyncio.Future.exception
        )  # or asyncio would log an abandoned ticket's error
        left = asyncio.ensure_future(receive())  # the body has been read, so only a disconnection can come
        either: list[asyncio.Future[Any]] = [answered, left]
        try:
            while True:
                seconds = _PROGRESS_SECONDS if as_lines else KEEP_ALIVE_SECONDS
                await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
                if answered.done() or left.done():
                    return not left.done()
                filler = json_line({"progress": self._ticket.progress}) if as_lines else " "
                await self._send(send, filler.encode())
        finally:
            left.cancel()
            if not answered.done():
                self._pool.abandon(self._ticket)

    async def _send(self, send: Send, body: bytes, *, is_last: bool = False) -> None:
        if not self._has_begun:
            self._has_begun = True
            if is_last:
                self.headers["content-length"] = str(len(body))
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": body, "more_body": not is_last})
