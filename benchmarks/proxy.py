"""The proxy's latency and memory, against the same plain searches sent straight to the engine.

    python -m benchmarks.proxy DATA_FOLDER --engine URL [--stores FOLDER]

The archive is news/allsides. No query is timed twice, and none was used to warm up.
"""

import argparse
import asyncio
import json
import random
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import psutil

from benchmarks.search_stores import COMMAND, prepared
from rr_expansion.parse.words import STOP_WORDS
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.store import Table

CLIENTS = 32
WARM_UP = 3000
TIMED = 1000
CROWDED = 3000


def headline_queries(settings: Settings, count: int) -> list[str]:
    """One to four successive words of a headline, in lower case: names and topics, as the news has them."""
    chance = random.Random(0)
    with open_store(settings) as store:
        titles = [row.get("title", "").lower().split() for row in store.scan(Table.DOCUMENTS, ["title"])]
    queries: dict[str, None] = {}
    while len(queries) < count:
        words = [word for word in chance.choice(titles) if word.isalpha()]
        start = chance.randrange(len(words) or 1)
        picked = words[start : start + chance.randint(1, 4)]
        if picked and STOP_WORDS.isdisjoint((picked[0], picked[-1])):
            queries[" ".join(picked)] = None
    return chance.sample(list(queries), count)


@contextmanager
def serving(settings: Settings) -> Iterator[tuple[str, psutil.Process]]:
    command = [*COMMAND, "serve", "--port", "0", "--store", settings.store, "--name", settings.name]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server.stderr.readline().split()[1].removesuffix("/_rr/"), psutil.Process(server.pid)
        finally:
            server.terminate()


class Client:
    def __init__(self, session: aiohttp.ClientSession, index: str) -> None:
        self.session = session
        self.index = index
        self.errors = 0
        self.rewritten = 0

    async def search(self, url: str, text: str) -> float:
        """Milliseconds until the whole reply has arrived."""
        body = json.dumps({"query": {"match": {"content": text}}, "size": 10})
        started = time.perf_counter()
        try:
            async with self.session.post(f"{url}/{self.index}/_search", data=body) as reply:
                await reply.read()
            outcome = reply.headers.get("x-rr-expansion")
            self.errors += reply.status != 200 or outcome == "failed"
            self.rewritten += outcome == "rewritten"
        except aiohttp.ClientError:
            self.errors += 1
        return 1000 * (time.perf_counter() - started)

    async def crowd(self, url: str, queries: Sequence[str]) -> str:
        waiting, times, started, self.errors = iter(queries), [], time.perf_counter(), 0

        async def client() -> None:
            for text in waiting:
                times.append(await self.search(url, text))

        await asyncio.gather(*(client() for _ in range(CLIENTS)))
        rate = len(times) / (time.perf_counter() - started)
        return f"{spread(times)}, {rate:.0f} a second, {self.errors} errors"

    async def rewrite_seconds(self, proxy: str) -> float:
        async with self.session.get(f"{proxy}/_rr/metrics") as reply:
            lines = (await reply.text()).splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("rr_rewrite_seconds_sum"))


def spread(times: Sequence[float]) -> str:
    return f"median {median(times):.2f} ms, p99 {quantiles(times, n=100)[-1]:.1f} ms"


async def measure(settings: Settings, proxy: str, queries: Sequence[str]) -> None:
    engine = settings.store
    headers = {"content-type": "application/json", "accept-encoding": "identity"}
    async with aiohttp.ClientSession(headers=headers) as session:
        client = Client(session, f"{settings.name}-documents")
        for url in (engine, proxy):
            await client.crowd(url, queries[:WARM_UP])
        times: dict[str, list[float]] = {engine: [], proxy: []}
        before, client.rewritten = await client.rewrite_seconds(proxy), 0
        for number, text in enumerate(queries[WARM_UP : WARM_UP + TIMED]):
            for url in (engine, proxy) if number % 2 else (proxy, engine):  # neither gains from going second
                times[url].append(await client.search(url, text))
        rewrite = 1000 * (await client.rewrite_seconds(proxy) - before) / TIMED
        plain = median(times[engine])
        print(f"Direct, one client: {spread(times[engine])}")
        print(f"Proxy, one client: {spread(times[proxy])}; {client.rewritten} of {TIMED} rewritten")
        print(f"Proxy / direct, medians: {median(times[proxy]) / plain:.2f}")
        print(f"Rewrite: mean {rewrite:.3f} ms, {rewrite / plain:.2f} of the median plain search")
        for label, url in (("Direct", engine), ("Proxy", proxy)):
            print(f"{label}, {CLIENTS} clients: {await client.crowd(url, queries[WARM_UP + TIMED :])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--stores", type=Path, default=Path("build/search-stores"))
    arguments = parser.parse_args()
    settings = prepared("allsides", arguments.data / "news" / "allsides", arguments.stores, arguments.engine)
    queries = headline_queries(settings, WARM_UP + TIMED + CROWDED)
    started = time.perf_counter()
    with serving(settings) as (proxy, process):
        print(f"Start: {time.perf_counter() - started:.1f} s, {sum(process.cpu_times()[:2]):.1f} s of it CPU")
        asyncio.run(measure(settings, proxy, queries))
        print(f"Memory of the proxy: {process.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
