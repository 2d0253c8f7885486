"""The application, and the server that runs it."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from resimind_lean import __version__
from resimind_lean.errors import InputError
from resimind_lean.frontends.http import kimina, views
from resimind_lean.frontends.http.guard import Guard, is_loopback, refusal
from resimind_lean.frontends.http.queue import Queue
from resimind_lean.frontends.tools import TOOLS
from resimind_lean.frontends.tools.base import Tool, Workbench
from resimind_lean.frontends.typesetting.sections import STYLE
from resimind_lean.lean.toolchain import notify

_PAGE = Path(__file__).with_name("page")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The body is not JSON."},
    401: {"description": "The bearer token is missing or wrong."},
    403: {"description": "The Host or Origin is foreign."},
    413: {"description": "The body is too large."},
    422: {"description": "`error` names the field at fault."},
    429: {"description": "The queue is full. See Retry-After."},
}


def application(bench: Workbench, *, queue_length: int, token: str | None = None) -> FastAPI:
    """Returns the ASGI application. It holds `queue_length` requests at most, and refuses more."""
    # FastAPI's own documentation pages load scripts from elsewhere, so they are off.
    app = FastAPI(
        title="resimind-lean",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        responses=_REFUSALS,
    )
    queue = Queue(bench.session, queue_length)
    app.add_middleware(Guard, token=token)
    app.include_router(kimina.router(bench.session, queue))

    def endpoint(tool: type[Tool]) -> Callable[..., Awaitable[Response]]:
        async def answer(arguments: Tool, request: Request) -> Response:
            reply = await queue.run(request, lambda: to_json(arguments.answer(bench)))
            return Response(reply, media_type="application/json")

        answer.__annotations__["arguments"] = tool
        return answer

    for name, tool in TOOLS.items():
        app.post(
            f"/tools/{name}", operation_id=name, name=name, description=tool.__doc__, tags=["tools"]
        )(endpoint(tool))
    for name, tool in (("typeset", views.Typeset), ("graph", views.Graph)):
        app.post(f"/page/{name}", name=name, description=tool.__doc__, tags=["page"])(
            endpoint(tool)
        )

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        return {"status": "ok", "waiting": queue.load}

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        # Kimina's `Lean4Client` asks here whether the server is up.
        if request.headers.get("accept", "").startswith("application/json"):
            return JSONResponse(await health(), headers={"Vary": "Accept"})
        return FileResponse(_PAGE / "index.html", headers={"Vary": "Accept"})

    @app.get("/page.js", include_in_schema=False)
    async def script() -> Response:
        return FileResponse(_PAGE / "page.js")

    @app.get("/page.css", include_in_schema=False)
    async def style() -> Response:
        return Response(STYLE + (_PAGE / "page.css").read_text("utf-8"), media_type="text/css")

    @app.exception_handler(RequestValidationError)
    async def unreadable(_: Request, error: RequestValidationError) -> Response:
        return refusal(422, str(InputError.of(error, "")).encode(errors="replace").decode())

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, dict(error.headers or {}))

    return app


def serve(bench: Workbench, host: str, port: int, *, queue_length: int, token: str | None) -> None:
    """Serves the application until it is interrupted.

    Raises `InputError` if it cannot listen there, or if the host is not a loopback address and
    there is no token.
    """
    if not token and not is_loopback(host):
        raise InputError(
            f"{host} is not a loopback address, so it needs a token; set RESIMIND_TOKEN"
        )
    try:
        listening = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = application(bench, queue_length=queue_length, token=token)
    notify(
        f"listening on http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}"
    )
    config = uvicorn.Config(
        app, log_level="warning", timeout_graceful_shutdown=2, proxy_headers=False, ws="none"
    )
    uvicorn.Server(config).run([listening])
