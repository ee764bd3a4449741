"""The news that has no labels of its own, and how a passage of it is named without giving its text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training.examples import read_lines

POLITICS = "allsides"
_OPEN_NEWS = ("voa", "wikinews-business", "wikinews-world", "wikipedia-current-events", "wikipedia-leads")
SOURCES = (*_OPEN_NEWS, "wikinews", POLITICS)


class Passage(NamedTuple):
    source: str
    id: str
    start: int
    end: int


def articles(data: Path, source: str) -> Iterator[tuple[str, str]]:
    """Each id, with the text that offsets index: the title, if any, and a blank line come first."""
    if source == POLITICS:
        paths = sorted((data / "news" / source).iterdir())
    else:
        paths = [data / ("training/news" if source in _OPEN_NEWS else "news") / f"{source}.jsonl.gz"]
    for path in paths:
        for row in read_lines(path):
            # Wikipedia's titles are labels, not headlines.
            titled = row["title"] and not source.startswith("wikipedia")
            yield row["id"], f"{row['title']}\n\n{row['text']}" if titled else row["text"]
