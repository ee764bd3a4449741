"""Entities as a user gets them: the share of labelled ones that come out whole, alone and rightly typed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rr_indexer.evaluation.entity_labels import EntityLabels, Label, ListedEntities, Place
from rr_mappings.documents import NAME_TYPES, Annotated, Mention
from rr_mappings.errors import UsageError
from rr_mappings.lookup import documents_by_id
from rr_mappings.rows import annotated_from
from rr_mappings.store import Store, Table


class Fault(StrEnum):
    """An entity has the first of these that applies."""

    MISSED = "missed"
    SPLIT = "split"
    MIXED = "mixed"
    WRONG_TYPE = "wrong_type"
    TAKEN_FOR_NAME = "taken_for_names"


class Holder(NamedTuple):
    """A found entity, and how many of a labelled thing's documents have it there."""

    id: str
    type: str
    documents: int


@dataclass(frozen=True, slots=True)
class Verdict:
    label: Label
    documents: int
    fault: Fault | None
    holders: Sequence[Holder]
    """Largest first."""
    mixed_with: Sequence[Label]
    """The other labelled entities that its largest holder has."""


@dataclass(frozen=True, slots=True)
class EntityScore:
    entities: Sequence[Verdict]
    non_names: Sequence[Verdict]
    absent: Sequence[Label]
    """Listed, but in no document, and so not scored."""

    @property
    def right(self) -> float:
        """In per cent."""
        return round(100 * sum(not one.fault for one in self.entities) / max(len(self.entities), 1), 1)

    def having(self, fault: Fault) -> list[Verdict]:
        """Those in most documents first."""
        faulty = (one for one in (*self.entities, *self.non_names) if one.fault == fault)
        return sorted(faulty, key=lambda one: -one.documents)


def _is_nearly_all(part: int, whole: int) -> bool:
    return 10 * part >= 9 * whole


class Tally:
    """Counts documents, one at a time, so that an archive of any size can be scored."""

    def __init__(self) -> None:
        self._documents: Counter[Label] = Counter()
        self._found: Counter[Label] = Counter()
        self._holders: dict[Label, Counter[str]] = defaultdict(Counter)
        self._held: dict[str, Counter[Label]] = defaultdict(Counter)
        self._types: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, places: Iterable[Place], mentions: Iterable[Mention]) -> None:
        """A name that covers half of a labelled place stands for it."""
        names = [(m.start, m.end, m.entity, m.type) for m in mentions if m.entity and m.type in NAME_TYPES]
        for _, _, entity, kind in names:
            self._types[entity][kind] += 1
        entities: dict[Label, set[str]] = defaultdict(set)
        for label, start, end in places:
            entities[label].update(
                entity
                for first, last, entity, _ in names
                if first < end and 2 * (min(end, last) - max(start, first)) >= end - start
            )
        for label, own in entities.items():
            self._documents[label] += 1
            self._found[label] += bool(own)
            self._holders[label].update(sorted(own))
            for entity in own if label.type else ():
                self._held[entity][label] += 1

    def _fault(self, label: Label, holders: Sequence[Holder]) -> Fault | None:
        documents, found = self._documents[label], self._found[label]
        if label.type is None:
            return None if _is_nearly_all(documents - found, documents) else Fault.TAKEN_FOR_NAME
        if not _is_nearly_all(found, documents):
            return Fault.MISSED
        largest = holders[0]
        if not _is_nearly_all(largest.documents, documents):
            return Fault.SPLIT
        if not _is_nearly_all(largest.documents, self._held[largest.id].total()):
            return Fault.MIXED
        return None if largest.type == label.type else Fault.WRONG_TYPE

    def _verdict(self, label: Label) -> Verdict:
        holders = [
            Holder(id, self._types[id].most_common(1)[0][0], documents)
            for id, documents in self._holders[label].most_common()
        ]
        fault = self._fault(label, holders)
        sharing = self._held[holders[0].id].most_common() if fault == Fault.MIXED else []
        others = [other for other, _ in sharing if other is not label]
        return Verdict(label, self._documents[label], fault, holders, others)

    def score(self, labels: Sequence[Label]) -> EntityScore:
        verdicts = [self._verdict(label) for label in labels if self._documents[label]]
        return EntityScore(
            entities=[one for one in verdicts if one.label.type],
            non_names=[one for one in verdicts if not one.label.type],
            absent=[label for label in labels if not self._documents[label]],
        )


def score_documents(labels: EntityLabels, documents: Iterable[Annotated]) -> EntityScore:
    tally = Tally()
    for each in documents:
        tally.add(labels.places(each.document), each.mentions)
    return tally.score(labels.labels)


def _labelled_documents(store: Store, labels: EntityLabels) -> Iterator[Annotated]:
    """The stored documents that the labels speak of."""
    if isinstance(labels, ListedEntities):
        yield from map(annotated_from, store.scan(Table.DOCUMENTS, ["text", "mentions"]))
        return
    missing = dict(labels.documents)
    for stored in documents_by_id(store, labels.documents):
        id = stored.document.id
        if missing.pop(id).document.text != stored.document.text:
            raise UsageError(
                f"The labelled document {id!r} has another text in the store, so its offsets do not apply: "
                "label the text that `rr-index export documents` gives."
            )
        yield stored
    if missing:
        raise UsageError(
            f"The store lacks {len(missing):,} of the {len(labels.documents):,} labelled documents, "
            f"such as {next(iter(missing))!r}: ingest them first, with the same ids."
        )


def score_store(store: Store, labels: EntityLabels) -> EntityScore:
    return score_documents(labels, _labelled_documents(store, labels))
