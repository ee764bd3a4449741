"""IPTC News in JSON, versions 1 to 3. A story is made flat, and is then read as any other record."""

from typing import Any

from rr_indexer.feeds.dates import read_revision
from rr_indexer.feeds.items import Withdrawal
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.stories import is_withdrawn

_OWN_FIELDS = frozenset({"versioncreated", "pubstatus", "headlines", "bodies", "body_xhtml", "body_html"})
_BODIES = ("body_html", "body_xhtml", "body_nitf", "body_text")


def is_ninjs(record: dict[str, Any]) -> bool:
    return ("uri" in record or "guid" in record) and any(key.lower() in _OWN_FIELDS for key in record)


def withdrawal(record: dict[str, Any]) -> Withdrawal | None:
    fields = {key.lower(): value for key, value in record.items()}
    if not is_withdrawn(fields.get("pubstatus")):
        return None
    given = next((fields[key] for key in ("id", "guid", "uri") if fields.get(key)), None)
    if not isinstance(given, str | int):
        raise BadInputError("the story is withdrawn, but has no uri to say which it is")
    return Withdrawal(str(given), read_revision(fields.get("version"), fields.get("versioncreated")))


def parts(record: dict[str, Any]) -> list[Any]:
    """The stories in a package that has no text of its own."""
    associations = record.get("associations")
    if record.get("type") != "composite" or _has_body(record) or not isinstance(associations, dict | list):
        return []
    listed = associations.values() if isinstance(associations, dict) else associations
    return [
        part for part in listed if isinstance(part, dict) and part.get("type") == "text" and _has_body(part)
    ]


def _has_body(record: dict[str, Any]) -> bool:
    return any(record.get(key) for key in (*_BODIES, "bodies"))


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """Keep the main headline, and the one rendition of the body that best shows its paragraphs."""
    flat = {key: value for key, value in record.items() if key not in (*_BODIES, "bodies", "subject")}
    if "subject" in record:
        flat["subjects"] = record["subject"]  # Here it lists topics; elsewhere it is a title.
    if headlines := _entries(record.get("headlines")):
        flat["headline"] = min(headlines, key=lambda entry: entry.get("role", "main") != "main")["value"]
        if len(headlines) == 1:
            del flat["headlines"]
    if bodies := _entries(record.get("bodies")):
        best = max(bodies, key=lambda entry: len(entry["value"]) * (2 if _is_markup(entry) else 1))
        flat["body_html" if _is_markup(best) else "body_text"] = best["value"]
    elif key := next((key for key in _BODIES if record.get(key)), None):
        flat[key] = record[key]
    elif descriptions := _entries(record.get("descriptions")):
        flat["description"] = descriptions[0]["value"]
    else:
        flat["body_text"] = ""
    return flat


def _entries(value: Any) -> list[dict[str, Any]]:
    entries = value if isinstance(value, list) else []
    return [entry for entry in entries if isinstance(entry, dict) and isinstance(entry.get("value"), str)]


def _is_markup(entry: dict[str, Any]) -> bool:
    kind = str(entry.get("contentType") or entry.get("contenttype") or entry.get("role"))
    return any(name in kind.lower() for name in ("html", "xml", "nitf"))
