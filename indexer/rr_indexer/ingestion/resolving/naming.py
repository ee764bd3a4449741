"""Gives ids to a round's clusters: the old ones where it can, and new ones that nothing else has."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from rr_indexer.curation.constraints import Constraints
from rr_indexer.identity.archive.candidates import nodes_of
from rr_indexer.identity.archive.choosing import Chooser
from rr_indexer.identity.archive.ids import mint, seed_of
from rr_indexer.identity.archive.records import Ref, Writing
from rr_indexer.identity.archive.resolution import Resolution
from rr_indexer.identity.archive.stored import StoredWritings
from rr_indexer.identity.archive.succession import inherited
from rr_indexer.ingestion.resolving.gathering import SUPPRESSED, Gathered
from rr_mappings.store import Store, Table


class Naming:
    """`known` is None in a round over everything."""

    def __init__(
        self, store: Store, found: Resolution, recounted: Collection[str], known: StoredWritings | None
    ) -> None:
        self._store, self._found, self._recounted, self._known = store, found, recounted, known

    def writings(
        self, documents: Iterable[Gathered], chooser: Chooser, constraints: Constraints
    ) -> dict[str, Writing]:
        found = self._found
        overlaps = self._overlaps([one for one in documents if one.labels], chooser, constraints)
        elsewhere = self._held_elsewhere({id for id, _ in overlaps}).difference(constraints.protected)
        ids = inherited(
            [[node.ref for node in cluster] for cluster in found.clusters],
            {(id, ref): count for (id, ref), count in overlaps.items() if id not in elsewhere},
            constraints.protected,
        )
        unnamed = [cluster for cluster in found.clusters if cluster[0].ref not in ids]
        used = {*ids.values(), *constraints.protected}
        minted = mint([seed_of(cluster) for cluster in unnamed], lambda proposed: self._taken(proposed, used))
        for cluster, id in zip(unnamed, minted, strict=True):
            suppressed = constraints.suppressed_names.get(cluster[0].writing.key)
            ids |= dict.fromkeys((node.ref for node in cluster), suppressed or id)
        return found.named(ids)

    def _overlaps(
        self, documents: Collection[Gathered], chooser: Chooser, constraints: Constraints
    ) -> Counter[tuple[str, Ref]]:
        found, overlaps = self._found, Counter[tuple[str, Ref]]()
        for node in nodes_of(w for key, w in found.writings.items() if key not in self._recounted):
            overlaps[node.sense.entity, node.ref] = node.sense.documents + 1
        if not documents:
            return overlaps
        writings: Mapping[str, Writing] = found.named(
            found.spread([str(n) for n in range(len(found.clusters))])
        )
        if self._known:
            bearers = {key for writing in writings.values() for key in writing.bearers}
            writings = {**self._known.writings(bearers.difference(self._recounted)), **writings}
        chooser = chooser._replace(writings=writings)
        for reading, labels, *_ in documents:
            for use, label in zip(reading.uses, labels, strict=True):
                if label is not None and not use.tie and use.key in self._recounted:
                    id = constraints.suppressed_writings.get(use.key) if label == SUPPRESSED else label
                    chosen = chooser.alone(reading, use) if id else None
                    if id and chosen and chosen.writing.key in found.writings:
                        overlaps[constraints.before_splits(id, reading.document), chosen.ref] += 1
        return overlaps

    def _held_elsewhere(self, ids: Collection[str]) -> set[str]:
        """Those that a sense has which this round leaves as it is."""
        holders = self._known.of_entities(ids) if self._known else {}
        outside = (
            w for key, w in holders.items() if key not in self._found.writings and key not in self._recounted
        )
        return {node.sense.entity for node in nodes_of(outside)}.intersection(ids)

    def _taken(self, ids: list[str], used: Collection[str]) -> set[str]:
        """An id that was retired is free again, since the same seed means the same name."""
        rows = self._store.get(Table.ENTITIES, ids, ["redirect"])
        stored = {id for id, row in rows.items() if row.get("redirect") != id}
        return stored.union(self._held_elsewhere(ids), (id for id in ids if id in used))
