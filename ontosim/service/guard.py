"""What every request passes first: the token or a local host name, and the limit on its size."""

import ipaddress
import os
import secrets
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontosim.service.schemas import MAX_BODY_BYTES

# These hold no ontology content. The page must load before it can ask for the token.
_OPEN_PATHS = ("/", "/health", "/v1/health", "/openapi.json")
_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def failure(status: int, code: str, message: str, suggestions: Sequence[str] = ()) -> JSONResponse:
    valid = message.encode(errors="replace").decode()
    return JSONResponse(
        {"error": {"code": code, "message": valid, "suggestions": suggestions}}, status
    )


def is_open_path(path: str) -> bool:
    return path in _OPEN_PATHS or path.startswith("/page/")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        body, more, size = bytearray(), True, 0
        # A client that is still sending would miss the answer, so some more is read and dropped.
        while more and size <= 10 * MAX_BODY_BYTES:
            message = await receive()
            if message["type"] != "http.request":
                return
            size, more = size + len(message.get("body", b"")), message.get("more_body", False)
            if size <= MAX_BODY_BYTES and refusal is None:
                body += message.get("body", b"")
        if refusal is None and size > MAX_BODY_BYTES:
            refusal = failure(
                413, "too_large", f"The body is over {MAX_BODY_BYTES:,} bytes. Split it."
            )
        replay = [{"type": "http.request", "body": bytes(body)}]

        async def receive_again() -> Message:
            return replay.pop() if replay else await receive()

        await (refusal or self._app)(scope, receive_again, send_safely)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if self._token is None:
            # Otherwise any web page could reach the server, by pointing its own name at 127.0.0.1.
            host = headers.get("host", "")
            name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
            if is_loopback(name):
                return None
            return failure(403, "wrong_host", "Use localhost, or start the server with a token.")
        if is_open_path(scope["path"]):
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secrets.compare_digest(
            given.encode("latin-1"), os.fsencode(self._token)
        ):
            return None
        refusal = failure(401, "unauthorised", "Send the header 'Authorization: Bearer TOKEN'.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal
