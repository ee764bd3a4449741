"""`rr-index export documents` and `export entities`."""

from collections.abc import Sequence
from typing import Any

from rr_mappings.documents import Annotated, Mention
from rr_mappings.entities import Entity
from rr_mappings.lookup import all_documents, all_entities
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import write_json_lines


@with_settings
def export_documents(settings: Settings, as_json: AsJson = True) -> None:
    """Every document with its mentions, as JSON Lines."""
    with open_store(settings) as store:
        write_json_lines(map(_document, all_documents(store)))


@with_settings
def export_entities(settings: Settings, as_json: AsJson = True) -> None:
    """Every entity with its variants, as JSON Lines."""
    with open_store(settings) as store:
        write_json_lines(map(_entity, all_entities(store, profiles=False)))


def _document(annotated: Annotated) -> dict[str, Any]:
    document = annotated.document
    ours = {
        "id": document.id,
        "title": document.title,
        "text": document.text,
        "date": document.date,
        "url": document.url,
        "source": document.source,
        "revision": document.revision,
        "mentions": _mentions(annotated.mentions),
        "title_mentions": _mentions(annotated.title_mentions),
    }
    # The user's fields stand beside ours, as they came. Only those with one of our names move aside.
    clashing = {name: value for name, value in document.extra.items() if name in ours or name == "extra"}
    theirs = {name: value for name, value in document.extra.items() if name not in clashing}
    return ours | theirs | ({"extra": clashing} if clashing else {})


def _mentions(mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    return [
        {
            "start": m.start,
            "end": m.end,
            "type": m.type,
            "entity": m.entity,
            **({"value": m.value} if m.value else {}),
        }
        for m in mentions
    ]


def _entity(entity: Entity) -> dict[str, Any]:
    return {
        "id": entity.id,
        "name": entity.name,
        "type": entity.type,
        "variants": [{"text": variant.text, "count": variant.count} for variant in entity.variants],
        "documents": entity.documents,
        "mentions": entity.mentions,
        "description": entity.description,
        "first_seen": entity.first_seen,
        "last_seen": entity.last_seen,
    }
