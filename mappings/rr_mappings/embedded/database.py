"""One SQLite file, with a connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rr_mappings.errors import StoreAccessError, StoreError

_CACHE_KIB = 64_000
_ADVICE = {
    "SQLITE_FULL": "the disk is full; free some space, and run the command again",
    "SQLITE_BUSY": "another process has kept it locked",
}


class Database:
    def __init__(self, file: Path, timeout: float) -> None:
        self.file = file
        self._timeout = timeout
        self._local = threading.local()

    def select(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._explained():
            return self._connection().execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        """Closes this thread's connection. Another thread's closes when that thread ends."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            opened = sqlite3.connect(self.file, timeout=self._timeout, isolation_level=None)
            opened.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self._local.connection = opened
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise StoreAccessError(
                    f"Cannot use the store {self.file}: this user may not write to it or to its folder, "
                    f"as even a reader must ({error})."
                ) from error
            cause = _ADVICE.get(code, str(error))
            raise StoreError(f"Cannot use the store {self.file}: {cause}.") from error
