"""Tables of JSON rows in SQLite, each with a side table of its keys."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import from_json, to_json

from rr_mappings.batching import batched
from rr_mappings.embedded.database import Database
from rr_mappings.errors import LeaseLostError, RowsRefusedError
from rr_mappings.schema import fields_of, keys_of
from rr_mappings.store import Row, State, Table

_PAGE = 500
_ROWS_A_TRANSACTION = 20_000
_LISTED = "(SELECT value FROM json_each(?))"


def _listed(values: Iterable[str | int]) -> str:
    return to_json(list(values)).decode()


def _parsed(body: bytes, fields: Sequence[str] | None) -> Row:
    row: Row = from_json(body, cache_strings="keys")
    return row if fields is None else {field: row[field] for field in ("id", *fields) if field in row}


def _key_values(row: Row, keys: Sequence[str]) -> Iterator[tuple[str, str]]:
    for key in keys:
        held = row.get(key)
        if isinstance(held, list | tuple):
            yield from ((key, value) for value in held)
        elif held is not None:
            yield key, held


class Tables:
    """A row's `number` is its place in SQLite. Table names in the SQL come only from the `Table` enum."""

    def __init__(self, database: Database, prefix: str = "") -> None:
        """Tables with a prefix are aside: they are only made, filled and counted."""
        self._database = database
        self._prefix = prefix

    def exists(self, table: Table) -> bool:
        return self._database.file.is_file() and bool(
            self._database.select("SELECT 1 FROM sqlite_master WHERE name = ?", [self._prefix + table])
        )

    def create(self, tables: Iterable[Table]) -> None:
        self._database.select("PRAGMA journal_mode = WAL")
        with self._database.transaction() as sql:
            sql.execute("CREATE TABLE IF NOT EXISTS fences (name TEXT PRIMARY KEY, epoch INTEGER)")
            sql.execute("CREATE TABLE IF NOT EXISTS unindexed (number INTEGER PRIMARY KEY AUTOINCREMENT, id)")
            for table in (self._prefix + table for table in tables):
                sql.execute(
                    f"CREATE TABLE IF NOT EXISTS {table} (number INTEGER PRIMARY KEY, id TEXT UNIQUE, body)"
                )
                sql.execute(
                    f"CREATE TABLE IF NOT EXISTS {table}_keys "
                    "(key TEXT, value TEXT, number INTEGER, PRIMARY KEY (key, value, number)) WITHOUT ROWID"
                )

    def get(self, table: Table, ids: Iterable[str], fields: Sequence[str] | None) -> dict[str, Row]:
        if fields is not None and not fields:
            found = self._database.select(f"SELECT id FROM {table} WHERE id IN {_LISTED}", [_listed(ids)])
            return {id: {"id": id} for (id,) in found}
        found = self._database.select(f"SELECT id, body FROM {table} WHERE id IN {_LISTED}", [_listed(ids)])
        return {id: _parsed(body, fields) for id, body in found}

    def ids_with(self, table: Table, key: str, values: Iterable[str]) -> list[str]:
        found = self._database.select(
            f"SELECT id FROM {table} WHERE number IN "
            f"(SELECT number FROM {table}_keys WHERE key = ? AND value IN {_LISTED})",
            [key, _listed(values)],
        )
        return sorted(id for (id,) in found)

    def find(
        self, table: Table, key: str, values: Iterable[str], fields: Sequence[str] | None
    ) -> Iterator[Row]:
        for ids in batched(self.ids_with(table, key, values), _PAGE):
            rows = self.get(table, ids, fields)
            yield from (rows[id] for id in ids if id in rows)

    def scan(self, table: Table, fields: Sequence[str] | None, after: str = "") -> Iterator[Row]:
        sql = f"SELECT id, body FROM {table} WHERE id > ? ORDER BY id LIMIT {_PAGE}"
        last = after
        while page := self._database.select(sql, [last]):
            yield from (_parsed(body, fields) for _, body in page)
            last = page[-1][0]

    def count(self, table: Table, having: str | None) -> int:
        if having:
            sql = f"SELECT count(DISTINCT number) FROM {table}_keys WHERE key = ?"
            return int(self._database.select(sql, [having])[0][0])
        return int(self._database.select(f"SELECT count(*) FROM {self._prefix}{table}")[0][0])

    def put(self, table: Table, rows: Iterable[Row], epoch: int) -> None:
        allowed = fields_of(table)
        refused: dict[str, str] = {}
        for batch in batched(rows, _ROWS_A_TRANSACTION):
            unknown = {row["id"]: row.keys() - allowed for row in batch if not row.keys() <= allowed}
            refused |= {id: f"the mapping has no field {min(fields)}" for id, fields in unknown.items()}
            with self._database.transaction() as sql:
                _pass_fence(sql, table, epoch)
                _replace(
                    sql, table, {row["id"]: row for row in batch if row["id"] not in unknown}, self._prefix
                )
        if refused:
            raise RowsRefusedError(refused)

    def remove(self, table: Table, ids: Iterable[str], epoch: int | None) -> None:
        for batch in batched(ids, _ROWS_A_TRANSACTION):
            with self._database.transaction() as sql:
                if epoch is not None:
                    _pass_fence(sql, table, epoch)
                _replace(sql, table, dict.fromkeys(batch))

    def read_state(self, name: str) -> State | None:
        row = self.get(Table.STATE, [name], None).get(name)
        return State(row["value"], (int(row.get("token", 0)),)) if row else None

    def swap_state(self, name: str, value: Mapping[str, Any], expected: State | None) -> State | None:
        with self._database.transaction() as sql:
            current = self.read_state(name)
            if (current and current.version) != (expected and expected.version):
                return None
            version = current.version[0] + 1 if current else 1
            _replace(sql, Table.STATE, {name: {"id": name, "value": value, "token": str(version)}})
        return State(value, (version,))

    def unindexed(self) -> tuple[list[str], int]:
        """The documents written or removed since the text index last caught up, and a mark of that moment."""
        found = self._database.select("SELECT id, number FROM unindexed ORDER BY number")
        return list(dict.fromkeys(id for id, _ in found)), found[-1][1] if found else 0

    def mark_indexed(self, mark: int) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM unindexed WHERE number <= ?", [mark])


