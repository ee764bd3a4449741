"""The way in: paths become documents, withdrawals and rejections."""

import gzip
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rr_indexer.feeds.files import STANDARD_INPUT, InputFile, list_files
from rr_indexer.feeds.items import Item, Rejection
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.records import document_from_record
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings

__all__ = ["STANDARD_INPUT", "InputFile", "list_files", "read_file", "read_paths"]


def read_paths(paths: Sequence[Path], settings: FeedSettings) -> Iterator[Item]:
    """All that the files and folders hold. A path that does not exist raises UsageError at the call."""
    files = list_files(paths)
    return (
        item
        for file in files
        for item in ([file] if isinstance(file, Rejection) else read_file(file, settings))
    )


def read_file(
    file: InputFile, settings: FeedSettings, on_progress: Callable[[int], None] | None = None
) -> Iterator[Item]:
    """Stream what one file holds. Bad input is yielded as a Rejection, never raised.

    `on_progress` is given the number of bytes consumed since it was last called. They add up to the file's size.
    """
    try:
        with sys.stdin.buffer if file.path == STANDARD_INPUT else file.path.open("rb") as raw:
            stream = gzip.open(raw) if file.name.endswith(".gz") else raw
            if file.name.removesuffix(".gz").endswith(".txt"):
                yield Document(file.name, stream.read().decode("utf-8-sig"))
            else:
                for number, line in enumerate(stream, 1):
                    try:
                        if line.strip():
                            yield document_from_record(json.loads(line), settings)
                    except (ValueError, TypeError, BadInputError) as error:
                        yield Rejection(str(file.path), f"line {number}", str(error))
            if on_progress and raw.seekable():
                on_progress(raw.tell())
    except (OSError, EOFError, ValueError) as error:
        yield Rejection(str(file.path), "", str(error))
