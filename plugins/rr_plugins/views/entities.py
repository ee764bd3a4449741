"""Entities, alone and as what a name can mean."""

from typing import TYPE_CHECKING, Any

from rr_mappings.entities import Entity

if TYPE_CHECKING:
    from rr_indexer.queries.prominence import Candidate


def entity_json(entity: Entity) -> dict[str, Any]:
    return {
        **named_json(entity),
        "variants": _variants(entity),
        "documents": entity.documents,
        "mentions": entity.mentions,
        "description": entity.description,
        "first_seen": entity.first_seen,
        "last_seen": entity.last_seen,
    }


def candidate_json(candidate: "Candidate", company: list[tuple[Entity, int]]) -> dict[str, Any]:
    entity = candidate.entity
    return {
        **named_json(entity),
        "score": float(f"{candidate.score:.4g}"),
        "variants": _variants(entity),
        "description": entity.description,
        "documents": entity.documents,
        "first_seen": entity.first_seen,
        "last_seen": entity.last_seen,
        "seen_with": [{"id": other.id, "name": other.name, "documents": n} for other, n in company],
    }


def named_json(entity: Entity) -> dict[str, Any]:
    return {"id": entity.id, "name": entity.name, "type": entity.type}


def _variants(entity: Entity) -> list[dict[str, Any]]:
    return [{"text": variant.text, "count": variant.count} for variant in entity.variants]
