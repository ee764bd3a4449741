"""What the tests have the next release do, in a process of its own."""

import os
import pwd
import signal
from contextlib import contextmanager
from unittest.mock import patch

from rr_mappings.embedded.database import Database
from rr_mappings.embedded.store import EmbeddedStore
from rr_mappings.engine.connection import Connection
from rr_mappings.errors import StoreError
from rr_mappings.lease import LEASE_RECORDS, Lease
from rr_mappings.migrations import upgrading
from rr_mappings.opening import open_store, open_unchecked
from rr_mappings.query import OneOf
from rr_mappings.schema import index_definition
from rr_mappings.store import Table


def rows(store):
    store.refresh()
    found = {table.value: {row["id"]: row for row in store.scan(table)} for table in Table}
    found["state"] = {id: row["value"] for id, row in found["state"].items() if id not in LEASE_RECORDS}
    return found


def opened(settings):
    """The rows; those found by a new key; and how many documents a search finds by a changed field."""
    with open_store(settings) as store:
        keyed = [row["id"] for row in store.find(Table.ENTITIES, "trial", ["O"])]
        return store.count_matches([OneOf("source", ("trial",))]), keyed, rows(store)


def killed_after(settings, writes):
    """Upgrades in a child that is killed after so many writes. False if it finished with fewer."""
    if (child := os.fork()) == 0:
        try:
            _die_after(writes)
            open_store(settings)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def _die_after(writes):
    request, transaction = Connection.request, Database.transaction

    def count():
        nonlocal writes
        if (writes := writes - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def counted_request(self, method, target, *rest, **options):
        reply = request(self, method, target, *rest, **options)
        if method in ("PUT", "DELETE") or "/_bulk" in target or target == "/_aliases":
            count()
        return reply

    @contextmanager
    def counted_transaction(self):
        with transaction(self) as sql:
            yield sql
        count()

    Connection.request, Database.transaction = counted_request, counted_transaction
    Lease.renew = lambda _: None  # it changes nothing that a later run could see
    upgrading._ROWS_AT_ONCE = 4


def with_free_bytes(settings, free):
    with open_unchecked(settings) as store:
        aside = store.aside(0)
        assert aside.bytes_free() > 0
        with patch.object(type(aside), "bytes_free", lambda _: free):
            upgrading.upgrade(store, settings)


def refusal_of_a_reader(settings):
    """Root may write anywhere, so root asks as another user."""
    index_definition(Table.STATE)  # it imports on first use, and that user may not read Python's library
    user = os.geteuid()
    os.seteuid(user or pwd.getpwnam("nobody").pw_uid)
    try:
        with EmbeddedStore(settings) as store:
            upgrading.upgrade(store, settings)
    except StoreError as error:
        return str(error)
    finally:
        os.seteuid(user)
