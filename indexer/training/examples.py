"""Labelled text, in the one form that all training reads."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

KINDS = ("NONE", "PERSON", "ORGANIZATION", "LOCATION", "MISC")
UNTAGGED = " "

Name = tuple[int, int, tuple[float, ...]]
"""Offsets, and a probability for each of KINDS."""
UNSETTLED = (0.0,) * len(KINDS)
"""The odds of words on which the teachers could not agree. Nothing is learned from them."""


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    names: list[Name] | None = None
    """None if names were not labelled."""
    tags: str = ""
    """Empty, or a letter for each character: the code of the tag where a word starts, else UNTAGGED."""
    has_misc: bool = True
    """Whether names of other things, such as events and nationalities, were labelled."""
    sentences: list[int] = field(default_factory=list)


def certain(kind: str) -> tuple[float, ...]:
    return tuple(float(kind == other) for other in KINDS)


def likeliest(name: Name) -> str:
    return KINDS[name[2].index(max(name[2]))]


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=3) as lines:
        lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def read_names(path: Path) -> list[Example]:
    """A set whose names were labelled by people."""
    rows = list(read_lines(path))
    has_misc = any(mention["type"] == "MISC" for row in rows for mention in row["mentions"])
    return [
        Example(
            row["text"],
            sorted((m["start"], m["end"], certain(m["type"])) for m in row["mentions"] if m["type"] in KINDS),
            has_misc=has_misc,
        )
        for row in rows
    ]
