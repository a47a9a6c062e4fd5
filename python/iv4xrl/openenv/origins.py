"""Keeps other sites' pages out: a browser lets any page open a WebSocket to this machine."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class SameOrigin:
    """Only browsers send an origin, so other clients always pass."""

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app = app
        self._local = local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and not self._admits(Headers(scope=scope)):
            refusal = PlainTextResponse("pages of other sites may not use this server", 403)
            app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        if "origin" not in headers:
            return True
        try:
            origin = urlsplit(headers["origin"])
        except ValueError:
            return False
        # A site can point its own name at 127.0.0.1, and is then its own origin.
        named_well = not self._local or is_loopback(origin.hostname)
        return named_well and origin.netloc == headers.get("host")
