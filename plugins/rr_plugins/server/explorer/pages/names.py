"""Who a name can mean or, with no name, who is most written about."""

from rr_indexer.queries.who import who
from rr_mappings.documents import NameType
from rr_mappings.entities import Entity
from rr_mappings.lookup import entities_by_id
from rr_mappings.query import Everything
from rr_mappings.store import SearchRequest
from rr_plugins.server.explorer.visit import Page, Visit

_LISTED = 30
_DRAWN_FOR_EACH = 15
"""Facets know no types, so many are drawn to fill the list of the least written-about type."""


def prominent(visit: Visit, size: int) -> dict[NameType, list[Entity]]:
    store = visit.store
    ids = store.search(SearchRequest(Everything(), size=0, facets=_DRAWN_FOR_EACH * size)).facets
    ranked = sorted(
        entities_by_id(store, ids, profiles=False).values(), key=lambda one: (-one.documents, one.id)
    )
    return {kind: [entity for entity in ranked if entity.type == kind][:size] for kind in visit.types}


def names_page(visit: Visit) -> Page:
    name = visit.name("name")
    candidates = who(visit.store, name, misc=visit.links.misc)
    groups = {} if name else prominent(visit, _LISTED)
    return Page(
        "names",
        {"name": name, "candidates": candidates[:_LISTED], "total": len(candidates), "groups": groups},
    )
