"""The first page: what the archive holds."""

from rr_indexer.ingestion.related_terms.generations import freshness
from rr_mappings.query import Everything
from rr_mappings.store import Table
from rr_plugins.server.explorer.pages.names import prominent
from rr_plugins.server.explorer.timeline import timeline_of
from rr_plugins.server.explorer.visit import Page, Visit

_LISTED = 10


def home_page(visit: Visit) -> Page:
    store = visit.store
    values = {
        "documents": store.count(Table.DOCUMENTS),
        "entities": store.count(Table.ENTITIES) - store.count(Table.ENTITIES, having="redirect"),
        "lexicon": freshness(store),
        "timeline": timeline_of(store.timeline(Everything())),
        "groups": prominent(visit, _LISTED),
    }
    return Page("home", values)
