"""The right to write, held by one writer at a time.

The lease and the journal of the batch in progress share one state record. So the compare-and-set that marks
a batch done also proves that the lease was still held.
"""

import os
import secrets
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from rr_mappings.errors import LeaseLostError, StoreError
from rr_mappings.settings.ingest import IngestSettings
from rr_mappings.store import State, Store

RECORD = "writer"
WAITING = "waiting"
_POLL_SECONDS = 0.1


class Lease:
    def __init__(self, store: Store, settings: IngestSettings) -> None:
        self._store = store
        self._settings = settings
        self._name = secrets.token_hex(8)
        self._record = store.read_state(RECORD) or State({}, ())
        self._guard = threading.Lock()
        self._released = threading.Event()

    @property
    def value(self) -> Mapping[str, Any]:
        return self._record.value

    def acquire(self) -> None:
        """Wait for a turn, and start a new epoch."""
        self._let_others_go_first()
        deadline = time.monotonic() + self._settings.wait_seconds
        while not self._take():
            if time.monotonic() > deadline:
                holder = self._store.state(RECORD).get("holder") or {}
                raise StoreError(
                    f"Another writer (process {holder.get('pid')} on {holder.get('host')}) "
                    f"has held the store for {self._settings.wait_seconds:g} seconds: try again later."
                )
            note = {"writer": self._name, "until": time.time() + 10 * _POLL_SECONDS}
            self._store.swap_state(WAITING, note, self._store.read_state(WAITING))
            time.sleep(_POLL_SECONDS)
        self._released = threading.Event()
        threading.Thread(target=self._keep_alive, args=[self._released], daemon=True).start()

    def record(self, **values: Any) -> None:
        """Renew the lease and write these values with it, or raise LeaseLostError."""
        with self._guard:
            self._write(values)

    def release(self) -> None:
        # If this fails, the lease lapses by itself, and the failure that led here is the one to report.
        with self._guard, suppress(StoreError):
            self._released.set()
            self._write({"holder": None})

    def _write(self, values: Mapping[str, Any]) -> None:
        written = self._store.swap_state(
            RECORD, {**self.value, **values, "expires": self._expiry()}, self._record
        )
        if written is None:
            raise LeaseLostError
        self._record = written

    def _take(self) -> bool:
        current = self._store.read_state(RECORD)
        value = current.value if current else {}
        if is_held(value) and value["holder"]["name"] != self._name:
            return False
        process = {
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "started": psutil.Process().create_time(),
        }
        claim = {"holder": {"name": self._name, **process}, "epoch": value.get("epoch", 0) + 1}
        taken = self._store.swap_state(RECORD, {**value, **claim, "expires": self._expiry()}, current)
        self._record = taken or self._record
        return taken is not None

    def _let_others_go_first(self) -> None:
        """A busy ingest would otherwise take the lease back before a waiting correction noticed it free."""
        waiting = self._store.state(WAITING)
        if waiting and waiting["writer"] != self._name and waiting["until"] > time.time():
            time.sleep(3 * _POLL_SECONDS)

    def _keep_alive(self, released: threading.Event) -> None:
        while not released.wait(self._settings.lease_seconds / 3):
            with self._guard, suppress(StoreError):  # the next `record` reports a lease that is lost
                if not released.is_set():
                    self._write({})

    def _expiry(self) -> float:
        return time.time() + self._settings.lease_seconds


def is_held(record: Mapping[str, Any]) -> bool:
    """A wrong "no", from a skewed clock, is safe: the epoch fences the former holder out."""
    holder = record.get("holder")
    if not holder or record["expires"] < time.time():
        return False
    if holder["host"] != socket.gethostname():
        return True
    try:  # on this machine, a killed writer need not be waited for
        process = psutil.Process(holder["pid"])
        return abs(process.create_time() - holder["started"]) < 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
