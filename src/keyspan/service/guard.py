"""What every request must pass: its host, its origin, its token and its size."""

import hmac
import ipaddress
import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from keyspan.errors import OptionError

MOST_BYTES = 10_000_000
_SHORTEST_TOKEN = 8
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """Where a server listens, and who may use it."""

    host: str = "127.0.0.1"
    token: str | None = None
    names: Sequence[str] = ()  # by which others call this machine

    def __post_init__(self) -> None:
        if not self.token and not _is_loopback(self.host):
            raise OptionError(
                f"Other machines can reach {self.host!r}, so a token is needed. "
                "Give --token or set KEYSPAN_TOKEN."
            )
        if self.token and not (len(self.token) >= _SHORTEST_TOKEN and self.token.isascii()):
            raise OptionError(f"Give a token of {_SHORTEST_TOKEN} ASCII characters or more.")

    def knows(self, name: str) -> bool:
        """A page of another site can point its own name at this machine, but not an address."""
        if _is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        is_own = _address(name) is not None or name == socket.gethostname().lower()
        return is_own and not _is_loopback(self.host)


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access
    larger: Mapping[str, int] = field(default_factory=dict)  # paths that take more bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, most = Headers(scope=scope), self.larger.get(scope["path"], MOST_BYTES)
        refusal = self._refusal(scope["path"], headers)
        body = None if refusal else await _body(headers, receive, most)
        if body is None:
            status, detail = refusal or (413, f"The request is over {most:,} bytes. Split it.")
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            answer = JSONResponse({"detail": detail}, status, challenge)
            return await answer(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, receive_again, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        if not self.access.knows(_name(host)):
            return 403, "This server does not go by that Host. Start it with --allow-host NAME."
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}"):
            return 403, "Pages of another Origin may not use this server."
        if path in ("/", "/health") or path.startswith("/static/"):  # these hold no user's text
            return None
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return 403, "Pages of another Origin may not use this server."
        given = headers.get("authorization", "").encode("latin-1")
        if self.access.token and not hmac.compare_digest(
            given, f"Bearer {self.access.token}".encode()
        ):
            return 401, "Send the token as 'Authorization: Bearer', or open the link with #token=."
        return None


async def _body(headers: Headers, receive: Receive, most: int) -> bytes | None:
    if int(headers.get("content-length", 0)) > most:
        return None
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > most:
            return None
    return bytes(body)


def _name(host: str) -> str:
    try:
        return "" if set(host) & set("@/?#\\") else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)
