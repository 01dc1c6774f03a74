"""Middleware that refuses requests before they cost anything."""

from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relatum._integrations.server.response import json_response


@dataclass
class BodyLimit:
    """Refuses a body once it is known to be too large, whether it is chunked or not."""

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


@dataclass
class HostCheck:
    """A web site can point its own name at this machine, and its pages could then call a local server."""

    app: ASGIApp
    allowed: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        host = Headers(scope=scope).get("host", "localhost")
        if self._allows(host):
            await self.app(scope, receive, send)
        else:
            detail = (
                f"the host {host!r:.100} is not allowed; start the server with --allow-host and that name"
            )
            await json_response({"detail": detail}, 403)(scope, receive, send)

    def _allows(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            names = {"localhost", *map(str.lower, self.allowed)}
            return not names.isdisjoint((name, host.lower())) or ip_address(name).is_loopback
        except ValueError:  # a name that is no address, or nothing of either kind
            return False
