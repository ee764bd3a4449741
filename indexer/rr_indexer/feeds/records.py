"""Recognises the fields of a record: a JSON object, a row of a table, or a row of an index."""

import hashlib
from collections.abc import Mapping
from datetime import date
from typing import Any

from rr_indexer.feeds.limits import BadInputError
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings


def document_from_record(record: Mapping[str, Any], settings: FeedSettings, default_id: str = "") -> Document:
    """Raises BadInputError if the record is no article. `default_id` serves if it has no id of its own."""
    extra = dict(record)
    title, text = (str(extra.pop(key, None) or "") for key in ("title", "text"))
    if not title.strip() and not text.strip():
        raise BadInputError("the record has no title and no text")
    given = extra.pop("id", None)
    if given in (None, ""):
        given = default_id or hashlib.sha256(ascii((title, text)).encode()).hexdigest()[:24]
    day = extra.pop("date", None)
    try:
        day = date.fromisoformat(str(day)[:10]).isoformat()
    except ValueError:
        day = None
    return Document(
        str(given), text, title, day, extra.pop("url", None), extra.pop("source", None), None, extra
    )
