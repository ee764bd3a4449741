"""After any failure, a rerun leaves every document once, with right counts and no dangling id."""

import json
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from rr_indexer.ingestion.checking import check
from rr_indexer.ingestion.ingesting import IngestReport, ingest
from rr_indexer.ingestion.refitting import refit
from rr_indexer.ingestion.rejections import all_rejections
from rr_indexer.ingestion.related_terms.generations import freshness
from rr_indexer.observer import Observer
from rr_indexer.writing.writer import Writer
from rr_mappings.errors import StoreError
from rr_mappings.lookup import all_documents, all_entities
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from rr_mappings.store import Table
from tests.support import faults
from tests.support.relay import Relay, Response
from tests.support.stories import story, texts, write_lines
from tests.support.waiting import wait_until


def edition(folder, number, size=12):
    """Changes half of the stories of the edition before, and adds two."""
    stories = [story(f"s{n}", number * (n % 2)) for n in range(size + 2 * number)]
    return write_lines(folder / "feed.jsonl", stories), {each["id"]: each["text"] for each in stories}


def assert_whole(store, expected):
    assert texts(store) == expected
    assert check(store) == []
    lexicon = freshness(store)
    assert (lexicon.changes_since, lexicon.pairs) == (0, store.count(Table.LEXICON))


def test_sigkill_at_each_write_of_an_ingest(settings, store, tmp_path):
    """Its rounds look only at what has changed. Those over everything are killed in the next test."""
    settings = override(settings, ingest={"refit_max_documents": 0})
    ingest(store, [edition(tmp_path, 0)[0]], settings)
    ids = {entity.name: entity.id for entity in all_entities(store)}
    for number, step in enumerate(faults.writes_to_kill(settings.store), 1):
        file, expected = edition(tmp_path, number)
        code = faults.exit_code(faults.start(settings, [file], at_write=step))
        assert code in (0, -signal.SIGKILL)
        ingest(store, [file], settings)
        assert_whole(store, expected)
        assert all(ids.get(entity.name, entity.id) == entity.id for entity in all_entities(store))
        if code == 0:
            break
    assert step > 15


def test_sigkill_at_each_write_of_a_refit(settings, store, tmp_path):
    file, expected = edition(tmp_path, 0, size=40)
    ingest(store, [file], settings)
    refit(store, settings)
    names = sorted(entity.name for entity in all_entities(store))
    for step in faults.writes_to_kill(settings.store):
        # Give one story entities of its own, which the refit has to merge back.
        first = next(all_documents(store))
        apart = tuple(replace(m, entity=m.entity and f"{m.entity}-{step}") for m in first.mentions)
        Writer(store).commit([replace(first, mentions=apart)])
        code = faults.exit_code(faults.start(settings, at_write=step))
        assert code in (0, -signal.SIGKILL)
        visible = freshness(store)
        assert (
            len(list(store.find(Table.LEXICON, "generation", [str(visible.generation)]))) == visible.pairs > 0
        )
        refit(store, settings)
        assert_whole(store, expected)
        assert sorted(entity.name for entity in all_entities(store)) == names
        if code == 0:
            break
    assert step > 12


@pytest.mark.parametrize("step", [3, 4, 6, 9], ids=lambda step: f"write-{step}")
def test_a_stalled_writer_cannot_commit_after_losing_the_lease(settings, store, tmp_path, step):
    settings = override(settings, ingest={"lease_seconds": 1.5})
    ingest(store, [edition(tmp_path, 0)[0]], settings)
    stalled = faults.start(settings, [edition(tmp_path, 1)[0]], at_write=step, sending=signal.SIGSTOP)
    try:
        wait_until(lambda: psutil.Process(stalled.pid).status() == psutil.STATUS_STOPPED)
        file, expected = edition(tmp_path / "later", 2)
        ingest(store, [file], settings)
    finally:
        os.kill(stalled.pid, signal.SIGCONT)
    assert faults.exit_code(stalled) == faults.LEASE_LOST
    ingest(store, [file], settings)
    assert_whole(store, expected)


def test_two_writers_take_turns(settings, store, tmp_path):
    settings = override(settings, ingest={"batch_size": 4})
    halves = [[story(f"s{n}") for n in range(start, start + 24)] for start in (0, 16)]
    files = [write_lines(tmp_path / f"{n}.jsonl", half) for n, half in enumerate(halves)]
    writers = [faults.start(settings, [file]) for file in files]
    assert [faults.exit_code(writer) for writer in writers] == [0, 0]
    assert_whole(store, {each["id"]: each["text"] for each in halves[0] + halves[1]})


def test_a_slow_batch_keeps_its_lease_and_a_second_writer_is_told_so(settings, store):
    patience = override(settings, ingest={"lease_seconds": 2, "wait_seconds": 3}).ingest
    with Writer(store, patience).lease(), pytest.raises(StoreError, match=f"process {os.getpid()} on"):
        Writer(store, patience).commit(removed=["a"])


