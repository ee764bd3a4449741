"""Requests to the engine: which client sends them, when they are retried, and what a failure is called."""

import random
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import to_json

from rr_mappings.engine.address import Address, address_of
from rr_mappings.engine.clients import Client, ElasticsearchClient, NoReplyError, OpenSearchClient, Reply
from rr_mappings.errors import StoreAccessError, StoreError
from rr_mappings.settings import Settings

BUSY = frozenset({429, 502, 503, 504})
_FIRST_WAIT = 0.1
_LONGEST_WAIT = 10.0
_UNREACHABLE = {
    "certificate": "its certificate is not trusted; name the authority's certificate in RR_CA_FILE",
    "wrong_version_number": "it does not speak TLS; try http://",
    "record layer failure": "it does not speak TLS; try http://",
    "refused": "the connection was refused; check the URL, and that the engine is running",
    "timed out": "it did not answer in time",
    "resolve": "the host's name is unknown",
    "closed connection": "it closed the connection; if it uses TLS, try https://",
}


@dataclass(frozen=True, slots=True)
class Connection:
    address: Address
    client: Client
    retry_seconds: float

    def request(self, method: str, target: str, body: Any = None, allow: Collection[int] = ()) -> Reply:
        """Send JSON, or NDJSON if `body` is bytes. Every request must be safe to send twice."""
        headers = {"accept": "application/json"}
        if self.address.authorization:
            headers["authorization"] = self.address.authorization
        if isinstance(body, bytes):
            headers["content-type"] = "application/x-ndjson"
        elif body is not None:
            headers["content-type"] = "application/json"
            body = to_json(body)
        for _ in self.attempts():
            try:
                reply = self.client.send(method, target, headers, body)
            except NoReplyError as error:
                failure = self._unreachable(str(error))
                continue
            if reply.status == 200 or reply.status in allow:
                return reply
            failure = self.failure(reply.status, reply.body)
            if reply.status not in BUSY:
                break
        raise failure

    def attempts(self) -> Iterator[None]:
        """Yields at once, then after ever longer waits until the time for retries is spent."""
        yield
        deadline = time.monotonic() + self.retry_seconds
        wait = _FIRST_WAIT
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, wait * random.uniform(0.5, 1)))
            wait = min(2 * wait, _LONGEST_WAIT)
            yield

    def failure(self, status: int, body: Any) -> StoreError:
        engine = f"The engine at {self.address.url}"
        if status == 401:
            if self.address.authorization:
                return StoreAccessError(f"{engine} did not accept the credentials.")
            return StoreAccessError(
                f"{engine} wants credentials: set RR_API_KEY, or RR_USERNAME and RR_PASSWORD."
            )
        cause = cause_of(body) or f"status {status}"
        if status == 403 and "block" not in cause:
            return StoreAccessError(f"{engine} does not allow this user to do that ({cause}).")
        if "disk usage" in cause:
            return StoreError(f"{engine} has a full disk: free some space, and run the command again.")
        if status in BUSY:
            return StoreError(f"{engine} is busy or unavailable ({cause}): run the command again later.")
        return StoreError(f"{engine} refused a request ({cause}).")

    def acting_as(self, authorization: str | None) -> "Connection":
        return replace(self, address=Address(self.address.url, authorization))

    def _unreachable(self, detail: str) -> StoreError:
        causes = (cause for sign, cause in _UNREACHABLE.items() if sign in detail.lower())
        cause = next(causes, "the connection failed")
        return StoreError(f"Cannot reach the engine at {self.address.url}: {cause}.")


def cause_of(body: Any) -> str:
    """The engine's own reason, from a failed reply or bulk item."""
    error = body.get("error") if isinstance(body, dict) else None
    if isinstance(error, dict):
        root = (error.get("root_cause") or [error])[0]
        return f"{root.get('type')}: {root.get('reason')}"[:400]
    return error[:400] if isinstance(error, str) else ""


def connect(settings: Settings) -> Connection:
    """Ask the server what it is, and take its maker's client."""
    address = address_of(settings)
    # opensearch-py asks first, because it talks to any server. A wrong URL should fail at once: no retries.
    probe = Connection(address, OpenSearchClient(address.url, settings), retry_seconds=0)
    reply = probe.request("GET", "/", allow={403, 404, *BUSY})
    if reply.status == 403 or reply.status in BUSY:  # it will not say, and this client suits either
        return replace(probe, retry_seconds=settings.retry_seconds)
    version = reply.body.get("version") if isinstance(reply.body, dict) else None
    if not isinstance(version, dict):
        raise StoreError(f"The server at {address.url} is neither Elasticsearch nor OpenSearch.")
    if version.get("distribution") == "opensearch" or str(version.get("number")).startswith("7."):
        # OpenSearch can be set to call itself 7.10, and the Elasticsearch client speaks only to 8 and later.
        return replace(probe, retry_seconds=settings.retry_seconds)
    probe.client.close()
    return Connection(address, ElasticsearchClient(address.url, settings), settings.retry_seconds)
