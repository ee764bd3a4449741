"""Recognises the fields of a record: a JSON object, a row of a table, or a row of an index."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import unescape
from typing import Any

from rr_indexer.feeds.dates import is_blank, read_revision
from rr_indexer.feeds.limits import MAX_VALUE_DEPTH, BadInputError
from rr_indexer.feeds.paragraphs import join, split_paragraphs
from rr_indexer.feeds.stories import Story, to_document
from rr_indexer.feeds.warning import warn_once
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings

_USUAL_NAMES = {
    "id": "id docid documentid docno articleid storyid newsid itemid guid uuid uri",
    "title": "title headline articletitle newstitle heading head subject",
    "text": """text bodyhtml bodyxhtml bodynitf contenthtml body content contents articlebody
        articletext articlecontent fulltext maintext bodytext contenttext plaintext doctext storytext
        newstext article story paragraphs html description summary abstract descriptiontext
        descriptionhtml shortdescription snippet excerpt lead""",
    "date": """date datepublished published publishedat publisheddate publishdate publicationdate
        pubdate datepublish publishedon publishtime articledate issued versioncreated firstcreated created
        createdat datecreated datetime timestamp time""",
    "url": "url link weburl articleurl canonicalurl permalink href",
    "source": """source sourcename publisher publication outlet provider newspaper sitename
        sourcedomain domain""",
    "revision": "revision version versioncreated updated updatedat modified datemodified lastmodified",
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(names.split())} for role, names in _USUAL_NAMES.items()
}
_WRAPPED_IN = ("rendered", "value", "text", "content", "main", "name", "title", "href", "$oid", "$date")
_HTML = re.compile(r"</(p|div|a|b|i|em|strong|span|h[1-6]|li)>|<(p|br ?/?)>", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-fA-F]{1,6}|[A-Za-z]\w{1,31});")
_PROSE_WORDS = 40
_MISSING = object()

ROLES = tuple(_USUAL_NAMES)


def document_from_record(record: Mapping[str, Any], settings: FeedSettings, default_id: str = "") -> Document:
    """Raises BadInputError if the record is no article. `default_id` serves if it has no id of its own."""
    return to_document(story_from_record(record, settings, default_id), settings)


def story_from_record(
    record: Mapping[str, Any], settings: FeedSettings, default_id: str = "", place: str = ""
) -> Story:
    fields = _Fields(record, settings)
    given_id, title, text = fields.id(), fields.prose("title"), fields.prose("text")
    if settings.id_field and not given_id:
        raise BadInputError(f"there is no id in the field {settings.id_field}")
    date, url, source = fields.date(), fields.label("url"), fields.label("source")
    revision = read_revision(*(value for _, value in fields.candidates("revision")))
    if not text:
        _check_nothing_is_missed(fields, title)
    is_placeholder = bool(given_id) and record.get("title") == record.get("text") == ""
    return Story(
        given_id or default_id, title, text, date, url, source, revision, fields.extra, place, is_placeholder
    )


def comparable(name: object) -> str:
    """A field's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).lower()


def mapped_names(settings: FeedSettings, role: str) -> list[str]:
    mapped = getattr(settings, f"{role}_field") or ""
    return [name.strip() for name in (mapped.split(",") if role == "text" else [mapped]) if name.strip()]


@lru_cache(maxsize=256)
def usual_fields(keys: tuple[str, ...]) -> dict[str, list[str]]:
    """For each role, the keys that usually have it, best first."""
    names = {key: comparable(key) for key in keys}
    return {
        role: sorted((key for key in keys if names[key] in ranks), key=lambda k: (ranks[names[k]], k != role))
        for role, ranks in _RANKS.items()
    }


