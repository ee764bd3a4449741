"""Remembers which files have been ingested, so that they are not parsed again, and what they had wrong.

A file may be skipped only while the store still holds what it said. An ingest's *scope* is the paths that it
was given. Whenever another scope, or `delete`, overwrites documents, a new *era* begins, and the records of
earlier eras lapse: those files are parsed once more, though equal documents are still not tagged.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rr_indexer.feeds.files import InputFile
from rr_indexer.feeds.items import Rejection
from rr_mappings.dates import now
from rr_mappings.rows import digest
from rr_mappings.store import Row, Store, Table

_ERA = "era"
_MAX_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Origin:
    """A file as it was when listed, or another input, which then has no signature and is never skipped."""

    file: InputFile
    size: int = 0
    signature: str | None = None

    @property
    def key(self) -> str:
        return digest(self.file.name or str(self.file.path))


def origin_of(file: InputFile, reading: str) -> Origin:
    """`reading` stands for the settings that decide what a file yields."""
    try:
        stat = file.path.stat() if file.name else None
    except OSError:
        stat = None  # reading it will say why
    if stat is None:
        return Origin(file)
    return Origin(
        file, stat.st_size, digest(f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}", reading)
    )


def known_files(store: Store, origins: Sequence[Origin], scope: str) -> dict[str, Mapping[str, Any]]:
    """By key, the records of the files that need not be read."""
    era = store.state(_ERA)
    oldest = era.get("number", 0) - (era.get("scope") == scope)
    rows = store.get(Table.STATE, (f"file:{origin.key}" for origin in origins))
    records = ((origin, rows.get(f"file:{origin.key}", {}).get("value")) for origin in origins)
    return {
        origin.key: record
        for origin, record in records
        if record and (record["signature"], record["scope"]) == (origin.signature, scope)
        if record["era"] >= oldest
    }


def current_era(store: Store) -> int:
    return int(store.state(_ERA).get("number", 0))


def note_overwrites(store: Store, scope: str) -> None:
    """Call under the lease, before overwriting or removing documents."""
    era = store.read_state(_ERA)
    value = era.value if era else {}
    if value.get("scope") != scope:
        store.swap_state(_ERA, {"number": value.get("number", 0) + 1, "scope": scope}, era)


def file_row(origin: Origin, scope: str, era: int, items: int, rejected: int) -> Row:
    value = {"signature": origin.signature, "scope": scope, "era": era, "items": items, "rejected": rejected}
    return {"id": f"file:{origin.key}", "value": value}


def reject_row(origin: Origin, rejection: Rejection) -> Row:
    told = {
        "file": rejection.file,
        "place": rejection.place,
        "cause": rejection.cause,
        "path": origin.file.name,
    }
    # A file's name need not be valid Unicode, but JSON has to be.
    texts = {name: text.encode(errors="backslashreplace").decode()[:_MAX_TEXT] for name, text in told.items()}
    return {"id": f"{origin.key}:{digest(str(rejection))}", "source": origin.key, "date": now(), **texts}


def stored_rejections(store: Store, keys: Iterable[str]) -> Iterator[Rejection]:
    rows = store.find(Table.REJECTS, "source", keys)
    return (Rejection(row["file"], row["place"], row["cause"]) for row in rows)
