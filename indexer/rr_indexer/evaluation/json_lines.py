"""Reads a file of labels in JSON Lines. One bad line is an error, since a score on the rest would mislead."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from rr_indexer.feeds.decoding import decode, encoding_of
from rr_indexer.feeds.limits import BadInputError
from rr_mappings.errors import UsageError

Record = TypeVar("Record")


def _value(source: str) -> Any:
    try:
        return json.loads(source)
    except (ValueError, RecursionError):
        raise BadInputError("this is not one whole JSON object, as JSON Lines has on each line") from None


def read_lines(path: Path, record: Callable[[Any, int], Record]) -> list[Record]:
    """The file may be gzipped, or "-" for standard input. `record` gets each value and its line's number."""
    number = 0
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        read = []
        for number, line in enumerate(re.split(r"\r\n?|\n", decode(data, encoding_of(data))), 1):
            read += [record(_value(line), number)] if line.strip() else []
    except BadInputError as error:
        cause = str(error).partition(";")[0]
        raise UsageError(f"{path}, {error.place or f'line {number}'}: {cause}.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    return read
