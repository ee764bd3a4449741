"""Keeps the tantivy index level with the documents in SQLite."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy
from filelock import FileLock

from rr_mappings.batching import batched
from rr_mappings.embedded.tables import Tables
from rr_mappings.embedded.text_schema import ANALYZER, ANALYZER_NAME, INDEXED_FIELDS, SCHEMA, indexed
from rr_mappings.errors import StoreError
from rr_mappings.store import Row, Table

_WRITER_HEAP = 64_000_000


class TextIndex:
    def __init__(self, folder: Path, tables: Tables, timeout: float) -> None:
        self.folder = folder
        self._tables = tables
        self._lock = FileLock(f"{folder}.lock", timeout=timeout)
        self._index: tantivy.Index | None = None
        self._loaded: tuple[int, int] | None = None

    def searcher(self) -> tantivy.Searcher:
        """Sees every commit so far, those of other processes too."""
        with self._explained():
            index = self._opened()
            meta = (self.folder / "meta.json").stat()
            if (meta.st_mtime_ns, meta.st_ino) != self._loaded:
                index.reload()
                self._loaded = meta.st_mtime_ns, meta.st_ino
            return index.searcher()

    def catch_up(self) -> None:
        with self._explained(), self._lock:
            index = self._opened()
            ids, mark = self._tables.unindexed()
            if ids:
                pages = (
                    self._tables.get(Table.DOCUMENTS, page, INDEXED_FIELDS) for page in batched(ids, 500)
                )
                _write(index, ids, (row for page in pages for row in page.values()))
                self._tables.mark_indexed(mark)
                self._loaded = None

    def _opened(self) -> tantivy.Index:
        if self._index is None:
            if not self._usable():
                with self._lock:
                    if not self._usable():
                        self._rebuild()
            self._index = _open(self.folder)
        return self._index

    def _usable(self) -> bool:
        folder = str(self.folder)
        return self.folder.is_dir() and tantivy.Index.exists(folder) and tantivy.Index.is_compatible(folder)

    def _rebuild(self) -> None:
        # Built aside and then renamed, so that half an index is never taken for a whole one.
        fresh = Path(f"{self.folder}.new")
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir()
        _write(_open(fresh), (), self._tables.scan(Table.DOCUMENTS, INDEXED_FIELDS))
        shutil.rmtree(self.folder, ignore_errors=True)
        fresh.rename(self.folder)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:
            raise StoreError(
                f"Cannot use the text index {self.folder} ({error}): "
                "if the disk is not full, delete that folder, and it will be rebuilt."
            ) from error


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index(SCHEMA, str(folder))
    index.register_tokenizer(ANALYZER_NAME, ANALYZER)
    index.config_reader("manual")
    return index


def _write(index: tantivy.Index, stale: Iterable[str], rows: Iterable[Row]) -> None:
    writer = index.writer(_WRITER_HEAP, num_threads=1)
    try:
        for id in stale:
            writer.delete_documents_by_term("id", id)
        for row in rows:
            writer.add_document(indexed(row))
        writer.commit()
    finally:
        writer.wait_merging_threads()
