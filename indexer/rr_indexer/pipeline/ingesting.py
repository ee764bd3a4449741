"""The main job, from each kind of input, and its opposite."""

import os
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rr_indexer.feeds.files import InputFile, list_files
from rr_indexer.feeds.items import Item, Rejection
from rr_indexer.pipeline import ledger
from rr_indexer.pipeline.batches import Intake
from rr_indexer.pipeline.inputs import Event, file_events, item_events, named_source
from rr_indexer.pipeline.ledger import Source
from rr_indexer.pipeline.moving import finish_correction
from rr_indexer.pipeline.observer import Observer
from rr_indexer.pipeline.relearn import relearn
from rr_indexer.pipeline.versions import tombstone_id
from rr_indexer.pipeline.workers import start_workers
from rr_indexer.pipeline.writer import Writer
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
    paths: Sequence[Path | str],
    settings: Settings,
    observer: Observer = _SILENT,
    force: bool = False,
) -> IngestReport:
    """Ingest files and folders. `force` reads and tags even what is unchanged."""
    places = [Path(path) for path in paths]
    return ingest_listed(store, list_sources(places, settings), scope_of(places), settings, observer, force)


def list_sources(paths: Sequence[Path], settings: Settings) -> list[Source | Rejection]:
    reading = f"{settings.feeds.model_dump_json()} {settings.names.max_characters}"
    listed = (
        ledger.source_of(file, reading) if isinstance(file, InputFile) else file for file in list_files(paths)
    )
    return list({each.key if isinstance(each, Source) else str(each): each for each in listed}.values())


def scope_of(paths: Sequence[Path]) -> str:
    return digest(*(os.path.realpath(path) for path in paths))


def ingest_listed(
    store: Store,
    listed: Sequence[Source | Rejection],
    scope: str,
    settings: Settings,
    observer: Observer,
    force: bool = False,
) -> IngestReport:
    writer = Writer(store, settings.ingest)
    intake = Intake(writer, settings, scope, observer, force)
    unread = []
    for sources in batched((each for each in listed if isinstance(each, Source)), _FILES_AT_ONCE):
        known = {} if force else ledger.known_files(store, sources, scope)
        unread += [source for source in sources if source.key not in known]
        intake.counts["unchanged"] += sum(record["items"] for record in known.values())
        for rejection in ledger.stored_rejections(store, (key for key in known if known[key]["rejected"])):
            intake.counts["rejected"] += 1
            observer.rejected(rejection)
    size = sum(source.size for source in unread) if all(source.signature for source in unread) else None
    observer.started(size)
    unlisted = (item_events(_source_of(each), [each]) for each in listed if isinstance(each, Rejection))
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
    events: Iterable[Event] = item_events(named_source(origin), items, units_each=1)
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
                writer.commit(removed=present)
            deleted += present
    _settle(writer, settings, observer)
    return deleted


def _source_of(unlisted: Rejection) -> Source:
    return Source(InputFile(Path(unlisted.file), os.path.realpath(unlisted.file)))


def _settle(writer: Writer, settings: Settings, observer: Observer) -> None:
    finish_correction(writer)  # even with nothing to write, finish what a killed run left
    writer.relabel(writer.outdated_labels)
    relearn(writer, settings.lexicon, False, observer.step)
