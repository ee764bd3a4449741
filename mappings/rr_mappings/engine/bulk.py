"""Bulk writes that account for every item."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import to_json

from rr_mappings.batching import batched_by_weight
from rr_mappings.engine.connection import BUSY, Connection, cause_of
from rr_mappings.errors import LeaseLostError, RowsRefusedError
from rr_mappings.store import Row

_CHUNK_ACTIONS = 5000
_CHUNK_BYTES = 5_000_000
_PARAMETERS = "require_alias=true&filter_path=items.*.status,items.*.error"


class Action(NamedTuple):
    id: str
    lines: bytes


def put_action(row: Row, epoch: int) -> Action:
    return Action(row["id"], _head("index", row["id"], epoch) + to_json(row) + b"\n")


def remove_action(id: str, epoch: int) -> Action:
    return Action(id, _head("delete", id, epoch))


def _head(verb: str, id: str, epoch: int) -> bytes:
    # With the epoch as the version, the engine itself refuses a writer that has been overtaken.
    return to_json({verb: {"_id": id, "version": epoch, "version_type": "external_gte"}}) + b"\n"


def write_all(connection: Connection, alias: str, actions: Iterable[Action]) -> None:
    refused: dict[str, str] = {}
    for chunk in batched_by_weight(actions, _CHUNK_ACTIONS, _CHUNK_BYTES, lambda action: len(action.lines)):
        refused |= _write(connection, alias, chunk)
    if refused:
        raise RowsRefusedError(refused)


def _write(connection: Connection, alias: str, actions: list[Action]) -> dict[str, str]:
    """Retries the items that the engine was too busy for. Returns why it refused any others."""
    refused: dict[str, str] = {}
    for _ in connection.attempts():
        body = b"".join(action.lines for action in actions)
        reply = connection.request("POST", f"/{alias}/_bulk?{_PARAMETERS}", body, allow={413})
        if reply.status == 413:
            return refused | _write_halves(connection, alias, actions)
        again = []
        for action, item in zip(actions, reply.body["items"], strict=True):
            [outcome] = item.values()
            if "error" not in outcome:
                continue
            if outcome["status"] == 409:
                raise LeaseLostError
            if outcome["status"] == 400:
                refused[action.id] = cause_of(outcome)
                continue
            failure = connection.failure(outcome["status"], outcome)
            if outcome["status"] not in BUSY:
                raise failure
            again.append(action)
        if not again:
            return refused
        actions = again
    raise failure


def _write_halves(connection: Connection, alias: str, actions: list[Action]) -> dict[str, str]:
    if len(actions) == 1:
        return {actions[0].id: "it is larger than the engine accepts in one request"}
    half = len(actions) // 2
    return _write(connection, alias, actions[:half]) | _write(connection, alias, actions[half:])
