"""Chooses the resolver's thresholds leaving one set out, and scores each set with the others' choice.

python -m benchmarks.thresholds DATA_FOLDER [--sets dwie aida john-smith] [--cache FOLDER]

Each set is tagged once, and resolved in memory about ten times. Each threshold is varied alone, with the
others as shipped.
"""

import argparse
import gzip
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from benchmarks.entity_sets import SETS, labels_of, texts_of
from benchmarks.table import row
from rr_indexer.evaluation.entities import Fault, Tally
from rr_indexer.evaluation.identity import b_cubed, judge
from rr_indexer.evaluation.marked import read_marked
from rr_indexer.identity.archive.mentions import placed, with_names
from rr_indexer.identity.archive.resolution import chooser_of
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.reading import packed, unpacked
from rr_indexer.identity.document.uses import read_found
from rr_indexer.identity.models import resolve_given
from rr_indexer.ingestion.running.gc_thresholds import collecting_seldom
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.documents import Annotated, Document
from rr_mappings.settings.names import NameSettings

NAMESAKES = "john-smith"
"""The only set with enough namesakes to judge `population` and `fame`. Its mentions are given."""
SHIPPED = Thresholds()
STEPS = {"link": 0.5, "population": 1.5, "fame": 0.25, "name": 0.15}
"""How far to either side of its shipped value each threshold is tried."""


class Result(NamedTuple):
    merit: float
    """What is maximised. It counts non-names too, or `name` would fall for nothing."""
    shown: str


Scorer = Callable[[Thresholds], Result]


def packed_readings(documents: Sequence[Document], file: Path | None) -> dict[str, str]:
    if file and file.exists():
        return dict(json.loads(gzip.decompress(file.read_bytes())))
    finder = NameFinder(NameSettings())
    spotted = (each for batch in batched(documents, 100) for each in finder.spot(batch))
    readings = {found.document.id: packed(read_found(found.document, spots)) for found, spots in spotted}
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress(json.dumps(readings).encode(), 1))
    return readings


def entity_scorer(data: Path, name: str, folder: Path | None) -> Scorer:
    documents, labels = texts_of(data, name), labels_of(data, name)
    stored = packed_readings(documents, folder and folder / f"{name}.json.gz")
    places = {document.id: list(labels.places(document)) for document in documents}

    @cache
    def score(thresholds: Thresholds) -> Result:
        readings = [unpacked(*each) for each in stored.items()]
        chooser, tally = chooser_of(readings, thresholds), Tally()
        for reading in readings:
            names = placed(reading, chooser.senses(reading))
            found = with_names(Annotated(Document(reading.document)), names, {})
            tally.add(places[reading.document], found.mentions)
        scored = tally.score(labels.labels)
        merit = 100 * mean(not one.fault for one in (*scored.entities, *scored.non_names))
        taken = f" ({len(scored.having(Fault.TAKEN_FOR_NAME))} non-names)" if scored.non_names else ""
        return Result(merit, f"{scored.right}{taken}")

    return score


def namesake_scorer(data: Path) -> Scorer:
    gold = [line.annotated for line in read_marked(data / "identity" / f"{NAMESAKES}.jsonl.gz")]

    @cache
    def score(thresholds: Thresholds) -> Result:
        f1 = b_cubed(judge(gold, resolve_given(gold, thresholds))).f1
        return Result(f1, str(f1))

    return score


def trials(threshold: str) -> dict[float, Thresholds]:
    """The shipped value is first, so that it wins a tie."""
    values = (round(getattr(SHIPPED, threshold) + side * STEPS[threshold], 3) for side in (0, -1, 1))
    return {value: SHIPPED._replace(**{threshold: value}) for value in values}


def chosen_on(scorers: Sequence[Scorer]) -> Thresholds:
    def best(threshold: str) -> float:
        merits = {
            value: mean(score(one).merit for score in scorers) for value, one in trials(threshold).items()
        }
        return max(merits, key=merits.__getitem__)

    return SHIPPED._replace(**{threshold: best(threshold) for threshold in STEPS})


def values_of(thresholds: Thresholds) -> list[str]:
    return [f"{getattr(thresholds, threshold):g}" for threshold in STEPS]


def report(scorers: Mapping[str, Scorer]) -> None:
    row("Threshold", "Value", *scorers)
    for threshold in STEPS:
        for value, one in sorted(trials(threshold).items()):
            row(threshold, f"{value:g}", *(score(one).shown for score in scorers.values()))
    print()
    row("Left out", *STEPS, "Its score", "As shipped")
    for name, score in scorers.items():
        chosen = chosen_on([other for other in scorers.values() if other is not score])
        row(name, *values_of(chosen), score(chosen).shown, score(SHIPPED).shown)
    row("none", *values_of(chosen_on(list(scorers.values()))), "", "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=(*SETS, NAMESAKES), default=(*SETS, NAMESAKES))
    parser.add_argument(
        "--cache", type=Path, help="keeps the readings; empty it when names/ or identity/document/ changes"
    )
    arguments = parser.parse_args()
    if len(set(arguments.sets)) < 2:
        parser.error("leaving one set out takes two sets or more")
    data, folder = arguments.data, arguments.cache
    with threadpool_limits(1), collecting_seldom():
        report(
            {
                name: namesake_scorer(data) if name == NAMESAKES else entity_scorer(data, name, folder)
                for name in arguments.sets
            }
        )


if __name__ == "__main__":
    main()
