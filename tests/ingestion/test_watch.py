import json
import signal
import subprocess
import threading

from rr_indexer.ingestion import watching
from rr_indexer.ingestion.checking import check
from rr_indexer.ingestion.ingesting import IngestReport
from rr_indexer.observer import Observer
from rr_indexer.queries.status import store_status
from rr_mappings.settings.loading import override
from rr_mappings.store import Table
from tests.support import cli
from tests.support.stories import story, write_lines
from tests.support.waiting import wait_until


def test_watch_follows_a_folder_refits_and_stops_on_sigterm(settings, store, tmp_path):
    write_lines(tmp_path / "1.jsonl", map(story, "ab"))
    environment = cli.environment(settings, RR_INGEST__SETTLE_SECONDS="0.3", RR_INGEST__REFIT_CHANGES="5")
    command = [*cli.COMMAND, "ingest", str(tmp_path), "--watch", "--json"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            assert json.loads(process.stdout.readline())["added"] == 2
            assert store_status(store).last_refit is None
            write_lines(tmp_path / "new" / "2.jsonl", map(story, "cde"))
            assert json.loads(process.stdout.readline())["added"] == 3
            wait_until(lambda: store_status(store).last_refit)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert b"Traceback" not in process.stderr.read()
    assert store.count(Table.DOCUMENTS) == 5
    assert check(store) == []


def test_a_file_is_not_read_while_it_grows(settings, store, tmp_path, monkeypatch):
    """The watcher's clock is ours: each pause is a second, in which more of the file arrives."""
    whole = write_lines(tmp_path / "a.jsonl", map(story, "abc")).read_bytes()
    pauses = []

    class Pausing(threading.Event):
        def wait(self, timeout=None):
            pauses.append(timeout)
            if 100 * len(pauses) < len(whole) + 100:
                (tmp_path / "a.jsonl").write_bytes(whole[: 100 * len(pauses)])

    (tmp_path / "a.jsonl").write_bytes(whole[:10])
    monkeypatch.setattr(watching, "monotonic", lambda: len(pauses))
    settings = override(settings, ingest={"settle_seconds": 2})
    assert next(watching.watch(store, [tmp_path], settings, Observer(), Pausing())) == IngestReport(added=3)
