"""Listening, and stopping."""

import os
import socket
import sys
from dataclasses import replace
from functools import partial
from hashlib import sha256
from ipaddress import ip_address
from logging import getLogger
from types import FrameType

import uvicorn
from fastapi import FastAPI

from relatum._batch.work import Setup
from relatum._core.errors import RelatumError
from relatum._integrations.server.answers import ModelAnswerer
from relatum._integrations.server.app import create_app
from relatum._integrations.server.pool import Pool

logger = getLogger(__name__)


def serve(
    setup: Setup,
    *,
    host: str,
    port: int,
    allowed_hosts: list[str],
    workers: int,
    max_bytes: int,
    queue_size: int,
) -> None:
    options, pool = setup.options, Pool(workers, queue_size)
    # Short texts gain little from threads, which would only contend with those of a long one.
    threads = 1, options.threads or max(options.thread_count // workers, 1)
    loaders = (partial(ModelAnswerer, setup.model, replace(options, threads=each)) for each in threads)
    with _listen(host, port) as listener, pool.running(*loaders):
        address, port = listener.getsockname()[:2]
        is_local = ip_address(address).is_loopback
        if not is_local:
            logger.warning("other machines can reach this server, which has no authentication or encryption")
        app = create_app(
            pool,
            options,
            fingerprint=sha256(repr(setup).encode()).hexdigest()[:16],
            max_bytes=max_bytes,
            allowed_hosts=[host, *allowed_hosts] if is_local or allowed_hosts else None,
        )
        shown = f"[{address}]" if listener.family == socket.AF_INET6 else address
        print(f"Serving on http://{shown}:{port}/ until Ctrl+C", file=sys.stderr, flush=True)
        _Server(app, pool).run([listener])


class _Server(uvicorn.Server):
    """A first signal lets the requests under way finish, and a second one does not."""

    def __init__(self, app: FastAPI, pool: Pool) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", lifespan="off"))
        self._pool = pool

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit:
            self._pool.close()
            os._exit(128 + sig)  # uvicorn would cancel each request with a traceback
        super().handle_exit(sig, frame)  # before the message, which a second signal may follow at once
        if count := len(self.server_state.tasks):
            waiting = (
                f"Waiting for {count} request{'s' * (count > 1)} to finish. Press Ctrl+C again to stop now"
            )
            print(waiting, file=sys.stderr, flush=True)


def _listen(host: str, port: int) -> socket.socket:
    """Opened here, since uvicorn neither fails in one line nor tells which port it took."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise RelatumError(f"cannot listen: {error.strerror}; choose another --host or --port") from error
    # asyncio does this only for sockets of its own. Without it, each answer waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
