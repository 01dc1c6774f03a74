"""The HTTP server's routes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from relatum import __version__
from relatum._core.document import Document
from relatum._core.errors import InputError
from relatum._core.options import FHMMS, Options
from relatum._integrations.server_limits import BodyLimit, WorkQueue
from relatum._integrations.server_schema import (
    ExtractRequest,
    Health,
    Record,
    Refusal,
    Resolved,
    ResolveRequest,
)
from relatum._io.results.jsonl import json_line
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._views.page import paste_page

Read = Callable[[str, str | int | None], Document]

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body is not JSON in UTF-8.",
        413: "The body is over the size limit.",
        415: "The content type is not application/json.",
        422: "A field is missing, unknown or of the wrong type, or the text cannot be read.",
        503: "The queue is full. Retry-After says how many seconds to wait.",
    }.items()
}
# The one rule that a page cannot set for itself.
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}


@dataclass(frozen=True)
class Readers:
    """A way to read a text for each kind of request."""

    extract: Read
    resolve: Read
    explain: Read | None

    @classmethod
    def of(cls, model: Model, options: Options) -> Self:
        """They share one encoder."""
        engine = Engine(model, options)
        engine.read("Ready.")  # loads the tokenizer, so that the first client need not wait for it

        def variant(**changes: Any) -> Read:
            return Engine(model, replace(options, **changes), engine.analyser).read

        explain = variant(explain=True) if options.pronouns in FHMMS else None
        return cls(engine.read, variant(relations="none"), explain)


def create_app(readers: Readers, *, max_bytes: int, queue_size: int) -> FastAPI:
    app = FastAPI(
        title="relatum",
        summary="Who is who in English text, and how they are related.",
        version=__version__,
        docs_url=None,  # FastAPI's two documentation pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={InputError: _refuse_text, RequestValidationError: _refuse_body},
    )
    app.add_middleware(BodyLimit, max_bytes=max_bytes)
    queue = WorkQueue(queue_size)
    page = paste_page(explain=readers.explain is not None)

    @app.post("/extract", response_model=Record, responses=_REFUSALS)
    async def extract(body: ExtractRequest, request: Request) -> Response:
        """Find the entities and the relations between them."""
        read = readers.explain if body.explain else readers.extract
        if read is None:
            raise HTTPException(422, f"explain needs a server with --pronouns {' or '.join(FHMMS)}")
        return await queue.run(lambda: _json(read(body.text, body.id).to_dict()), request)

    @app.post("/resolve", response_model=Resolved, responses=_REFUSALS)
    async def resolve(body: ResolveRequest, request: Request) -> Response:
        """Replace pronouns with the names of their entities."""
        document = await queue.run(lambda: readers.resolve(body.text, body.id), request)
        return _json({"id": document.id, "text": document.text, "resolved": document.resolved_text()})

    @app.get("/health")
    async def health() -> Health:
        """Answers once the model is loaded, even if the queue is full."""
        return Health(status="ok", version=__version__)

    @app.get("/", include_in_schema=False)
    async def paste() -> HTMLResponse:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    return app


def _json(record: dict[str, Any], status: int = 200) -> Response:
    """The bytes that the command line writes. Unlike FastAPI's, they can carry a lone surrogate."""
    return Response(json_line(record), status, media_type="application/json")


async def _refuse_text(_: Request, error: InputError) -> Response:
    return _json({"detail": str(error)}, 422)


async def _refuse_body(request: Request, error: RequestValidationError) -> Response:
    """One line, where FastAPI would send the whole input back."""
    first = error.errors()[0]
    if not request.headers.get("content-type", "").lower().startswith("application/json"):
        return _json({"detail": "send a JSON object, with Content-Type: application/json"}, 415)
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']} at character {first['loc'][1]}"
        return _json({"detail": f"the body is not valid JSON: {cause}"}, 400)
    field = first["loc"][1] if len(first["loc"]) > 1 else "the body"
    return _json({"detail": f"{field}: {first['msg']}"}, 422)
