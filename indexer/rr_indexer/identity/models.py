"""Any model, or baseline, by its name."""

from collections.abc import Sequence
from typing import Literal

from rr_indexer.identity.archive.ids import mint
from rr_indexer.identity.archive.resolution import resolve_documents
from rr_indexer.identity.document.chains import with_entities
from rr_indexer.identity.document.occurrences import Occurrence, read_occurrences
from rr_indexer.identity.paper import generative
from rr_indexer.identity.paper.baselines import soft_tfidf_clusters
from rr_indexer.identity.parsing.appearance import packed
from rr_mappings.documents import NAME_TYPES, Annotated
from rr_mappings.settings.identity import IdentitySettings

Method = Literal["same-string", "soft-tfidf", "1", "2", "3", "context"]


def _labels(method: Method, documents: Sequence[Sequence[Occurrence]]) -> list[list[str]]:
    if method == "1" or method == "2" or method == "3":
        entities = generative.learn(method, [[one.name for one in own] for own in documents])
        return [[packed(entity) for entity in own] for own in entities]
    everything = [one for own in documents for one in own]
    if method == "same-string":
        return [[one.name.type + one.writing for one in own] for own in documents]
    clusters = {
        kind: soft_tfidf_clusters(one.writing for one in everything if one.name.type == kind)
        for kind in NAME_TYPES
    }
    return [[one.name.type + clusters[one.name.type][one.writing] for one in own] for own in documents]


def resolve(
    documents: Sequence[Annotated], method: Method = "context", settings: IdentitySettings | None = None
) -> list[Annotated]:
    """The documents, with an entity on every name. Any entity that a name had is ignored."""
    if method == "context":
        return resolve_documents(documents, settings or IdentitySettings())
    occurrences = [read_occurrences(annotated) for annotated in documents]
    labels = _labels(method, occurrences)
    distinct = sorted({label for own in labels for label in own})
    ids = dict(zip(distinct, mint(distinct), strict=True))
    return [
        with_entities(annotated, {one.position: ids[label] for one, label in zip(own, labelled, strict=True)})
        for annotated, own, labelled in zip(documents, occurrences, labels, strict=True)
    ]
