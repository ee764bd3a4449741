"""The index behind each alias. It is named for the format in which it was made, which may be an old one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rr_mappings.engine.connection import Connection, cause_of
from rr_mappings.errors import StoreError


@dataclass(frozen=True, slots=True)
class Index:
    name: str
    aliases: Mapping[str, Mapping[str, Any]]
    settings: Mapping[str, Any]


def index_name(alias: str, version: int) -> str:
    return f"{alias}-v{version}"


def index_behind(connection: Connection, alias: str) -> Index | None:
    reply = connection.request("GET", f"/{alias}", allow={404})
    if reply.status == 404:
        return None
    (name, index), *others = reply.body.items()
    if others or name == alias:
        raise StoreError(
            f"{connection.address.url} has an index called {alias} that is not ours: use --name."
        )
    return Index(name, index["aliases"], index["settings"]["index"])


def create_index(connection: Connection, name: str, body: Mapping[str, Any]) -> None:
    """It is no error if another process, or an earlier try, has made it."""
    reply = connection.request("PUT", f"/{name}", body, allow={400})
    if reply.status == 400 and "resource_already_exists" not in cause_of(reply.body):
        raise connection.failure(reply.status, reply.body)