def _pass_fence(sql: sqlite3.Connection, table: Table, epoch: int) -> None:
    raised = sql.execute(
        "INSERT INTO fences VALUES (:name, :epoch) "
        "ON CONFLICT (name) DO UPDATE SET epoch = :epoch WHERE epoch <= :epoch",
        {"name": table.value, "epoch": epoch},
    )
    if not raised.rowcount:
        raise LeaseLostError


def _replace(sql: sqlite3.Connection, table: Table, rows: Mapping[str, Row | None], prefix: str = "") -> None:
    """Write rows by id, or delete them where None, touching only the keys that change."""
    keys, name = keys_of(table), prefix + table
    stored = sql.execute(f"SELECT id, number, body FROM {name} WHERE id IN {_LISTED}", [_listed(rows)])
    numbers: dict[str, int] = {}
    old_keys: set[tuple[str, str, int]] = set()
    for id, number, body in stored:
        numbers[id] = number
        old_keys.update((key, value, number) for key, value in _key_values(_parsed(body, None), keys))
    gone = [numbers[id] for id, row in rows.items() if row is None and id in numbers]
    (last,) = sql.execute(f"SELECT coalesce(max(number), 0) FROM {name}").fetchone()
    new_keys: set[tuple[str, str, int]] = set()
    written = []
    for id, row in rows.items():
        if row is not None:
            if id not in numbers:
                numbers[id] = last = last + 1
            written.append((numbers[id], id, to_json(row)))
            new_keys.update((key, value, numbers[id]) for key, value in _key_values(row, keys))
    sql.execute(f"DELETE FROM {name} WHERE number IN {_LISTED}", [_listed(gone)])
    sql.executemany(
        f"INSERT INTO {name} VALUES (?, ?, ?) ON CONFLICT (number) DO UPDATE SET body = excluded.body",
        written,
    )
    sql.executemany(
        f"DELETE FROM {name}_keys WHERE key = ? AND value = ? AND number = ?", old_keys - new_keys
    )
    sql.executemany(f"INSERT INTO {name}_keys VALUES (?, ?, ?)", new_keys - old_keys)
    if name == Table.DOCUMENTS:
        sql.executemany("INSERT INTO unindexed (id) VALUES (?)", ((id,) for id in rows))
