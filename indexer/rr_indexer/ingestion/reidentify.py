"""The identity half of a refit: learn every entity again from the stored mentions, keeping ids."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from rr_indexer.curation.correction_log import Correction, apply_splits, current_ids, in_force, read_log
from rr_indexer.curation.moving import finish_correction
from rr_indexer.identity.archive.clusters import Cluster, Link, links_of
from rr_indexer.identity.archive.context import ContextModel
from rr_indexer.identity.archive.resolution import name_clusters
from rr_indexer.identity.archive.succession import succession
from rr_indexer.identity.document.chains import read_chains, with_entities
from rr_indexer.identity.document.occurrences import Position
from rr_indexer.identity.document.positions import entity_at
from rr_indexer.ingestion.running.gc_thresholds import collecting_seldom
from rr_indexer.writing.writer import Writer
from rr_mappings.batching import batched
from rr_mappings.documents import Annotated
from rr_mappings.lookup import all_documents, documents_by_id, entities_by_id
from rr_mappings.settings.identity import IdentitySettings
from rr_mappings.store import Table

_DOCUMENTS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Reidentified:
    documents: int
    changed: int
    """Documents in which a mention now has another entity."""
    merged: int
    """Ids that now redirect."""


@dataclass(frozen=True, slots=True)
class _Read:
    """A document's chains, and the entity that each of their mentions had."""

    id: str
    links: list[Link]
    before: list[tuple[str | None, ...]]

    def old(self) -> dict[Position, str | None]:
        pairs = zip(self.links, self.before, strict=True)
        return {at: id for link, ids in pairs for at, id in zip(link.chain.positions, ids, strict=True)}

    def new(self, fixed: Collection[str | None]) -> dict[Position, str | None]:
        old = self.old()
        return {
            at: old[at] if old[at] in fixed or not link.cluster else link.cluster.id
            for link in self.links
            for at in link.chain.positions
        }


def _fixed(log: Sequence[Correction]) -> dict[str | None, Cluster]:
    """A corrected entity keeps its mentions, and a suppressed mention stays without one."""
    fixed: dict[str | None, Cluster] = {id: Cluster(id=id) for id in current_ids(log).values()}
    if any(correction.action == "suppress" for correction in log):
        fixed[None] = Cluster()
    return fixed


def _read(
    annotated: Annotated, fixed: Mapping[str | None, Cluster], ids: dict[str | None, str | None]
) -> _Read:
    links, entities = links_of(read_chains(annotated)), entity_at(annotated)
    before = [
        tuple(ids.setdefault(entities[at], entities[at]) for at in link.chain.positions) for link in links
    ]
    for link, own in zip(links, before, strict=True):
        if pins := [id for id in own if id in fixed]:
            link.pinned, link.cluster = True, fixed[pins[0]] if pins[0] else None
    return _Read(annotated.document.id, links, before)


def _inherit_ids(read: Sequence[_Read], fixed: Mapping[str | None, Cluster]) -> dict[str, Cluster]:
    """Give the clusters their old ids. Returns the cluster that each of the other old ids went into."""
    overlaps = Counter(
        (id, link.cluster)
        for document in read
        for link, own in zip(document.links, document.before, strict=True)
        for id in own
        if id and id not in fixed and link.cluster
    )
    heirs, redirects = succession(overlaps, set(fixed.values()))
    for cluster, id in heirs.items():
        cluster.id = id
    return redirects


@collecting_seldom()
def reidentify(
    writer: Writer, settings: IdentitySettings, progress: Callable[[str], object] = lambda _: None
) -> Reidentified:
    """Run EM over the whole store. `progress` is told of each step as it begins.

    The lease is held only while writing, and a document that changes in the meantime is left as it is.
    """
    store = writer.store
    finish_correction(writer)
    fixed = _fixed(in_force(read_log(store)))
    shared_ids: dict[str | None, str | None] = {}
    progress("Reading the stored names")
    read = [_read(annotated, fixed, shared_ids) for annotated in all_documents(store)]
    progress("Working out who is who")
    links = [link for document in read for link in document.links]
    ContextModel(settings).learn(links)
    redirects = _inherit_ids(read, fixed)
    name_clusters(
        links, lambda ids: [id for id in ids if id in fixed] + list(store.get(Table.ENTITIES, ids, ()))
    )
    progress("Storing what has changed")
    changed = merged = 0
    for batch in batched((one for one in read if one.new(fixed) != one.old()), _DOCUMENTS_AT_ONCE):
        with writer.lease():
            documents, ended = _rewrite(writer, {one.id: one for one in batch}, fixed, redirects)
        changed, merged = changed + documents, merged + ended
    return Reidentified(len(read), changed, merged)


def _rewrite(
    writer: Writer,
    batch: Mapping[str, _Read],
    fixed: Collection[str | None],
    redirects: Mapping[str, Cluster],
) -> tuple[int, int]:
    """An id is made to redirect in the same commit that takes its last mention."""
    log = in_force(read_log(writer.store))
    corrected_since = set(current_ids(log)).difference(fixed)
    changed = []
    leaving: Counter[str] = Counter()
    for annotated in documents_by_id(writer.store, batch):
        read = batch[annotated.document.id]
        entities = read.new(fixed)
        if entity_at(annotated) != read.old() or corrected_since & {*annotated.entities, *entities.values()}:
            continue
        changed.append(apply_splits(with_entities(annotated, entities), log))
        leaving.update(id for id in annotated.entities if id in redirects)
    edits = [
        replace(entity, redirect=redirects[id].id)
        for id, entity in entities_by_id(writer.store, leaving, profiles=False).items()
        if entity.documents == leaving[id]
    ]
    writer.commit(changed, edits=edits)
    return len(changed), len(edits)
