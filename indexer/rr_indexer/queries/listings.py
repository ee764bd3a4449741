"""Lists for users and their programs, which have MISC in them only when it is asked for."""

from collections.abc import Iterator
from dataclasses import replace

from rr_indexer.queries.variants import tidied
from rr_mappings import lookup
from rr_mappings.documents import Annotated
from rr_mappings.entities import Entity
from rr_mappings.store import SearchRequest, SearchResult, Store

_SPARE_FACETS = 10


def is_listed(kind: str, misc: bool) -> bool:
    return misc or kind != "MISC"


def retirement_of(entity: Entity) -> str:
    """What to tell someone who asks for an entity that `is_retired`."""
    return f"The id {entity.id} is retired: the archive no longer takes “{entity.name}” for a name."


def current_entity(store: Store, id: str) -> Entity | None:
    """The entity that an id means today, after any merges. See whether it `is_retired`."""
    entity = lookup.current_entity(store, id)
    return entity and tidied(entity)


def all_entities(store: Store, profiles: bool = True, *, misc: bool = False) -> Iterator[Entity]:
    """Every current entity, in order of id."""
    return (tidied(entity) for entity in lookup.all_entities(store, profiles) if is_listed(entity.type, misc))


def all_documents(store: Store, *, misc: bool = False) -> Iterator[Annotated]:
    """Every document, in order of id."""
    for annotated in lookup.all_documents(store):
        yield replace(
            annotated,
            mentions=tuple(m for m in annotated.mentions if is_listed(m.type, misc)),
            title_mentions=tuple(m for m in annotated.title_mentions if is_listed(m.type, misc)),
        )


def faceted(
    store: Store, request: SearchRequest, misc: bool
) -> tuple[SearchResult, list[tuple[Entity, int]]]:
    """A search, and the entities commonest in its hits. Facets know no types, so spare ones are drawn."""
    wanted = request.facets
    drawn = wanted + wanted // 2 + _SPARE_FACETS if wanted and not misc else wanted
    result = store.search(replace(request, facets=drawn))
    counts = result.facets
    while True:
        entities = lookup.entities_by_id(store, counts, profiles=False)
        listed = [(entities[id], n) for id, n in counts.items() if id in entities]
        listed = [each for each in listed if is_listed(each[0].type, misc)]
        if len(listed) >= wanted or len(counts) < drawn:
            return result, listed[:wanted]
        drawn *= 4
        counts = store.search(SearchRequest(request.query, size=0, facets=drawn)).facets
