"""CPU time of resolving, beside that of finding the names, and how it grows with the archive.

python -m benchmarks.identity_speed DATA_FOLDER
"""

import gzip
import json
import multiprocessing
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from rr_indexer.identity.models import resolve
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.documents import NAME_TYPES, Annotated, Document
from rr_mappings.settings.names import NameSettings

EVERY = 6
"""One article in this many, from every year."""


def articles(data: Path) -> list[Document]:
    lines = (line for path in sorted((data / "news" / "allsides").iterdir()) for line in gzip.open(path))  # noqa: SIM115
    rows = (json.loads(line) for n, line in enumerate(lines) if n % EVERY == 0)
    return [Document(str(row["id"]), row["text"], row["title"], row["date"]) for row in rows]


def resolving_seconds(documents: Sequence[Annotated]) -> float:
    resolve(documents[:1])  # reads the word lists
    start = time.process_time()
    resolve(documents)
    return time.process_time() - start


def main(data: Path) -> None:
    documents, finder = articles(data), NameFinder(NameSettings())
    start = time.process_time()
    with threadpool_limits(1):
        analyses = (one for batch in batched(documents, 200) for one in finder.analyse(batch))
        found = [Annotated(one.document, one.mentions, one.title_mentions) for one in analyses]
    finding = time.process_time() - start
    print(f"Finding names in {sum(len(one.text.split()) for one in documents):,} words: {finding:.1f} s")
    for sample in (found[::10], found):
        # A new process each time, so that the second run gains nothing from the caches of the first.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds = pool.apply(resolving_seconds, [sample])
        names = sum(m.type in NAME_TYPES for one in sample for m in one.mentions + one.title_mentions)
        print(f"Resolving {names:,} mentions: {seconds:.1f} s, {1e6 * seconds / names:.0f} µs each")
    print(f"Resolving takes {seconds / finding:.2f} of the time of finding")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
