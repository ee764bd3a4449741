"""Brings a store to today's format: builds the tables that change aside, and then switches to them.

All the steps that are due run in one pass, since only today's mappings are known. Progress is logged as
warnings, which Python shows on standard error unless a program says otherwise.
"""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from rr_mappings.batching import batched
from rr_mappings.errors import LeaseLostError, StoreAccessError, StoreError
from rr_mappings.format_record import FORMAT_RECORD, Building, Cursor, FormatRecord, Switching, read_format
from rr_mappings.lease import LEASE_RECORDS, Lease, LeaseName, read_lease
from rr_mappings.migrations import FORMAT_VERSION, STEPS
from rr_mappings.migrations.step import Records, Step
from rr_mappings.settings import Settings
from rr_mappings.store import Store, Table

_log = logging.getLogger(__name__)
_ROWS_AT_ONCE = 2000
_REPORT_SECONDS = 5


def upgrade(store: Store, settings: Settings) -> int:
    """Returns the format that the store had. One that is up to date is only read."""
    found = read_format(store, settings.name)
    if found.is_current:
        return found.version
    # An upgrade may take hours, and whoever waits for one has nothing else to do.
    alone = Lease(store, settings.ingest.model_copy(update={"wait_seconds": math.inf}), LeaseName.UPGRADE)
    try:
        _report_wait(store, LeaseName.UPGRADE)
        with alone:
            if not read_format(store, settings.name).is_current:
                _report_wait(store, LeaseName.WRITER)
                with Lease(store, settings.ingest) as turn:
                    _Upgrade(store, settings.name, turn).run()
    except StoreAccessError as error:
        raise StoreAccessError(
            f"The store at {store.location} needs an upgrade to format {FORMAT_VERSION}, which this user may "
            f"not make: have someone who may write to it run 'rr-index migrate'. {error}"
        ) from error
    return found.version


def _report_wait(store: Store, name: LeaseName) -> None:
    if (lease := read_lease(store, name)).is_held():
        _log.warning("The store needs an upgrade. Waiting for the %s (%s).", name, lease.holder)


class _Upgrade:
    """Runs under the writer's lease, so the old tables stand still."""

    def __init__(self, store: Store, name: str, turn: Lease) -> None:
        self._store = store
        self._turn = turn
        self._state = store.read_state(FORMAT_RECORD)
        self._format = read_format(store, name)
        self._aside = store.aside(FORMAT_VERSION)

    def run(self) -> None:
        self._finish_switch()
        if (version := self._format.version) < FORMAT_VERSION:
            _log.warning(
                "Upgrading the store at %s from format %d to %d. It is safe to interrupt.",
                *(self._store.location, version, FORMAT_VERSION),
            )
            steps = [STEPS[number] for number in range(version + 1, FORMAT_VERSION + 1)]
            switching = Switching(self._build(steps), self._changed_records(steps))
            self._turn.shut_out_formats_before(FORMAT_VERSION)
            self._save(FormatRecord(FORMAT_VERSION, switching=switching))
            self._finish_switch()
        _log.warning("The store now has format %d.", FORMAT_VERSION)

    def _build(self, steps: Sequence[Step]) -> tuple[Table, ...]:
        added = {table for step in steps for table in step.adds}
        rewritten = [
            table for table in Table if table not in added and any(table in s.rewrites for s in steps)
        ]
        tables = (*rewritten, *sorted(added))
        building = self._resumed() or Building(FORMAT_VERSION, 0, dict.fromkeys(tables, Cursor()))
        building = replace(building, epoch=self._turn.record.epoch)
        self._save(replace(self._format, building=building))
        if rewritten:
            self._store.refresh(*rewritten)
        totals = {table: self._store.count(table) for table in rewritten}
        self._check_space({t: 1 - building.cursors[t].rows / total for t, total in totals.items() if total})
        self._aside.create(tables)
        for table, total in totals.items():
            building = self._rewrite(building, table, steps, total)
        return tables

    def _resumed(self) -> Building | None:
        earlier = self._format.building
        if earlier and (earlier.version, earlier.epoch + 1) == (FORMAT_VERSION, self._turn.record.epoch):
            return earlier
        self._turn.renew()
        self._store.aside(earlier.version if earlier else FORMAT_VERSION).discard(list(Table))
        return None

    def _check_space(self, shares_left: dict[Table, float]) -> None:
        needed = sum(self._aside.bytes_needed(table) * share for table, share in shares_left.items())
        free = self._aside.bytes_free()
        if free is None:
            _log.warning("The engine will not say how much space is free. This needs %s.", _megabytes(needed))
        elif needed > free:
            raise StoreError(
                f"Upgrading the store at {self._store.location} needs {_megabytes(needed)}, and "
                f"{_megabytes(free)} are free: free some space, and run 'rr-index migrate'."
            )

    def _rewrite(self, building: Building, table: Table, steps: Sequence[Step], total: int) -> Building:
        rewrites = [step.rewrites[table] for step in steps if table in step.rewrites]
        cursor = building.cursors[table]
        if self._aside.count(table) < cursor.rows:  # it was deleted, or this store is a copy made meanwhile
            cursor = Cursor()
        reported = -math.inf
        for rows in batched(self._store.scan(table, after=cursor.after), _ROWS_AT_ONCE):
            if time.monotonic() - reported > _REPORT_SECONDS:
                _log.warning("Rewriting %s: %s of %s rows done.", table, f"{cursor.rows:,}", f"{total:,}")
                reported = time.monotonic()
            cursor = Cursor(rows[-1]["id"], cursor.rows + len(rows))
            new_rows = [reduce(lambda row, rewrite: rewrite(row), rewrites, old) for old in rows]
            self._aside.put(table, new_rows, building.epoch)
            building = replace(building, cursors={**building.cursors, table: cursor})
            self._save(replace(self._format, building=building))
        if (written := self._aside.count(table)) != total:
            self._save(replace(self._format, building=None))
            raise StoreError(
                f"The upgrade wrote {written:,} rows for the {total:,} in {table}, so the store was left as "
                "it is: run 'rr-index migrate' again."
            )
        return building

    def _changed_records(self, steps: Sequence[Step]) -> Records:
        self._store.refresh(Table.STATE)
        own = {FORMAT_RECORD, *LEASE_RECORDS}
        rows = (row for row in self._store.scan(Table.STATE) if row["id"] not in own)
        records = {row["id"]: row.get("value", {}) for row in rows}
        changed: Records = {}
        for step in steps:
            changed = {**changed, **step.records({**records, **changed})}
        return changed

    def _finish_switch(self) -> None:
        store, switching = self._store, self._format.switching
        if switching is None:
            return
        store.aside(self._format.version).switch(switching.tables)
        # As they were written: records that have a token by compare-and-set, and the others as rows.
        plain = {id for id, row in store.get(Table.STATE, switching.records).items() if "token" not in row}
        self._turn.renew()
        store.put(
            Table.STATE, ({"id": id, "value": switching.records[id]} for id in plain), self._turn.record.epoch
        )
        for name in switching.records.keys() - plain:
            if not store.swap_state(name, switching.records[name], store.read_state(name)):
                raise LeaseLostError
        store.refresh(Table.STATE, *switching.tables)
        self._save(FormatRecord(self._format.version))

    def _save(self, record: FormatRecord) -> None:
        self._turn.renew()
        self._state = self._store.swap_state(FORMAT_RECORD, record.stored(), self._state)
        if self._state is None:
            raise LeaseLostError
        self._format = record


def _megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"
