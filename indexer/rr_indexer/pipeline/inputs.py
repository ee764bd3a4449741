"""Turns files, an existing index, or documents in memory into one ordered stream of events."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from rr_indexer.feeds.files import InputFile
from rr_indexer.feeds.items import Item, Rejection
from rr_indexer.feeds.reading import read_file
from rr_indexer.pipeline.ledger import Source
from rr_indexer.pipeline.workers import Workers, ahead
from rr_mappings.batching import batched_by_weight
from rr_mappings.settings.feeds import FeedSettings

_SMALL_FILE = 4_000_000
_FILES_A_TASK = 50
_PACKED = {".gz", ".tgz", ".zip", ".tar", ".bz2", ".xz"}


@dataclass(frozen=True, slots=True)
class Opened:
    """What was rejected from this source before no longer holds."""


@dataclass(frozen=True, slots=True)
class Closed:
    """Every item of this source has come."""


@dataclass(frozen=True, slots=True)
class Event:
    source: Source
    what: Item | Opened | Closed
    units: int = 0
    """The input consumed since the event before, for a progress bar."""


def named_source(name: str) -> Source:
    return Source(InputFile(Path(name), ""))


def item_events(source: Source, items: Iterable[Item], units_each: int = 0) -> Iterator[Event]:
    yield Event(source, Opened())
    yield from (Event(source, item, units_each) for item in items)
    yield Event(source, Closed(), source.size)


def file_events(sources: Sequence[Source], settings: FeedSettings, workers: Workers) -> Iterator[Event]:
    """Workers parse small files, where pages and PDFs cost most. Large ones are streamed from here."""
    portable = settings.model_copy(update={"id_root": settings.id_root and settings.id_root.absolute()})

    def send(group: list[Source]) -> tuple[list[Source], Future[dict[str, list[Item]]] | None]:
        small = {each.key: (each.file, each.size) for each in group if workers.count and _is_small(each)}
        return group, workers.executor.submit(_read_whole, small, Path.cwd(), portable) if small else None

    groups = batched_by_weight(sources, _FILES_A_TASK, _SMALL_FILE, lambda source: source.size)
    for group, task in ahead(map(send, groups), 2 * workers.count):
        parsed = task.result() if task else {}
        for source in group:
            yield from (
                item_events(source, parsed[source.key])
                if source.key in parsed
                else _streamed(source, settings)
            )


def _is_small(source: Source) -> bool:
    return (
        bool(source.signature)
        and source.size <= _SMALL_FILE
        and source.file.path.suffix.lower() not in _PACKED
    )


def _read_whole(
    files: dict[str, tuple[InputFile, int]], folder: Path, settings: FeedSettings
) -> dict[str, list[Item]]:
    """Leaves out the files that this worker's machine cannot see."""
    parsed: dict[str, list[Item]] = {}
    for key, (file, size) in files.items():
        path = folder / file.path
        if path.is_file() and path.stat().st_size == size:
            items = read_file(replace(file, path=path), settings)
            parsed[key] = [replace(i, file=str(file.path)) if isinstance(i, Rejection) else i for i in items]
    return parsed


def _streamed(source: Source, settings: FeedSettings) -> Iterator[Event]:
    consumed: list[int] = []
    yield Event(source, Opened())
    for item in read_file(source.file, settings, consumed.append):
        yield Event(source, item, sum(consumed))
        consumed.clear()
    yield Event(source, Closed(), sum(consumed))
