"""Documents in, documents with entities out. No store is involved."""

from collections.abc import Callable, Collection, Iterable, Sequence

from rr_indexer.identity.archive.clusters import Cluster, Link, links_of
from rr_indexer.identity.archive.context import ContextModel
from rr_indexer.identity.archive.ids import mint
from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.document.chains import Chain, read_chains, with_entities
from rr_indexer.identity.document.occurrences import Position
from rr_mappings.documents import Annotated
from rr_mappings.entities import Entity
from rr_mappings.settings.identity import IdentitySettings


def cluster_of(entity: Entity) -> Cluster:
    return Cluster(Profile.from_json(entity.profile, entity.documents), entity.id)


def name_clusters(links: Iterable[Link], taken: Callable[[list[str]], Collection[str]]) -> None:
    """Give each cluster that has no id one that follows from its first chain."""
    founders: dict[Cluster, Chain] = {}
    for link in links:
        if link.cluster and link.cluster.id is None:
            founders.setdefault(link.cluster, link.chain)
    seeds = [f"{chain.document} {chain.positions[0]} {chain.evidence.head}" for chain in founders.values()]
    for cluster, minted in zip(founders, mint(seeds, taken), strict=True):
        cluster.id = minted


def entities_of(links: Iterable[Link], suppressed: Collection[str] = ()) -> dict[Position, str | None]:
    return {
        position: None if link.cluster.id in suppressed else link.cluster.id
        for link in links
        if link.cluster
        for position in link.chain.positions
    }


def resolve_documents(
    documents: Sequence[Annotated], settings: IdentitySettings, known: Iterable[Entity] = ()
) -> list[Annotated]:
    """Set the entity of every name with the context model, adding to the entities already known."""
    clusters = [cluster_of(entity) for entity in known]
    ids = {cluster.id for cluster in clusters}
    by_document = [links_of(read_chains(annotated)) for annotated in documents]
    links = [link for document in by_document for link in document]
    ContextModel(settings, clusters).learn(links)
    name_clusters(links, lambda proposed: [one for one in proposed if one in ids])
    return [with_entities(one, entities_of(own)) for one, own in zip(documents, by_document, strict=True)]
