"""The whole ingest into OpenSearch, beside spaCy's small pipeline and plain bulk indexing.

python -m benchmarks.ingest DATA_FOLDER SPACY_PYTHON
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.entity_sets import labels_of
from rr_indexer.evaluation.entities import Fault, score_store
from rr_indexer.feeds.reading import read_paths
from rr_indexer.ingestion import batches, ingesting
from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings.documents import Document
from rr_mappings.engine.bulk import put_action, write_all
from rr_mappings.engine.connection import Connection, connect
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from rr_mappings.store import Table
from tests.support.opensearch import OpenSearch

SPACY = """
import json, sys, time, spacy
nlp, texts = spacy.load("en_core_web_sm"), json.load(sys.stdin)
began = time.process_time()
for _ in nlp.pipe(texts, batch_size=16):
    pass
print(time.process_time() - began)
"""


def words_in(document: Document) -> int:
    return len(document.title.split()) + len(document.text.split())


def spacy_speed(python: str, sample: Sequence[Document]) -> float:
    texts = json.dumps([f"{document.title}\n\n{document.text}" for document in sample])
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    seconds = subprocess.run(
        [python, "-c", SPACY], input=texts, env=environment, capture_output=True, text=True, check=True
    )
    return sum(map(words_in, sample)) / float(seconds.stdout)


class Meter(Observer):
    """Notes the time after each batch, and samples the memory and CPU time of the workers and the engine."""

    def __init__(self, engine: psutil.Process) -> None:
        self.batches: list[tuple[int, float]] = []
        self.peak: Counter[str] = Counter()
        self.workers: dict[int, float] = {}
        self.done = threading.Event()
        self._engine = engine

    def advanced(self, units: int, documents: int) -> None:
        self.batches.append((documents, time.monotonic()))

    def sample(self) -> None:
        ours = psutil.Process()
        while not self.done.wait(0.5):
            memory = ours.memory_info().rss
            for child in ours.children():
                try:
                    if child != self._engine:
                        memory += child.memory_info().rss
                        self.workers[child.pid] = sum(child.cpu_times()[:2])
                except psutil.Error:
                    continue
            engine = self._engine.memory_info().rss
            self.peak |= Counter(ours=memory, engine=engine, together=memory + engine)


class Stages:
    """This process's CPU seconds in chosen functions. A call inside another is counted once."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    def time_calls(self, owner: Any, name: str, stage: str) -> None:
        original: Callable[..., Any] = getattr(owner, name)

        def uncounted() -> float:
            return time.process_time() - sum(self.seconds.values())

        def timed(*arguments: Any, **keywords: Any) -> Any:
            before = uncounted()
            try:
                return original(*arguments, **keywords)
            finally:
                own = uncounted() - before
                self.seconds[stage] += own

        setattr(owner, name, timed)


def tenths(meter: Meter, began: float, words: Sequence[int]) -> list[int]:
    """Words a second of elapsed time, in each tenth of the words. The last round comes after these."""
    running = [0, *accumulate(words)]
    done = [0, *(running[count] for count in accumulate(count for count, _ in meter.batches))]
    times = np.interp(np.linspace(0, running[-1], 11), done, [began, *(at for _, at in meter.batches)])
    return [round(running[-1] / 10 / seconds) for seconds in np.diff(times)]


