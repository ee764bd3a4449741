"""Accuracy of the baselines and models on labelled mentions, and of ingesting in parts.

python -m benchmarks.identity DATA_FOLDER
"""

import random
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from benchmarks.table import row
from rr_indexer.evaluation.identity import b_cubed, judge, scores
from rr_indexer.evaluation.marked import read_marked
from rr_indexer.evaluation.paper_tasks import name_expansion, similar_writings
from rr_indexer.identity.models import Method, resolve
from rr_indexer.ingestion.marked import store_marked
from rr_indexer.ingestion.refitting import refit
from rr_indexer.writing.writer import Writer
from rr_mappings.documents import NAME_TYPES, Annotated, Mention
from rr_mappings.lookup import documents_by_id
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings

SETS = ("dwie", "aida", "toponyms", "john-smith")
PARTS = 10
MISTYPED = 0.1


def as_stored(gold: Annotated, stored: Annotated) -> Annotated:
    """The labelled mentions with the store's entities. One that the store dropped has none."""
    entities = {mention.start: mention.entity for mention in stored.mentions}
    return replace(gold, mentions=tuple(replace(m, entity=entities.get(m.start)) for m in gold.mentions))


def in_parts(gold: Sequence[Annotated]) -> tuple[float, float]:
    """B-cubed F1 of a store that was given the documents in ten batches, before and after a refit."""
    with tempfile.TemporaryDirectory() as folder, open_store(Settings(store=folder), create=True) as store:
        writer, settings = Writer(store), Settings()

        def score() -> float:
            stored = documents_by_id(store, [one.document.id for one in gold])
            return b_cubed(judge(gold, list(map(as_stored, gold, stored)))).f1

        for part in range(PARTS):
            batch = gold[part * len(gold) // PARTS : (part + 1) * len(gold) // PARTS]
            store_marked(writer, batch, settings)
        before = score()
        refit(store, settings)
        return before, score()


def mistyped(gold: Sequence[Annotated]) -> list[Annotated]:
    chance = random.Random(0)

    def spoil(mention: Mention) -> Mention:
        others = [kind for kind in NAME_TYPES if kind != mention.type]
        return replace(mention, type=chance.choice(others)) if chance.random() < MISTYPED else mention

    return [replace(one, mentions=tuple(map(spoil, one.mentions))) for one in gold]


def main(data: Path) -> None:
    sets = {s: [line.annotated for line in read_marked(data / "identity" / f"{s}.jsonl.gz")] for s in SETS}
    experiments = ("Written alike", "Expansions right", "Expansions given")
    row("Set", "Model", "B-cubed", "Pairs", "Written differently", *NAME_TYPES, *experiments)
    for name, gold in sets.items():
        for method in get_args(Method):
            judged = judge(gold, resolve(gold, method))
            found, expansion = scores(judged), name_expansion(judged)
            measures = ("b3", "pairwise", "different_writings", *NAME_TYPES)
            f1s = (found[measure].f1 if measure in found else "" for measure in measures)
            row(name, method, *f1s, similar_writings(judged).f1, expansion.p, expansion.r)
    print()
    row("Set", "At once", "In ten parts", "Then refitted", "A tenth of the types wrong")
    for name, gold in sets.items():
        whole, spoilt = (b_cubed(judge(gold, resolve(given))).f1 for given in (gold, mistyped(gold)))
        row(name, whole, *in_parts(gold), spoilt)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
