"""Resolve a batch against the entities in a store."""

from collections.abc import Sequence

from rr_indexer.identity.chains import Chain, read_chains, with_entities
from rr_indexer.identity.context import ContextModel, links_of, search_keys
from rr_indexer.identity.resolution import cluster_of, entities_of, name_clusters
from rr_mappings.documents import Annotated
from rr_mappings.lookup import entities_by_key
from rr_mappings.settings.identity import IdentitySettings
from rr_mappings.store import Store, Table


def resolve_batch(
    store: Store,
    batch: Sequence[Annotated],
    settings: IdentitySettings,
    chains: Sequence[Sequence[Chain]] | None = None,
) -> list[Annotated]:
    """Set the entity of every name. `chains` is `read_chains` of each document, if workers have done that."""
    by_document = [links_of(own) for own in (map(read_chains, batch) if chains is None else chains)]
    links = [link for document in by_document for link in document]
    keys = sorted({key for link in links for key in search_keys(link.chain.evidence)})
    known = [cluster_of(entity) for entity in entities_by_key(store, keys) if not entity.redirect]
    ContextModel(settings, known).learn(links)
    name_clusters(links, lambda ids: store.get(Table.ENTITIES, ids, fields=()))
    return [with_entities(one, entities_of(own)) for one, own in zip(batch, by_document, strict=True)]
