"""`relatum serve`."""

from typing import Annotated

import typer

from relatum._batch.work import Setup
from relatum._cli import options as option
from relatum._core.extras import require
from relatum._core.options import Options


@option.with_model_options
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here. The default is for this machine only.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer requests for this host name. Can be repeated."),
    ] = None,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, help="Long texts to read at once. Short ones have one more.")
    ] = 1,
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
    from relatum._integrations.server import running

    running.serve(
        Setup.of(model, options),
        host=host,
        port=port,
        allowed_hosts=allow_host or [],
        workers=workers,
        max_bytes=max_bytes,
        queue_size=queue_size,
    )
