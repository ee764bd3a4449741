"""Any model, or baseline, by its name."""

from collections.abc import Sequence
from typing import Literal

from rr_indexer.identity.archive.ids import mint
from rr_indexer.identity.archive.mentions import placed
from rr_indexer.identity.archive.resolution import chooser_of
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.occurrences import Occurrence, read_occurrences, spots_of
from rr_indexer.identity.document.positions import entity_at, with_entities
from rr_indexer.identity.document.uses import read_given
from rr_indexer.identity.paper import generative
from rr_indexer.identity.paper.baselines import soft_tfidf_clusters
from rr_mappings.documents import NAME_TYPES, Annotated
from rr_mappings.settings.identity import IdentitySettings

Method = Literal["same-string", "soft-tfidf", "1", "2", "3", "context"]


def _labels(method: Method, documents: Sequence[Sequence[Occurrence]]) -> list[list[str]]:
    if method == "1" or method == "2" or method == "3":
        entities = generative.learn(method, [[one.name for one in own] for own in documents])
        return [[entity.type[0] + entity.text for entity in own] for own in entities]
    everything = [one for own in documents for one in own]
    if method == "same-string":
        return [[one.name.type + one.writing for one in own] for own in documents]
    clusters = {
        kind: soft_tfidf_clusters(one.writing for one in everything if one.name.type == kind)
        for kind in NAME_TYPES
    }
    return [[one.name.type + clusters[one.name.type][one.writing] for one in own] for own in documents]


def resolve_given(documents: Sequence[Annotated], thresholds: Thresholds) -> list[Annotated]:
    """As a store would, except that every mention keeps its edges and its type."""
    readings = [read_given(each.document, spots_of(each)) for each in documents]
    chooser = chooser_of(readings, thresholds)
    entities = (
        {
            (in_title, start): node.sense.entity
            for in_title, start, _, node in placed(one, chooser.senses(one))
        }
        for one in readings
    )
    unresolved = (with_entities(each, dict.fromkeys(entity_at(each))) for each in documents)
    return list(map(with_entities, unresolved, entities))


def resolve(
    documents: Sequence[Annotated], method: Method = "context", settings: IdentitySettings | None = None
) -> list[Annotated]:
    """The documents, with an entity on every name. Any entity that a name had is ignored."""
    if method == "context":
        return resolve_given(documents, Thresholds.of(settings or IdentitySettings()))
    occurrences = [read_occurrences(annotated.document, spots_of(annotated)) for annotated in documents]
    labels = _labels(method, occurrences)
    distinct = sorted({label for own in labels for label in own})
    ids = dict(zip(distinct, mint(distinct), strict=True))
    return [
        with_entities(annotated, {one.position: ids[label] for one, label in zip(own, labelled, strict=True)})
        for annotated, own, labelled in zip(documents, occurrences, labels, strict=True)
    ]
