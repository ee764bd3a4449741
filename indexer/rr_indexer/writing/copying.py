"""Copies a store whole, with its ids and corrections: to a cluster, or as a backup."""

from collections.abc import Iterable, Iterator

from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings import lease
from rr_mappings.batching import batched
from rr_mappings.errors import StoreError, UsageError
from rr_mappings.format_record import FORMAT_RECORD
from rr_mappings.migrations import FORMAT_VERSION
from rr_mappings.opening import open_unchecked
from rr_mappings.settings import Settings
from rr_mappings.store import Row, Store, Table

_ROWS_AT_ONCE = 2000
_OWN_RECORDS = {FORMAT_RECORD, *lease.LEASE_RECORDS}
_SILENT = Observer()


def copy_store(
    source: Store, settings: Settings, target: Settings, replace: bool = False, observer: Observer = _SILENT
) -> dict[str, int]:
    """Returns the rows copied, by table. The source's writers wait, so the copy is of one moment."""
    original = Writer(source, settings.ingest)
    with open_unchecked(target) as copy, original.lease():
        if lease.read_lease(copy).holder == lease.read_lease(source).holder:
            raise UsageError("A store cannot be copied onto itself.")
        _mark_unfinished(copy, replace)
        turn = lease.Lease(copy, target.ingest)
        turn.acquire()
        try:
            source.refresh()
            copy.refresh()
            observer.started(sum(source.count(table) for table in Table))
            counts = {
                table.value: _copy_table(source, copy, table, turn.record.epoch, observer) for table in Table
            }
            copy.refresh()
            turn.finish(original.changes)
            copy.swap_state(FORMAT_RECORD, source.state(FORMAT_RECORD), copy.read_state(FORMAT_RECORD))
        finally:
            turn.release()
    return counts


def _mark_unfinished(copy: Store, replace: bool) -> None:
    record = copy.read_state(FORMAT_RECORD)
    if record and record.value["version"] != FORMAT_VERSION:
        raise StoreError(f"The store at {copy.location} has another format: copy to a new place or name.")
    if record and not (replace or record.value.get("copying")):
        raise StoreError(f"There is already a store at {copy.location}: use --to-name, or --replace it.")
    copy.create()
    copy.swap_state(FORMAT_RECORD, {"version": FORMAT_VERSION, "copying": True}, record)


def _copy_table(source: Store, copy: Store, table: Table, epoch: int, observer: Observer) -> int:
    """State records, which have a token, are written only by compare-and-set, and emptied, not removed."""
    for rows in batched(_copied(copy.scan(table, ["token"]), table), _ROWS_AT_ONCE):
        kept = source.get(table, (row["id"] for row in rows), [])
        surplus = [row for row in rows if row["id"] not in kept]
        copy.remove(table, (row["id"] for row in surplus if "token" not in row), epoch)
        for record in (row for row in surplus if "token" in row):
            copy.swap_state(record["id"], {}, copy.read_state(record["id"]))
    count = 0
    for rows in batched(_copied(source.scan(table), table), _ROWS_AT_ONCE):
        copy.put(table, (row for row in rows if "token" not in row), epoch)
        for record in (row for row in rows if "token" in row):
            copy.swap_state(record["id"], record["value"], copy.read_state(record["id"]))
        count += len(rows)
        observer.advanced(len(rows), len(rows) if table is Table.DOCUMENTS else 0)
    return count


def _copied(rows: Iterable[Row], table: Table) -> Iterator[Row]:
    return (row for row in rows if table is not Table.STATE or row["id"] not in _OWN_RECORDS)
