"""The per cent of labelled entities that are right, after real ingests into folder stores.

python -m benchmarks.entities DATA_FOLDER [--sets dwie aida] [--shuffled] [--parts] [--refit]
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.entity_sets import SETS, labels_of, texts_of
from benchmarks.table import row
from rr_indexer.evaluation.entities import EntityScore, Fault, score_documents, score_store
from rr_indexer.evaluation.entity_labels import LEAST_DOCUMENTS
from rr_indexer.ingestion.ingesting import ingest_items
from rr_indexer.ingestion.refitting import refit
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.documents import Annotated, Document
from rr_mappings.keys import name_key
from rr_mappings.lookup import entities_by_id
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.store import Store, Table

PARTS = 10
SETTINGS = Settings()

Spread = Mapping[str, set[str]]
"""The documents of each id."""


@contextmanager
def new_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder, open_store(Settings(store=folder), create=True) as store:
        yield store


def by_same_string(documents: Sequence[Document]) -> Iterator[Annotated]:
    """The baseline: the name finder's own mentions, with an entity for each writing, whatever its case."""
    finder = NameFinder(SETTINGS.names)
    for found in (each for batch in batched(documents, 100) for each in finder.analyse(batch)):
        text = found.document.text
        mentions = (replace(m, entity=name_key(text[m.start : m.end])) for m in found.mentions)
        yield Annotated(found.document, tuple(mentions))


def spread_in(store: Store) -> Spread:
    spread = defaultdict(set)
    for mention in store.scan(Table.MENTIONS, ["entity", "document"]):
        spread[mention["entity"]].add(mention["document"])
    return dict(spread)


def lasting(before: Spread, store: Store) -> tuple[float, float]:
    """The per cent of recurring ids that still have half of their documents: as they are, and by redirect."""
    recurring = {id: documents for id, documents in before.items() if len(documents) >= LEAST_DOCUMENTS}
    after, stored = spread_in(store), entities_by_id(store, recurring, profiles=False)

    def share(successors: Mapping[str, str]) -> float:
        kept = (
            2 * len(own & after.get(successors.get(id, id), set())) >= len(own)
            for id, own in recurring.items()
        )
        return 100 * sum(kept) / len(recurring)

    return share({}), share({id: entity.redirect for id, entity in stored.items() if entity.redirect})


def ingest_in_parts(store: Store, documents: Sequence[Document]) -> Spread:
    """Returns the ids as they stood halfway."""
    halfway: Spread = {}
    for part in range(PARTS):
        if part == PARTS // 2:
            halfway = spread_in(store)
        ingest_items(
            store, documents[part * len(documents) // PARTS : (part + 1) * len(documents) // PARTS], SETTINGS
        )
    return halfway


def measure(data: Path, name: str, shuffled: bool, parts: bool, refitted: bool) -> None:
    documents, labels = texts_of(data, name), labels_of(data, name)

    def show(how: str, score: EntityScore, ids: Sequence[object] = ("", "")) -> None:
        *faults, taken = (len(score.having(fault)) for fault in Fault)
        non_names = f"{taken} of {len(score.non_names)}" if score.non_names else ""
        row(name, how, score.right, len(score.entities), *faults, non_names, *ids)

    def show_refit(how: str, store: Store) -> None:
        if refitted:
            before = spread_in(store)
            refit(store, SETTINGS)
            show(f"{how}, then refitted", score_store(store, labels), lasting(before, store))

    with threadpool_limits(1):
        show("same string", score_documents(labels, by_same_string(documents)))
    with new_store() as store:
        ingest_items(store, documents, SETTINGS)
        show("at once", score_store(store, labels))
        at_once = spread_in(store)
        show_refit("at once", store)
    if shuffled:
        with new_store() as store:
            ingest_items(store, random.Random(0).sample(documents, len(documents)), SETTINGS)
            show("in another order", score_store(store, labels), lasting(at_once, store))
    if parts:
        with new_store() as store:
            halfway = ingest_in_parts(store, documents)
            show("in ten parts", score_store(store, labels), lasting(halfway, store))
            show_refit("in ten parts", store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--shuffled", action="store_true", help="also ingest in another order")
    parser.add_argument("--parts", action="store_true", help="also ingest in ten parts")
    parser.add_argument("--refit", action="store_true", help="also refit, at once and after the parts")
    arguments = parser.parse_args()
    faults = ("Missed", "Split", "Mixed", "Wrong type", "Non-names taken")
    row("Set", "How", "Right", "Of", *faults, "Ids that last", "With redirects")
    for name in arguments.sets:
        measure(arguments.data, name, arguments.shuffled, arguments.parts, arguments.refit)


if __name__ == "__main__":
    main()
