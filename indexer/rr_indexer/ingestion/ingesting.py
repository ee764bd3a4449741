"""The main job, from each kind of input, and its opposite."""

import os
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rr_indexer.curation.moving import finish_correction
from rr_indexer.feeds.files import InputFile, Paths, as_paths, list_files
from rr_indexer.feeds.items import Item, Rejection
from rr_indexer.ingestion.batches import Intake
from rr_indexer.ingestion.input import ledger
from rr_indexer.ingestion.input.events import Event, file_events, item_events, named_origin
from rr_indexer.ingestion.input.ledger import Origin
from rr_indexer.ingestion.input.versions import tombstone_id
from rr_indexer.ingestion.related_terms.generations import relearn
from rr_indexer.ingestion.resolving.rounds import resolve_waiting
from rr_indexer.ingestion.resolving.storing import store_waiting
from rr_indexer.ingestion.running.workers import start_workers
from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings.batching import batched
from rr_mappings.rows import digest
from rr_mappings.settings import Settings
from rr_mappings.store import Store, Table

_SMALL_JOB_BYTES = 500_000
_SMALL_JOB_DOCUMENTS = 100
_FILES_AT_ONCE = 4000
_SILENT = Observer()


@dataclass(frozen=True, slots=True)
class IngestReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    """Already stored, or older than what is stored."""
    rejected: int = 0
    withdrawn: int = 0


def ingest(
    store: Store,
    paths: Paths,
    settings: Settings,
    observer: Observer = _SILENT,
    force: bool = False,
) -> IngestReport:
    """Ingest files and folders. `force` reads and tags even what is unchanged."""
    places = as_paths(paths)
    return ingest_listed(store, list_origins(places, settings), scope_of(places), settings, observer, force)


def list_origins(paths: Sequence[Path], settings: Settings) -> list[Origin | Rejection]:
    reading = f"{settings.feeds.model_dump_json()} {settings.names.max_characters}"
    listed = (
        ledger.origin_of(file, reading) if isinstance(file, InputFile) else file for file in list_files(paths)
    )
    return list({each.key if isinstance(each, Origin) else str(each): each for each in listed}.values())


def scope_of(paths: Sequence[Path]) -> str:
    return digest(*(os.path.realpath(path) for path in paths))


def ingest_listed(
    store: Store,
    listed: Sequence[Origin | Rejection],
    scope: str,
    settings: Settings,
    observer: Observer,
    force: bool = False,
) -> IngestReport:
    writer = Writer(store, settings.ingest)
    intake = Intake(writer, settings, scope, observer, force)
    unread = []
    for origins in batched((each for each in listed if isinstance(each, Origin)), _FILES_AT_ONCE):
        known = {} if force else ledger.known_files(store, origins, scope)
        unread += [origin for origin in origins if origin.key not in known]
        intake.counts["unchanged"] += sum(record["items"] for record in known.values())
        for rejection in ledger.stored_rejections(store, (key for key in known if known[key]["rejected"])):
            intake.counts["rejected"] += 1
            observer.rejected(rejection)
    size = sum(origin.size for origin in unread) if all(origin.signature for origin in unread) else None
    observer.started(size)
    unlisted = (item_events(_origin_of(each), [each]) for each in listed if isinstance(each, Rejection))
    with start_workers(settings.ingest, small_job=size is not None and size < _SMALL_JOB_BYTES) as workers:
        intake.take(chain(*unlisted, file_events(unread, settings.feeds, workers)), workers)
    _settle(writer, settings, observer)
    return IngestReport(**intake.counts)


def ingest_items(
    store: Store,
    items: Iterable[Item],
    settings: Settings,
    observer: Observer = _SILENT,
    force: bool = False,
    *,
    origin: str = "items",
    total: int | None = None,
) -> IngestReport:
    """Ingest documents and withdrawals that are already parsed. Rejections are listed under `origin`."""
    writer = Writer(store, settings.ingest)
    intake = Intake(writer, settings, origin, observer, force)
    total = len(items) if isinstance(items, Sequence) else total
    observer.started(total)
    events: Iterable[Event] = item_events(named_origin(origin), items, units_each=1)
    with start_workers(
        settings.ingest, small_job=total is not None and total < _SMALL_JOB_DOCUMENTS
    ) as workers:
        intake.take(events, workers)
    _settle(writer, settings, observer)
    return IngestReport(**intake.counts)


def delete(store: Store, ids: Iterable[str], settings: Settings, observer: Observer = _SILENT) -> list[str]:
    """Remove documents, and forget any withdrawal of them. Returns the ids that were stored."""
    writer = Writer(store, settings.ingest)
    deleted = []
    for batch in batched(dict.fromkeys(ids), settings.ingest.batch_size):
        with writer.lease():
            stored = store.get(Table.DOCUMENTS, batch, [])
            present = [id for id in batch if id in stored]
            tombstones = list(store.get(Table.STATE, map(tombstone_id, batch), []))
            if present or tombstones:
                ledger.note_overwrites(store, scope=secrets.token_hex(8))
                store.remove(Table.STATE, tombstones, writer.epoch)
                store_waiting(writer, (), present, settings)
            deleted += present
    _settle(writer, settings, observer)
    return deleted


def _origin_of(unlisted: Rejection) -> Origin:
    return Origin(InputFile(Path(unlisted.file), os.path.realpath(unlisted.file)))


def _settle(writer: Writer, settings: Settings, observer: Observer) -> None:
    finish_correction(writer)  # even with nothing to write, finish what a killed run left
    resolve_waiting(writer, settings, observer.step)
    writer.relabel(writer.outdated_labels)
    relearn(writer, settings.lexicon, False, observer.step)
