"""A search, with what the expansion did to it."""

from dataclasses import replace

from rr_expansion import Results, search
from rr_mappings.lookup import entities_by_id
from rr_mappings.query import Bool, OneOf
from rr_mappings.store import SearchRequest, Store
from rr_plugins.server.explorer.pages.home import home_page
from rr_plugins.server.explorer.search_state import SearchState
from rr_plugins.server.explorer.visit import PAGE_SIZE, Page, Visit, pages_for

_FACETS_DRAWN = 60
_FACETS_OF_A_TYPE = 6


def search_page(visit: Visit) -> Page:
    state, store = SearchState.of(visit), visit.store
    if not state.q and not state.filtered:
        return home_page(visit)
    state = state if state.q else replace(state, view="")
    request, comparing = state.request(visit.links.misc), state.view == "compare"
    results = search(
        store, replace(request, facets=0 if comparing else _FACETS_DRAWN), visit.settings.expansion
    )
    plain = None
    if state.q and request.expand:
        plain = search(store, replace(request, expand=False, size=PAGE_SIZE if comparing else 0))
    facets = [facet for facet in results.facets if facet.id not in state.entity]
    values = {
        "state": state,
        "typed": state.q,
        "results": results,
        "plain": plain,
        "gained": _gained(store, results, plain) if plain else set(),
        "additions": {addition.id: addition for addition in results.expansion.additions()},
        "facets": {kind: [f for f in facets if f.type == kind][:_FACETS_OF_A_TYPE] for kind in visit.types},
        "filters": entities_by_id(store, state.entity, profiles=False),
        "pages": pages_for(results.total),
        "offset": request.offset,
    }
    return Page("search", values)


def _gained(store: Store, expanded: Results, plain: Results) -> set[str]:
    """The hits on this page that the typed words do not find at any rank."""
    ids = tuple(hit.id for hit in expanded.hits)
    if not ids or expanded.total == plain.total:
        return set()
    both = store.search(SearchRequest(Bool(filter=(OneOf("id", ids), plain.query)), len(ids), fields=()))
    return set(ids).difference(hit.id for hit in both.hits)
