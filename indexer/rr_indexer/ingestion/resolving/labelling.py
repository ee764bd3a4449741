"""Gives documents the entities that the stored writings call for."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rr_indexer.curation.constraints import Constraints
from rr_indexer.curation.correction_log import read_log
from rr_indexer.identity.archive.choosing import Chooser
from rr_indexer.identity.archive.mentions import placed, with_names
from rr_indexer.identity.archive.stored import StoredWritings
from rr_indexer.identity.document.reading import unpacked
from rr_indexer.writing.writer import Writer
from rr_mappings.documents import Annotated
from rr_mappings.entities import Entity
from rr_mappings.lookup import documents_by_id, entities_by_id
from rr_mappings.store import Store, Table


def labelled(
    store: Store, documents: Sequence[Annotated], known: StoredWritings, chooser: Chooser
) -> list[Annotated]:
    """Call this under the writer's lease, so that no correction comes between it and the commit."""
    readings = [unpacked(each.document.id, each.reading) for each in documents]
    chooser = chooser._replace(
        writings=known.with_bearers(key for each in documents for key in each.writings)
    )
    names = [placed(reading, chooser.senses(reading)) for reading in readings]
    ids = sorted({node.sense.entity for own in names for *_, node in own})
    rows = store.get(Table.ENTITIES, ids, ["redirect"])
    redirects = {id: row["redirect"] for id, row in rows.items() if row.get("redirect")}
    constraints = Constraints(read_log(store))
    return [
        constraints.applied(with_names(old, own, redirects), old)
        for old, own in zip(documents, names, strict=True)
    ]


def _moves(old: Annotated, new: Annotated) -> Iterator[tuple[str, str]]:
    """Each mention's former entity, and that of the name which now overlaps it."""
    for before, after in ((old.mentions, new.mentions), (old.title_mentions, new.title_mentions)):
        ends = [mention.end for mention in after]
        for mention in before:
            n = bisect_right(ends, mention.start)
            if mention.entity and n < len(after) and after[n].start < mention.end and (id := after[n].entity):
                yield mention.entity, id


class Relabelling:
    """One round's writes. An id redirects in the same commit that takes its last mention."""

    def __init__(
        self, writer: Writer, known: StoredWritings, chooser: Chooser, read: Mapping[str, int]
    ) -> None:
        """`read` has the signature of each waiting document that the round has counted."""
        self._writer, self._known, self._chooser, self._read = writer, known, chooser, read
        self._successors: dict[str, Counter[str]] = defaultdict(Counter)

    def commit(self, ids: Sequence[str]) -> None:
        store = self._writer.store
        with self._writer.lease():
            documents = [
                each
                for each in documents_by_id(store, ids)
                if each.reading
                and (not each.is_waiting or self._read.get(each.document.id) == hash(each.reading))
            ]
            pairs = zip(documents, labelled(store, documents, self._known, self._chooser), strict=True)
            changed = [
                (old, replace(new, is_waiting=False)) for old, new in pairs if old.is_waiting or new != old
            ]
            if changed:
                self._writer.commit([new for _, new in changed], edits=self._ended(changed), counted=False)

    def _ended(self, changed: Sequence[tuple[Annotated, Annotated]]) -> list[Entity]:
        """An entity that turns out to be no name redirects to itself, so its id still answers."""
        staying = {id for _, new in changed for id in new.entities}
        leaving: Counter[str] = Counter()
        for old, new in changed:
            if gone := set(old.entities).difference(new.entities):
                leaving.update(gone)
                for id, successor in _moves(old, new):
                    if id in gone:
                        self._successors[id][successor] += 1
        entities = entities_by_id(self._writer.store, leaving.keys() - staying, profiles=False)
        return [
            replace(entity, redirect=max(successors, key=successors.__getitem__, default=id))
            for id, entity in entities.items()
            if entity.documents == leaving[id]
            for successors in [self._successors[id]]
        ]
