"""Ingests news/allsides into a new store, and sets the lexicon's time and memory beside the ingest's.

python -m benchmarks.lexicon_speed DATA_FOLDER STORE

STORE, a folder or a URL, keeps the archive for `benchmarks.lexicon`, and a tenth of it, named "tenth".
"""

import os
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from rr_indexer.ingestion.ingesting import ingest
from rr_indexer.ingestion.related_terms.generations import freshness, relearn
from rr_indexer.lexicon.units import pack_units
from rr_indexer.names.finder import NameFinder
from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings.batching import batched
from rr_mappings.lookup import all_documents
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.store import Store


def cpu_seconds() -> float:
    """Of this process and of the children that have ended."""
    return sum(os.times()[:4])


class BeforeLexicon(Observer):
    seconds: float | None = None

    def step(self, description: str) -> None:
        self.seconds = self.seconds or cpu_seconds()


def rebuild(settings: Settings) -> tuple[float, float]:
    """CPU seconds and peak megabytes. Linux's own high-water mark is not inherited from the parent."""
    with open_store(settings) as store:
        start = cpu_seconds()
        relearn(Writer(store), settings.lexicon, force=True, progress=lambda _: None)
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return cpu_seconds() - start, int(peak) / 1024


def report_rebuild(settings: Settings) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        seconds, megabytes = fresh.submit(rebuild, settings).result()
    with open_store(settings) as store:
        state = freshness(store)
    print(
        f"{state.documents:,} articles: {seconds:.1f} CPU s, {megabytes:,.0f} MB; {state.summary}", flush=True
    )


def report_packing(store: Store, settings: Settings) -> None:
    documents = [each.document for each in islice(all_documents(store), 200)]
    analyses = list(NameFinder(settings.names).analyse(documents))
    start = time.process_time()
    size = sum(len(pack_units(analysis)) for analysis in analyses)
    seconds = time.process_time() - start
    words = sum(len(document.text.split()) for document in documents)
    print(f"Packing units: {words / seconds:,.0f} words a CPU second, {size / words:.1f} bytes a word")


def main(data: Path, location: str) -> None:
    whole, tenth = Settings(store=location), Settings(store=location, name="tenth")
    with open_store(whole, create=True) as store, open_store(tenth, create=True) as small:
        observer, start = BeforeLexicon(), cpu_seconds()
        if ingest(store, [data / "news" / "allsides"], whole, observer).added and observer.seconds:
            total, lexicon = cpu_seconds() - start, cpu_seconds() - observer.seconds
            print(
                f"Ingest: {total:.0f} CPU s, of which the lexicon {lexicon:.0f} ({lexicon / total:.1%})",
                flush=True,
            )
        for batch in batched(islice(all_documents(store), 0, None, 10), 500):
            Writer(small).commit(batch)
        report_packing(store, whole)
    report_rebuild(tenth)
    report_rebuild(whole)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
