"""Gives ids to a round's clusters: the old ones where it can, and new ones that nothing else has."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rr_indexer.curation.constraints import Constraints
from rr_indexer.identity.archive.candidates import nodes_of
from rr_indexer.identity.archive.choosing import Chooser
from rr_indexer.identity.archive.ids import first_id, mint, seed_of
from rr_indexer.identity.archive.pairs import Node
from rr_indexer.identity.archive.records import Ref, Writing
from rr_indexer.identity.archive.resolution import Resolution
from rr_indexer.identity.archive.stored import StoredWritings
from rr_indexer.identity.archive.succession import inherited
from rr_indexer.identity.document.reading import Use
from rr_indexer.ingestion.resolving.gathering import SUPPRESSED, Gathered
from rr_mappings.store import Store, Table

_FOUNDER = 3
"""When an entity comes apart, a document of the sense that founded its id counts as this many."""


class Named(NamedTuple):
    writings: dict[str, Writing]
    revived: Collection[str]
    """Ids that redirect now, and that go back to the names that founded them."""
    outdated: Collection[str]
    """The documents that were seen to have another entity than their sense now has."""


class Naming:
    """`known` is None in a round over everything."""

    def __init__(
        self,
        store: Store,
        found: Resolution,
        recounted: Collection[str],
        known: StoredWritings | None,
        constraints: Constraints,
    ) -> None:
        self._store, self._found, self._recounted, self._known = store, found, recounted, known
        self._constraints = constraints

    def named(self, documents: Iterable[Gathered], chooser: Chooser) -> Named:
        found, constraints = self._found, self._constraints
        labelled = self._labelled([one for one in documents if one.labels], chooser)
        overlaps = self._overlaps(labelled)
        clusters = [[node.ref for node in cluster] for cluster in found.clusters]
        ids = inherited(clusters, overlaps, constraints.protected, constraints.suppressed)
        revived = self._parted_again([each for each in found.clusters if each[0].ref not in ids], overlaps)
        ids |= revived
        ids |= self._minted([each for each in found.clusters if each[0].ref not in ids], set(ids.values()))
        outdated = {
            document for (id, ref), own in labelled.items() if id != self._id_of(ref, ids) for document in own
        }
        return Named(found.named(ids), set(revived.values()), outdated)

    def _id_of(self, ref: Ref, ids: Mapping[Ref, str]) -> str:
        """A surname's bearer may be outside the round."""
        if ref in ids or not self._known:
            return ids[ref]
        return self._known.writings([ref[0]])[ref[0]].senses[ref[1]].entity

    def _labelled(
        self, documents: Collection[Gathered], chooser: Chooser
    ) -> dict[tuple[str, Ref], list[str]]:
        """The documents that gave an id to what is now a sense."""
        found, constraints = self._found, self._constraints
        if not documents:
            return {}
        writings = found.named(found.spread([str(n) for n in range(len(found.clusters))]))
        if self._known:
            bearers = {key for writing in writings.values() for key in writing.bearers}
            writings = self._known.writings(bearers.difference(self._recounted)) | writings
        chooser, labelled = chooser._replace(writings=writings), defaultdict(list)
        for one in documents:
            for use, label, chosen in self._choices(one, chooser):
                id = constraints.suppressed_writings.get(use.key) if label == SUPPRESSED else label
                # A corrected short form says nothing of the full names that it may stand for.
                if id and (chosen.writing.key == use.key or id not in constraints.protected):
                    labelled[id, chosen.ref].append(one.reading.document)
        # A sense that a split has cut in two stays with the entity that was split, however much was moved.
        for id, ref in list(labelled):
            if (source := constraints.split_from.get(id, id)) != id and (source, ref) in labelled:
                labelled[source, ref] += labelled.pop((id, ref))
        return labelled

    def _choices(self, document: Gathered, chooser: Chooser) -> Iterator[tuple[Use, str, Node]]:
        """Each use's label and its new sense, except for short forms that only repeat a longer name's."""
        reading, labels, senses = document.reading, document.labels, None
        for n, (use, label) in enumerate(zip(reading.uses, labels, strict=True)):
            if label is None or use.key not in self._recounted:
                continue
            if not use.tie:
                chosen = chooser.alone(reading, use)
            elif any(labels[longer] == label for longer in use.longer):
                continue
            else:
                senses = senses or chooser.senses(reading)
                chosen = senses[n]
            if chosen:
                yield use, label, chosen

    def _overlaps(self, labelled: Mapping[tuple[str, Ref], Sequence[str]]) -> dict[tuple[str, Ref], int]:
        writings = self._found.writings
        counts = Counter({pair: len(own) for pair, own in labelled.items() if pair[1][0] in writings})
        for node in nodes_of(writing for key, writing in writings.items() if key not in self._recounted):
            counts[node.sense.entity, node.ref] += node.sense.documents + 1
        elsewhere = self._held_elsewhere({id for id, _ in counts}).difference(self._constraints.protected)
        senses = Counter(id for id, _ in counts)
        for id, (key, number) in counts:
            if senses[id] > 1 and id == first_id(seed_of([Node(writings[key], number)])):
                counts[id, (key, number)] *= _FOUNDER
        return {(id, ref): count for (id, ref), count in counts.items() if id not in elsewhere}

    def _parted_again(
        self, unnamed: Iterable[Sequence[Node]], overlaps: Container[tuple[str, Ref]]
    ) -> dict[Ref, str]:
        """A cluster that leaves the entity into which it was once merged has its first id back."""
        by_id = {first_id(seed_of(cluster)): cluster for cluster in unnamed} if overlaps else {}
        rows = self._store.get(Table.ENTITIES, by_id.keys() - self._constraints.merged, ["redirect"])
        back = [id for id, row in rows.items() if (row.get("redirect"), by_id[id][0].ref) in overlaps]
        return {node.ref: id for id in back for node in by_id[id]}

    def _minted(self, unnamed: Sequence[Sequence[Node]], inherited: set[str]) -> dict[Ref, str]:
        used, suppressed = inherited | self._constraints.protected, self._constraints.suppressed_names
        ids = mint([seed_of(cluster) for cluster in unnamed], lambda proposed: self._taken(proposed, used))
        return {
            node.ref: suppressed.get(cluster[0].writing.key, id)
            for cluster, id in zip(unnamed, ids, strict=True)
            for node in cluster
        }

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
