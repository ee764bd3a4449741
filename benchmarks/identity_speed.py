"""CPU time of resolving, beside that of finding the names, and how it grows with the archive.

python -m benchmarks.identity_speed DATA_FOLDER
"""

import multiprocessing
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.entity_sets import texts_of
from rr_indexer.identity.archive.resolution import chooser_of
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.reading import Reading
from rr_indexer.identity.document.uses import read_found
from rr_indexer.ingestion.running.gc_thresholds import collecting_seldom
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.settings.names import NameSettings

EVERY = 6
"""One article in this many, from every year."""


@collecting_seldom()
def resolving_seconds(readings: Sequence[Reading]) -> float:
    chooser_of(readings[:1], Thresholds())  # reads the word lists
    with threadpool_limits(1):
        start = time.process_time()
        chooser = chooser_of(readings, Thresholds())
        for reading in readings:
            chooser.senses(reading)
        return time.process_time() - start


@collecting_seldom()
def main(data: Path) -> None:
    documents, finder = texts_of(data, "allsides")[::EVERY], NameFinder(NameSettings())
    start = time.process_time()
    with threadpool_limits(1):
        spotted = [
            (one.document, spots) for batch in batched(documents, 200) for one, spots in finder.spot(batch)
        ]
    finding = time.process_time() - start
    readings = [read_found(*each) for each in spotted]
    reading = time.process_time() - start - finding
    print(f"Finding names in {sum(len(one.text.split()) for one in documents):,} words: {finding:.1f} s")
    print(f"Making each document's reading: {reading:.1f} s")
    for sample in (readings[::10], readings):
        # A new process each time, so that the second run gains nothing from the caches of the first.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds = pool.apply(resolving_seconds, [sample])
        uses = sum(len(one.uses) for one in sample)
        print(f"Resolving {uses:,} uses: {seconds:.1f} s, {1e6 * seconds / uses:.0f} µs each")
    print(
        f"Reading takes {reading / finding:.2f} of the time of finding, and resolving {seconds / finding:.2f}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
