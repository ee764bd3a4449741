"""Checks the readers on files as publishers wrote them, and times JSON Lines against bare parsing.

python -m benchmarks.feeds DATA_FOLDER
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import dateparser

from rr_indexer.feeds.reading import read_paths
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings

_TAG = re.compile(r"</?(?:b|i|p|a|br|div|span|img)\b[^<>]*>")
_LEFT_OVER = re.compile(rf"{_TAG.pattern}|&(?:amp|lt|gt|nbsp|#\d+);|[\x00-\x08\ufffd]|Ã[\x80-\xbf]")


def faults(folder: Path, expected: dict[str, Any]) -> list[str]:
    """A title or date that is null in expected.json is not checked."""
    items = list(read_paths([folder / expected["file"]], FeedSettings()))
    documents = [item for item in items if isinstance(item, Document)]
    found = [str(item) for item in items if not isinstance(item, Document)]
    if len({document.id for document in documents}) != expected["items"]:
        return [*found, f"{len(documents)} documents, not {expected['items']} with distinct ids"]
    first = documents[0]
    if expected["first_title"] and first.title != _TAG.sub("", expected["first_title"]):
        found.append(f"the title is {first.title!r}")
    if expected["first_date"] and not _same_moment(first.date, expected["first_date"]):
        found.append(f"the date is {first.date}")
    found += (f"markup is left in {d.id}" for d in documents if _LEFT_OVER.search(d.title + d.text))
    return found


def _same_moment(ours: str | None, written: str) -> bool:
    try:
        theirs: datetime | None = datetime.fromisoformat(written)
    except ValueError:
        theirs = dateparser.parse(written)
    return bool(ours and theirs and datetime.fromisoformat(ours) == theirs.replace(microsecond=0))


def _cpu_seconds(job: Callable[[], int]) -> tuple[float, int]:
    start = time.process_time()
    count = job()
    return time.process_time() - start, count


def _parse_only(files: list[Path]) -> int:
    count = 0
    for file in files:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            count += sum(bool(json.loads(line)) for line in lines)
    return count


def main(data: Path) -> int:
    cases = json.loads((data / "feeds" / "expected.json").read_text(encoding="utf-8"))
    right = 0
    for case in cases:
        found = faults(data / "feeds", case)
        right += not found
        print(f"{case['file']:32} {'; '.join(found) or 'right'}")
    print(f"{right} of {len(cases)} files are right")

    files = sorted((data / "news" / "allsides").glob("*.jsonl.gz"))
    bare, _ = min(_cpu_seconds(lambda: _parse_only(files)) for _ in range(3))
    ours, count = min(
        _cpu_seconds(lambda: sum(1 for _ in read_paths(files, FeedSettings()))) for _ in range(3)
    )
    print(f"JSON Lines: {count:,} articles in {ours:.2f} CPU seconds, {ours / bare:.2f} times bare parsing")
    return int(right < len(cases))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
