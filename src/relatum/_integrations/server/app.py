"""The HTTP server's routes."""

from collections.abc import Collection
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from relatum import __version__
from relatum._core.chosen import ChosenPredicate
from relatum._core.errors import InputError, OptionError
from relatum._core.options import FHMMS, Options
from relatum._core.predicates import BUILT_IN
from relatum._integrations.server.limits import BodyLimit, HostCheck
from relatum._integrations.server.pool import Pool
from relatum._integrations.server.response import AwaitedResponse, json_response
from relatum._integrations.server.schema import (
    ChunkRequest,
    Chunks,
    Explained,
    ExplainRequest,
    ExtractRequest,
    Health,
    Predicate,
    Predicates,
    Record,
    Refusal,
    Resolved,
    ResolveRequest,
)
from relatum._integrations.server.worker import Query
from relatum._io.predicates import read_predicates
from relatum._text.input import check_text
from relatum._views.page import paste_page

_RETRY_SECONDS = 1
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body is not JSON in UTF-8.",
        403: "The Host header names a host that is not allowed.",
        413: "The body is over the size limit.",
        415: "The content type is not application/json.",
        422: "A field is missing, unknown or of the wrong type, or the text or a predicate cannot be read.",
        500: "The worker that was reading the text died.",
        503: "The queue is full. Retry-After says how many seconds to wait.",
    }.items()
}
# The one rule that a page cannot set for itself.
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}


def create_app(
    pool: Pool, options: Options, *, fingerprint: str, max_bytes: int, allowed_hosts: Collection[str] | None
) -> FastAPI:
    """`fingerprint` stands for the model and its options. With None for `allowed_hosts`, any is allowed."""
    app = FastAPI(
        title="relatum",
        summary="Who is who in English text, and how they are related.",
        version=__version__,
        docs_url=None,  # FastAPI's two documentation pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            InputError: _refuse_text,
            OptionError: _refuse_text,
            RequestValidationError: _refuse_body,
        },
    )
    app.add_middleware(BodyLimit, max_bytes=max_bytes)
    if allowed_hosts is not None:
        app.add_middleware(HostCheck, allowed=allowed_hosts)
    page = paste_page()

    def answer(query: Query) -> Response:
        # Checked before the wait, during which a long answer's status goes out.
        check_text(query.text, options.max_characters)
        if query.explain and options.pronouns not in FHMMS:
            raise HTTPException(422, f"explain needs a server with --pronouns {' or '.join(FHMMS)}")
        if (ticket := pool.submit(query)) is None:
            retry = {"Retry-After": str(_RETRY_SECONDS)}
            raise HTTPException(503, "the server is busy; try again shortly", retry)
        return AwaitedResponse(pool, ticket, {"Relatum-Setup": fingerprint})

    @app.post("/extract", response_model=Record, responses=_REFUSALS)
    async def extract(body: ExtractRequest) -> Response:
        """Find the entities and the facts about them."""
        chosen = read_predicates(body.predicates)
        return answer(Query("extract", body.text, body.id, body.explain, predicates=chosen))

    @app.post("/resolve", response_model=Resolved, responses=_REFUSALS)
    async def resolve(body: ResolveRequest) -> Response:
        """Replace pronouns with the names of their entities."""
        return answer(Query("resolve", body.text, body.id))

    @app.post("/chunk", response_model=Chunks, responses=_REFUSALS)
    async def chunk(body: ChunkRequest) -> Response:
        """Cut the text into passages that stand alone."""
        return answer(Query("chunk", body.text, body.id, max_words=body.max_words))

    @app.post("/explain", response_model=Explained, responses=_REFUSALS)
    async def explain(body: ExplainRequest) -> Response:
        """Say why the pronouns of one passage got their antecedents."""
        if body.offset >= len(body.text):
            raise HTTPException(422, "offset: must lie inside the text")
        return answer(Query("explain", body.text, explain=True, offset=body.offset))

    @app.get("/predicates")
    async def predicates() -> Predicates:
        """Those that the server was started with, or else the built-in ones."""
        chosen = options.predicates or map(ChosenPredicate, BUILT_IN)
        return Predicates(predicates=list(map(Predicate.of, chosen)))

    @app.get("/health")
    async def health() -> Health:
        """Answers once the model is loaded, even if the queue is full."""
        return Health(status="ok", version=__version__)

    @app.get("/", include_in_schema=False)
    async def paste() -> HTMLResponse:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    return app


async def _refuse_text(_: Request, error: InputError | OptionError) -> Response:
    return json_response({"detail": str(error)}, 422)


async def _refuse_body(request: Request, error: RequestValidationError) -> Response:
    """One line, where FastAPI would send the whole input back."""
    first = error.errors()[0]
    if not request.headers.get("content-type", "").lower().startswith("application/json"):
        return json_response({"detail": "send a JSON object, with Content-Type: application/json"}, 415)
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']} at character {first['loc'][1]}"
        return json_response({"detail": f"the body is not valid JSON: {cause}"}, 400)
    field = first["loc"][1] if len(first["loc"]) > 1 else "the body"
    return json_response({"detail": f"{field}: {first['msg']}"}, 422)
