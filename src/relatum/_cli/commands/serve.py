"""`relatum serve`."""

import logging
import socket
import sys
from ipaddress import ip_address
from typing import Annotated

import typer

from relatum._cli import options as option
from relatum._core.errors import RelatumError
from relatum._core.extras import require
from relatum._core.options import Options
from relatum._model.folder import read_model

logger = logging.getLogger(__name__)


@option.with_model_options
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here. The default is for this machine only.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    max_bytes: Annotated[
        int, typer.Option(metavar="N", min=1, help="Refuse a larger request, with 413.")
    ] = 1_000_000,
    queue_size: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many requests may wait. Others get 503.")
    ] = 64,
    *,
    model: str,
    options: Options,
) -> None:
    """Answer HTTP requests, and show a page to paste text into."""
    require("serve", "the server", "fastapi", "uvicorn")
    import uvicorn

    from relatum._integrations.server import Readers, create_app

    with _listen(host, port) as listener:
        app = create_app(Readers.of(read_model(model), options), max_bytes=max_bytes, queue_size=queue_size)
        address, port = listener.getsockname()[:2]
        if not ip_address(address).is_loopback:
            logger.warning("other machines can reach this server, which has no authentication or encryption")
        url = (
            f"http://[{address}]:{port}" if listener.family == socket.AF_INET6 else f"http://{address}:{port}"
        )
        print(f"Serving on {url}/ until Ctrl+C", file=sys.stderr, flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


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
