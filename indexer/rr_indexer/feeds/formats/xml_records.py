"""XML in no standard vocabulary, such as a database export or Reuters RCV1: elements are read as fields."""

from typing import Any

from rr_indexer.feeds.formats.xml_paths import content_paragraphs
from rr_indexer.feeds.markup import Element
from rr_indexer.feeds.paragraphs import join
from rr_indexer.feeds.records import comparable, mapped_names, usual_fields
from rr_mappings.settings.feeds import FeedSettings


def find_records(tree: Element, settings: FeedSettings) -> list[tuple[int, dict[str, Any]]]:
    """The outermost elements that have a title or a text and no such elements in them, with their lines."""
    mapped = {comparable(name) for role in ("title", "text") for name in mapped_names(settings, role)}
    records, pending = [], list(reversed(tree))
    while pending:
        element = pending.pop()
        if _has_prose(element, mapped) and not _holds_records(element, mapped):
            records.append((element.sourceline, _record(element)))
        else:
            pending += reversed(element)
    return records


def _name(element: Element) -> str:
    named = element.get("name") if element.tag in ("field", "column") else None
    return str(named or element.tag.rpartition("}")[2])


def _has_prose(element: Element, mapped: set[str]) -> bool:
    names = tuple(dict.fromkeys(map(_name, element)))
    roles = usual_fields(names)
    return bool(roles["title"] or roles["text"]) or any(comparable(name) in mapped for name in names)


def _holds_records(element: Element, mapped: set[str]) -> bool:
    """A list such as <articles> has children that are named like a text, and a title, of its own."""
    inner = [child for child in element if _has_prose(child, mapped)]
    own_text = usual_fields(tuple(dict.fromkeys(map(_name, element))))["text"]
    return any(_name(child) in ("article", "story") for child in inner) or (bool(inner) and not own_text)


def _record(element: Element) -> dict[str, Any]:
    fields: dict[str, list[str]] = {key.rpartition("}")[2]: [text] for key, text in element.items()}
    # An id attribute need only be unique in its file. In RCV1 it is "root", beside the story's itemid.
    if "id" in fields and len(usual_fields(tuple(fields))["id"]) > 1:
        fields["xml_id"] = fields.pop("id")
    for child in element:
        if text := join(content_paragraphs(child)):
            fields.setdefault(_name(child), []).append(text)
    return {name: texts[0] if len(texts) == 1 else texts for name, texts in fields.items()}
