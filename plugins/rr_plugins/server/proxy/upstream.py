"""Sends callers' requests to the engine, and its replies back. It never holds our own credentials."""

import ssl
from collections.abc import AsyncIterable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import aiohttp
from starlette.types import Send
from yarl import URL

from rr_plugins.server.proxy.refusal import RefusedError

Headers = Sequence[tuple[str, str]]
"""With names in lower case."""

_HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te"}
    | {"trailer", "transfer-encoding", "upgrade", "expect", "host"}
)
_CONNECT_SECONDS = 10


def end_to_end(raw: Iterable[tuple[bytes, bytes]]) -> list[tuple[str, str]]:
    """Without the headers that concern one connection only."""
    headers = [(name.decode("latin-1").lower(), value.decode(errors="replace")) for name, value in raw]
    named = {
        each.strip().lower() for name, value in headers if name == "connection" for each in value.split(",")
    }
    return without(headers, _HOP_BY_HOP | named if named else _HOP_BY_HOP)


def without(headers: Headers, names: Collection[str]) -> list[tuple[str, str]]:
    return [header for header in headers if header[0] not in names]


@dataclass(frozen=True, slots=True)
class Outgoing:
    method: str
    target: str
    """The path and query, encoded as the caller encoded them."""
    headers: Headers
    body: bytes | AsyncIterable[bytes] | None = None

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key == name), "")

    def with_header(self, name: str, value: str) -> "Outgoing":
        return replace(self, headers=[*without(self.headers, (name,)), (name, value)])


class Upstream:
    def __init__(self, url: str, ca_file: Path | None) -> None:
        self._url = url
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=ssl.create_default_context(cafile=ca_file)),
            timeout=aiohttp.ClientTimeout(
                sock_connect=_CONNECT_SECONDS
            ),  # how long to wait is the caller's choice
            cookie_jar=aiohttp.DummyCookieJar(),  # one caller's session must not reach another
            skip_auto_headers=("accept", "accept-encoding", "content-type", "user-agent"),
            auto_decompress=False,
            max_field_size=65_536,
        )

    async def open(self, request: Outgoing) -> aiohttp.ClientResponse:
        url = URL(self._url + request.target, encoded=True)
        try:
            return await self._session.request(
                request.method, url, headers=request.headers, data=request.body or None, allow_redirects=False
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnreachableError(error) from error

    async def close(self) -> None:
        await self._session.close()


class UnreachableError(RefusedError):
    def __init__(self, error: Exception) -> None:
        super().__init__(
            502, "engine_unreachable", f"rr-index got no answer from the engine ({type(error).__name__})."
        )


async def relay(
    reply: aiohttp.ClientResponse, send: Send, extra: Headers = (), body: bytes | None = None
) -> None:
    """Streams the reply, unless its `body` has been read already."""
    async with reply:
        headers = [
            (name.encode(), value.encode()) for name, value in (*end_to_end(reply.raw_headers), *extra)
        ]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        while body is None:
            chunk = await reply.content.readany()
            if reply.content.at_eof():
                body = chunk
            else:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": body})