def test_a_full_disk_under_a_folder(embedded_settings, tmp_path):
    file, expected = edition(tmp_path, 0, size=300)
    open_store(embedded_settings, create=True).close()
    assert faults.exit_code(faults.start(embedded_settings, [file], file_limit=500_000)) == faults.STORE_ERROR
    with open_store(embedded_settings) as store:
        assert check(store) != []
        ingest(store, [file], embedded_settings)
        assert_whole(store, expected)


def test_a_full_disk_under_the_engine(engine_settings, tmp_path):
    file, expected = edition(tmp_path, 0)
    with open_store(override(engine_settings, retry_seconds=0.5), create=True) as store:
        # The block that the engine sets by itself at its flood-stage watermark.
        target, block = f"/{engine_settings.name}-mentions/_settings", "index.blocks.read_only_allow_delete"
        store.connection.request("PUT", target, {block: True})
        with pytest.raises(StoreError, match="full disk"):
            ingest(store, [file], engine_settings)
        store.connection.request("PUT", target, {block: None})
        ingest(store, [file], engine_settings)
        assert_whole(store, expected)


def busy(request, forward):
    return Response.error(429, "rejected_execution_exception", "queue full")


def reply_lost(request, forward):
    forward(request)


def too_large(request, forward):
    return (
        Response(413, b"")
        if "_bulk" in request.target and request.body.count(b"\n") > 2
        else forward(request)
    )


def items_rejected(request, forward):
    if "_bulk" not in request.target:
        return forward(request)
    count = len(json.loads(forward(request).body)["items"])
    item = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
    return Response(200, json.dumps({"items": [item] * count}).encode())


@pytest.mark.parametrize("fault", [busy, reply_lost, too_large, items_rejected])
@pytest.mark.parametrize("elastic", [False, True], ids=["opensearch", "elasticsearch"])
def test_every_write_fails_once(engine_settings, tmp_path, fault, elastic):
    with (
        Relay(engine_settings.store, elastic) as relay,
        open_store(override(engine_settings, store=relay.url), create=True) as store,
    ):
        ingest(store, [edition(tmp_path, 0)[0]], engine_settings)
        tried = set()

        def first_time(request, forward):
            if request.method != "PUT" and "_bulk" not in request.target:
                return forward(request)
            new = request.body not in tried and (fault is not too_large or len(tried) < 40)
            tried.add(request.body)
            return fault(request, forward) if new else forward(request)

        relay.intercept = first_time
        file, expected = edition(tmp_path, 1)
        assert ingest(store, [file], engine_settings).added == 2
        assert_whole(store, expected)


def test_a_time_out_after_the_write_succeeded(engine_settings, tmp_path):
    file, expected = edition(tmp_path, 0)
    open_store(engine_settings, create=True).close()
    with (
        Relay(engine_settings.store) as relay,
        open_store(override(engine_settings, store=relay.url, timeout=2)) as store,
    ):
        late = threading.Event()

        def slow_once(request, forward):
            response = forward(request)
            if "-entities/_bulk" in request.target and not late.is_set():
                late.set()
                time.sleep(2.5)
            return response

        relay.intercept = slow_once
        assert ingest(store, [file], engine_settings) == IngestReport(added=12)
        assert late.is_set()
        assert_whole(store, expected)


def test_a_document_that_the_engine_refuses_is_listed_and_tried_again(engine_settings, tmp_path):
    file, expected = edition(tmp_path, 0)
    with (
        Relay(engine_settings.store) as relay,
        open_store(override(engine_settings, store=relay.url), create=True) as store,
    ):

        def spoil(request, forward):
            request.body = request.body.replace(b'{"id":"s3",', b'{"id":"s3","unmapped":1,')
            return forward(request)

        relay.intercept = spoil
        assert ingest(store, [file], engine_settings) == IngestReport(added=11, rejected=1)
        [rejection] = all_rejections(store)
        assert (rejection["place"], "unmapped" in rejection["cause"]) == ("document s3", True)
        assert check(store) == []
        relay.intercept = lambda request, forward: forward(request)
        assert ingest(store, [file], engine_settings) == IngestReport(added=1, unchanged=11)
        assert_whole(store, expected)


def test_an_ingest_rides_out_an_engine_restart(engine_server, tmp_path):
    if engine_server is None:
        pytest.skip("the engine at RR_TEST_URL is not ours to restart")
    settings = Settings(
        store=engine_server.url, name="test-restart", retry_seconds=240, ingest={"batch_size": 4}
    )
    file, expected = edition(tmp_path, 0)
    restarts = []

    class Restarter(Observer):
        def advanced(self, units, documents):
            if not restarts:
                engine_server.kill()
                restarts.append(pool.submit(engine_server.start))

    with ThreadPoolExecutor() as pool, open_store(settings, create=True) as store:
        assert ingest(store, [file], settings, Restarter()) == IngestReport(added=12)
        restarts[0].result()
        assert_whole(store, expected)