def whole_ingest(
    archive: Path, words: Sequence[int], settings: Settings, engine: psutil.Process
) -> dict[str, Any]:
    timed = Stages()
    timed.time_calls(batches, "resolve_waiting", "resolving")
    timed.time_calls(ingesting, "resolve_waiting", "resolving")
    timed.time_calls(Writer, "commit", "counting and writing")
    timed.time_calls(Writer, "relabel", "counting and writing")
    timed.time_calls(ingesting, "relearn", "lexicon")
    meter = Meter(engine)
    threading.Thread(target=meter.sample).start()
    engine_before, cpu_before, began = sum(engine.cpu_times()[:2]), time.process_time(), time.monotonic()
    reaped_before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    try:
        with open_store(settings, create=True) as store:
            ingesting.ingest(store, [archive], settings, meter)
    finally:
        meter.done.set()
    own = time.process_time() - cpu_before
    reaped = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - reaped_before
    stages = {
        "reading and the rest": own - sum(timed.seconds.values()),
        "workers: names, units and readings": max(reaped, sum(meter.workers.values())),
        **timed.seconds,
    }
    engine_cpu = sum(engine.cpu_times()[:2]) - engine_before
    return {
        "elapsed seconds": round(time.monotonic() - began),
        "CPU seconds": {
            stage: round(seconds) for stage, seconds in (stages | {"engine": engine_cpu}).items()
        },
        "words a CPU second": round(sum(words) / sum(stages.values())),
        "words a CPU second, with the engine": round(sum(words) / (sum(stages.values()) + engine_cpu)),
        "peak MB": {part: size // 10**6 for part, size in meter.peak.items()},
        "words a second in each tenth": tenths(meter, began, words),
    }


def a_few_more(count: int, documents: Sequence[Document], settings: Settings) -> dict[str, float]:
    """The median seconds of three ingests of so many articles, with the modules already imported."""
    seconds: dict[str, list[float]] = {"full": [], "empty": []}
    for turn in range(3):
        few = [replace(document, id=f"more-{count}-{document.id}") for document in documents[turn::3][:count]]
        for kind, place in (("full", settings), ("empty", override(settings, name=f"empty{count}x{turn}"))):
            began = time.monotonic()
            with open_store(place, create=True) as store:
                ingesting.ingest_items(store, few, place)
            seconds[kind].append(time.monotonic() - began)
    return {kind: round(statistics.median(times), 2) for kind, times in seconds.items()}


def index_size(connection: Connection, index: str) -> dict[str, int]:
    connection.request("POST", f"/{index}/_flush")
    connection.request("POST", f"/{index}/_refresh")
    stats = connection.request("GET", f"/{index}/_stats/store,docs").body["_all"]["primaries"]
    return {"rows": stats["docs"]["count"], "MB": stats["store"]["size_in_bytes"] // 10**6}


def plain_bulk(archive: Path, settings: Settings, connection: Connection) -> dict[str, int]:
    text = {"type": "text", "analyzer": "english"}
    definition = {"mappings": {"properties": {"title": text, "text": text}}, "aliases": {"plain": {}}}
    connection.request("PUT", "/plain-1", definition)
    began = time.monotonic()
    rows = (
        {"id": d.id, "title": d.title, "text": d.text, "date": d.date, "url": d.url, "source": d.source}
        for d in read_paths([archive], settings.feeds)
        if isinstance(d, Document)
    )
    write_all(connection, "plain", (put_action(row, 1) for row in rows))
    size = index_size(connection, "plain")
    return {"elapsed seconds": round(time.monotonic() - began), **size}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("spacy_python", help="a Python that has spaCy and en_core_web_sm")
    arguments = parser.parse_args()
    archive = arguments.data / "news" / "allsides"
    words, sample = [], []
    for number, document in enumerate(read_paths([archive], Settings().feeds)):
        assert isinstance(document, Document)
        words.append(words_in(document))
        sample += [document] * (number % 300 == 0)
    peer = spacy_speed(arguments.spacy_python, sample)
    print(
        json.dumps({"documents": len(words), "words": sum(words), "spaCy, words a CPU second": round(peer)})
    )
    with OpenSearch(heap="768m", quick_start=False) as server:
        settings = Settings(store=server.url)
        ours = whole_ingest(archive, words, settings, psutil.Process(server.process.pid))
        print(json.dumps(ours | {"times spaCy": round(ours["words a CPU second"] / peer, 1)}), flush=True)
        with open_store(settings) as store:
            score = score_store(store, labels_of(arguments.data, "allsides"))
        taken = len(score.having(Fault.TAKEN_FOR_NAME))
        print(json.dumps({"entities right, per cent": score.right, "non-names taken": taken}), flush=True)
        connection = connect(settings)
        print(json.dumps({table.value: index_size(connection, f"rr-{table}") for table in Table}))
        for count in (1, 10):
            print(json.dumps({f"seconds for {count} more": a_few_more(count, sample, settings)}))
        print(json.dumps({"plain bulk indexing": plain_bulk(archive, settings, connection)}))


if __name__ == "__main__":
    main()
