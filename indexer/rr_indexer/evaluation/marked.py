"""Reads JSON Lines of documents whose mentions are already marked."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rr_indexer.evaluation.json_lines import read_lines
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.spans import SIDES, SPAN_TYPES, read_spans, warn_of_unknown_types
from rr_mappings.documents import Annotated, Document

TYPES = {name: kind for name, kind in SPAN_TYPES.items() if kind != "MISC"}


@dataclass(frozen=True, slots=True)
class Marked:
    line: dict[str, Any]
    annotated: Annotated
    """Without the mentions of other types, such as MISC."""

    def with_entities_of(self, resolved: Annotated) -> dict[str, Any]:
        """The line as it was read, with every mention's entity replaced."""
        line = dict(self.line)
        for field, _ in SIDES:
            entities = {mention.start: mention.entity for mention in getattr(resolved, field)}
            if line.get(field):
                line[field] = [
                    {**mention, "entity": entities.get(mention["start"])} for mention in line[field]
                ]
        return line


def marked_line(line: Any, number: int) -> Marked:
    if not isinstance(line, dict) or "mentions" not in line:
        raise BadInputError('expected an object with "text" and "mentions"')
    mentions, title_mentions = (
        tuple(m for m in read_spans(line, *side) if m.type in TYPES) for side in SIDES
    )
    warn_of_unknown_types(line)
    year = re.search(r"(?<!\d)\d{4}(?!\d)", str(line.get("date")))
    id = str(line.get("id", number))
    # Identity uses no more of a date than its year.
    document = Document(id, line.get("text") or "", line.get("title") or "", year and f"{year[0]}-01-01")
    return Marked(line, Annotated(document, mentions, title_mentions))


def read_marked(path: Path) -> list[Marked]:
    return read_lines(path, marked_line)
