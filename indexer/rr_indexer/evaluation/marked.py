"""Reads JSON Lines of documents whose mentions are already marked."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from rr_indexer.evaluation.json_lines import read_lines
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.warning import warn_once
from rr_mappings.documents import Annotated, Document, Mention, MentionType

_SHORT_TYPES = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION", "GPE": "LOCATION"}
TYPES: dict[str, Any] = {kind: kind for kind in get_args(MentionType) if kind != "MISC"} | _SHORT_TYPES
_SIDES = (("mentions", "text"), ("title_mentions", "title"))


@dataclass(frozen=True, slots=True)
class Marked:
    line: dict[str, Any]
    annotated: Annotated
    """Without the mentions of other types, such as MISC."""

    def with_entities_of(self, resolved: Annotated) -> dict[str, Any]:
        """The line as it was read, with every mention's entity replaced."""
        line = dict(self.line)
        for field, _ in _SIDES:
            entities = {mention.start: mention.entity for mention in getattr(resolved, field)}
            if line.get(field):
                line[field] = [
                    {**mention, "entity": entities.get(mention["start"])} for mention in line[field]
                ]
        return line


def _check_span(mention: object, text: str, field: str) -> None:
    if not isinstance(mention, dict) or not isinstance(mention.get("type"), str):
        raise BadInputError('a mention must be an object with "start", "end" and "type"')
    start, end = mention.get("start"), mention.get("end")
    if type(start) is not int or type(end) is not int:
        raise BadInputError('the "start" and "end" of a mention must be whole numbers')
    if not 0 <= start < end <= len(text):
        raise BadInputError(
            f'the span {start}-{end} is empty or outside "{field}", of {len(text)} characters'
        )
    if text[start:end].isspace():
        raise BadInputError(f"the span {start}-{end} holds only white space")


def _mentions(line: dict[str, Any], field: str, text_field: str) -> tuple[Mention, ...]:
    marked, text = line.get(field) or [], line.get(text_field) or ""
    if not isinstance(marked, list) or not isinstance(text, str):
        raise BadInputError(f'"{field}" must be a list, and "{text_field}" a string')
    for mention in marked:
        _check_span(mention, text, text_field)
    for kind in {mention["type"].strip().upper() for mention in marked} - {*TYPES, "MISC"}:
        warn_once(f"Mentions of the unknown type {kind[:40]!r} are passed over.")
    marked = sorted(marked, key=lambda mention: mention["start"])
    for one, other in pairwise(marked):
        if other["start"] < one["end"]:
            spans = f"{one['start']}-{one['end']} and {other['start']}-{other['end']}"
            raise BadInputError(f"the spans {spans} overlap")
    return tuple(
        Mention(m["start"], m["end"], kind, None if m.get("entity") is None else str(m["entity"]))
        for m in marked
        if (kind := TYPES.get(m["type"].strip().upper()))
    )


def marked_line(line: Any, number: int) -> Marked:
    if not isinstance(line, dict) or "mentions" not in line:
        raise BadInputError('expected an object with "text" and "mentions"')
    mentions, title_mentions = (_mentions(line, *side) for side in _SIDES)
    year = re.search(r"(?<!\d)\d{4}(?!\d)", str(line.get("date")))
    id = str(line.get("id", number))
    # Identity uses no more of a date than its year.
    document = Document(id, line.get("text") or "", line.get("title") or "", year and f"{year[0]}-01-01")
    return Marked(line, Annotated(document, mentions, title_mentions))


def read_marked(path: Path) -> list[Marked]:
    return read_lines(path, marked_line)
