"""Resolve a batch against the entities in a store."""

from collections.abc import Sequence

from rr_indexer.curation.correction_log import apply_splits, in_force, read_log
from rr_indexer.identity.archive.clusters import Cluster, links_of, search_keys
from rr_indexer.identity.archive.context import ContextModel
from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.archive.resolution import cluster_of, entities_of, name_clusters
from rr_indexer.identity.document.chains import Chain, read_chains, with_entities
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
    log = in_force(read_log(store))
    # A suppressed entity still competes for mentions, so that it does not take its namesakes with it.
    suppressed = {one.entity.id: one.snapshot for one in log if one.action == "suppress"}
    known += [
        Cluster(Profile.from_json(was["profile"], was["documents"]), id) for id, was in suppressed.items()
    ]
    ContextModel(settings, known).learn(links)
    name_clusters(links, lambda ids: suppressed.keys() | store.get(Table.ENTITIES, ids, fields=()))
    return [
        apply_splits(with_entities(annotated, entities_of(own, suppressed)), log)
        for annotated, own in zip(batch, by_document, strict=True)
    ]