class _Fields:
    """Hands out a record's values by role. Whatever is not taken whole stays in `extra`."""

    def __init__(self, record: Mapping[str, Any], settings: FeedSettings) -> None:
        self._settings = settings
        self._record, self._usual = record, usual_fields(tuple(record))
        self._mapped = {
            role: [found for name in mapped_names(settings, role) if (found := _look_up(record, name))]
            for role in ROLES
            if getattr(settings, f"{role}_field")
        }
        self._claimed = {key for found in self._mapped.values() for key, _ in found}
        self.extra = dict(record)

    def candidates(self, role: str) -> list[tuple[str, Any]]:
        if mapped := self._mapped.get(role):
            return mapped
        usual = [(key, self._record[key]) for key in self._usual[role] if key not in self._claimed]
        if usual and role in self._mapped:
            # No error, because the files of one folder may name their fields differently.
            wanted, used = getattr(self._settings, f"{role}_field"), usual[0][0]
            warn_once(
                f"Some records have no field {wanted!r} (--{role}-field), so {used!r} is read in its place."
            )
        return usual

    def id(self) -> str:
        for key, value in self.candidates("id"):
            inner = _unwrap(value)
            if isinstance(inner, bool | list | dict):
                raise BadInputError(f"the field {key} must hold a string or a number, to serve as the id")
            if _is_given(inner):
                self.extra.pop(key, None)
                return str(inner)
        return ""

    def prose(self, role: str) -> str:
        parts = []
        for key, value in self.candidates(role):
            exact = (key == role or self._settings.given_mentions) and isinstance(value, str)
            pieces = [value] if exact else [_plain(piece, key, role) for piece in _strings(value, 0)]
            text = " ".join(pieces) if role == "title" else join(pieces)
            if key == role and not pieces and isinstance(value, dict | list) and value:
                raise BadInputError(
                    f"the field {key} holds no text; name the one that does with --{role}-field"
                )
            if text or exact or not value:
                self.extra.pop(key, None)
            parts.append(text)
            if (text or exact) and not self._mapped.get(role):
                break
        return join(parts)

    def date(self) -> object:
        for key, value in self.candidates("date"):
            self.extra.pop(key, None)
            if not is_blank(inner := _unwrap(value)):
                return inner
        return None

    def label(self, role: str) -> str | None:
        for key, value in self.candidates(role):
            if value is None or isinstance(value, str):
                self.extra.pop(key, None)
            if isinstance(inner := _unwrap(value), str) and inner.strip():
                return inner.strip()
        return None


def _look_up(record: Mapping[str, Any], name: str) -> tuple[str, Any] | None:
    if name in record:
        return name, record[name]
    value: Any = record
    for step in name.split("."):
        value = value.get(step, _MISSING) if isinstance(value, Mapping) else _MISSING
    if value is not _MISSING:
        return name, value
    return next(((key, value) for key, value in record.items() if comparable(key) == comparable(name)), None)


def _is_given(value: object) -> bool:
    return (
        value is not None
        and bool(str(value).strip())
        and not (isinstance(value, float) and math.isnan(value))
    )


def _unwrap(value: Any) -> Any:
    """APIs wrap a value in an object, as in {"rendered": "..."} and {"name": "..."}."""
    if isinstance(value, dict):
        return next((value[key] for key in _WRAPPED_IN if value.get(key) is not None), value)
    return value


def _strings(value: Any, depth: int) -> Iterator[str]:
    value = _unwrap(value)
    if isinstance(value, list) and depth < MAX_VALUE_DEPTH:
        for item in value:
            yield from _strings(item, depth + 1)
    elif isinstance(value, str | int | float) and not isinstance(value, bool) and _is_given(value):
        yield str(value)


def _plain(text: str, key: str, role: str) -> str:
    if not comparable(key).endswith(("html", "nitf")) and not _HTML.search(text):
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
        if not _HTML.search(text):
            is_in_lines = role == "text" and "\n" in text and "\n\n" not in text
            return join(split_paragraphs(text)) if is_in_lines else text
    from rr_indexer.feeds.markup import html_line, html_paragraphs

    return html_line(text) if role == "title" else join(html_paragraphs(text))


def _check_nothing_is_missed(fields: _Fields, title: str) -> None:
    """A title is enough, but not if the article is there too, under a name that we do not know."""
    if fields.candidates("text"):
        return
    for key, value in fields.extra.items():
        if isinstance(value, str) and value.count(" ") >= _PROSE_WORDS:
            raise BadInputError(f"no field is known to hold the text; if it is {key[:40]}, give --text-field")
    if not title and not fields.candidates("title"):
        names = ", ".join(str(key)[:40] for key in list(fields.extra)[:12]) or "none"
        raise BadInputError(f"there is no title or text (other fields: {names}); name one with --text-field")
