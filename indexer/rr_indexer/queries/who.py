"""Questions about the entities in a store."""

from rr_indexer.queries.prominence import Candidate, lookup_keys, rank_entities
from rr_mappings.documents import NameType
from rr_mappings.entities import Entity
from rr_mappings.keys import name_key
from rr_mappings.lookup import current_entity, entities_by_id, entities_by_key, entities_named
from rr_mappings.query import Bool, Dated, OneOf, Query
from rr_mappings.store import SearchRequest, Store

_COUNTED = 200
"""For a period, this many of the most probable entities are counted afresh."""


def _mentioning(entity: str, period: Dated | None) -> Query:
    query = OneOf("entities", (entity,))
    return Bool(filter=(query, period)) if period else query


def who(
    store: Store, name: str, kind: NameType | None = None, period: Dated | None = None
) -> list[Candidate]:
    """The entities that a name or an id can mean, most probable first: overall, or in a period."""
    if not name.strip():
        return []
    found = entities_named(store, [name_key(name)], profiles=False)
    found += entities_by_key(store, lookup_keys(name), profiles=False)
    if not found and (entity := current_entity(store, name)):
        name, found = entity.name, [entity]
    ranked = rank_entities(name, (entity for entity in found if kind in (None, entity.type)))
    if not period:
        return ranked
    entities = [candidate.entity for candidate in ranked[:_COUNTED]]
    counts = store.count_matches([_mentioning(entity.id, period) for entity in entities])
    return rank_entities(name, entities, {one.id: n for one, n in zip(entities, counts, strict=True)})


def seen_with(
    store: Store, entity: str, size: int = 5, period: Dated | None = None
) -> list[tuple[Entity, int]]:
    """The entities that share most documents with one, and how many each shares."""
    facets = store.search(SearchRequest(_mentioning(entity, period), size=0, facets=size + 1)).facets
    others = entities_by_id(store, (id for id in facets if id != entity), profiles=False)
    return [(others[id], count) for id, count in facets.items() if id in others][:size]
