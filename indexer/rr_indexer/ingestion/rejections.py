"""The list of rejected input, and trying it again."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from rr_indexer.ingestion.ingesting import IngestReport, ingest_listed, list_origins
from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings.settings import Settings
from rr_mappings.store import Row, Store, Table

_SHOWN = ("file", "place", "cause", "date")


def all_rejections(store: Store) -> list[Row]:
    """By file, and then by place: line 9 before line 10."""
    rows = [{field: row[field] for field in _SHOWN} for row in store.scan(Table.REJECTS)]
    return sorted(rows, key=lambda row: (row["file"], re.sub(r"\d+", lambda n: n[0].zfill(12), row["place"])))


def rejected_files(store: Store) -> list[str]:
    return sorted({row["path"] for row in store.scan(Table.REJECTS, ["path"]) if row["path"]})


def retry(store: Store, files: Sequence[str], settings: Settings, observer: Observer) -> IngestReport:
    """Reads the files whether they have changed or not. What was good in them is not tagged again."""
    listed = list_origins([Path(file) for file in files], settings)
    return ingest_listed(store, listed, secrets.token_hex(8), settings, observer)


def clear(store: Store, settings: Settings) -> None:
    writer = Writer(store, settings.ingest)
    with writer.lease():
        store.remove(Table.REJECTS, [row["id"] for row in store.scan(Table.REJECTS, [])], writer.epoch)
        store.refresh(Table.REJECTS)
