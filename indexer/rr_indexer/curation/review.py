"""The queue of doubts, without those that a user has settled."""

from heapq import nlargest

from rr_indexer.curation.correction_log import current_ids, in_force, read_log
from rr_indexer.curation.doubts import Doubt, doubts
from rr_indexer.identity.archive.stored import StoredWritings
from rr_mappings.lookup import entities_by_id
from rr_mappings.store import Store, Table

_REVIEWED = 10_000
"""Only this many of the most prominent entities are compared, which bounds time and memory."""


def review(store: Store, size: int = 20, misc: bool = False) -> list[Doubt]:
    """Near-duplicates and doubtful merges, most consequential first."""
    rows = nlargest(_REVIEWED, store.scan(Table.ENTITIES, ["documents"]), key=lambda row: row["documents"])
    entities = entities_by_id(store, [row["id"] for row in rows if row["documents"]])
    entities = {id: entity for id, entity in entities.items() if misc or entity.type != "MISC"}
    redirects = store.find(Table.ENTITIES, "redirect", entities, ["redirect"])
    entities |= {row["id"]: entities[row["redirect"]] for row in redirects}
    writings = StoredWritings(store).of_entities(entities).values()
    log = in_force(read_log(store))
    ids = current_ids(log)
    parted = [{ids[id] for id in one.ids} for one in log if one.action == "split"]
    joined = {(ids[one.entity.id], text) for one in log if one.action == "merge" for text in one.variants}

    def is_settled(doubt: Doubt) -> bool:
        if doubt.other:
            return {doubt.entity.id, doubt.other.id} in parted
        return (doubt.entity.id, doubt.variant) in joined

    return [doubt for doubt in doubts(writings, entities) if not is_settled(doubt)][:size]
