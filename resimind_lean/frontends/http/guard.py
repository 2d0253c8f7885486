"""Who may ask, and how much they may send."""

from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 32 * 2**20
_TOO_LARGE = f"the body is larger than the limit of {LARGEST_BODY // 2**20} MB"
_PUBLIC = ("/", "/health", "/page.css", "/page.js")
_SAFETY = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
]


def is_loopback(host: str) -> bool:
    """Returns whether the name or address can only mean this machine."""
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Returns an HTTP error whose body has the form of a tool's reply."""
    return JSONResponse(
        {"status": "unknown" if status == 429 else "invalid", "error": cause}, status, headers
    )


class Guard:
    """Middleware that refuses foreign hosts and origins, a wrong token, and too large a body."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    def _objection(self, path: str, headers: Headers) -> JSONResponse | None:
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        # Without a token, a foreign name for this address means that some web page is rebinding it.
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if not self._token and not is_loopback(name):
            return refusal(403, "the Host header does not name this machine")
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return refusal(403, "requests from other sites' pages are refused")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if (
            self._token
            and path not in _PUBLIC
            and not (
                scheme.lower() == "bearer" and compare_digest(given.encode(), self._token.encode())
            )
        ):
            return refusal(
                401, "this server needs its bearer token", {"WWW-Authenticate": "Bearer"}
            )
        return refusal(413, _TOO_LARGE) if int(length) > LARGEST_BODY else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def marking(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SAFETY]
            await send(message)

        answer = self._objection(scope["path"], Headers(scope=scope)) or self._app
        await answer(scope, counting, marking)
