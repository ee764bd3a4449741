"""The archives on which entities are measured from raw text, and their labels."""

from pathlib import Path

from rr_indexer.evaluation.entity_labels import EntityLabels, read_entity_labels
from rr_indexer.feeds.reading import read_paths
from rr_mappings.documents import Document
from rr_mappings.settings import Settings

_TEXTS_AND_LABELS = {
    "dwie": ("identity/dwie.jsonl.gz", "identity/dwie.jsonl.gz"),
    "aida": ("identity/aida.jsonl.gz", "identity/aida.jsonl.gz"),
    "reuters": ("search/reuters/corpus.jsonl.gz", "archives/reuters.jsonl"),
    "allsides": ("news/allsides", "archives/allsides.jsonl"),
}
SETS = tuple(_TEXTS_AND_LABELS)


def texts_of(data: Path, name: str) -> list[Document]:
    """With no other field, so that no label gets into a store."""
    items = read_paths([data / _TEXTS_AND_LABELS[name][0]], Settings().feeds)
    return [Document(one.id, one.text, one.title, one.date) for one in items if isinstance(one, Document)]


def labels_of(data: Path, name: str) -> EntityLabels:
    return read_entity_labels(data / _TEXTS_AND_LABELS[name][1])
