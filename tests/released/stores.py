"""Stores of the released commit: built by it, or restored from what it once built.

`RR_TEST_URL=... python -m tests.released.stores` writes the folder `made` afresh.
"""

import gzip
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from rr_mappings.engine.bulk import put_action, write_all
from rr_mappings.engine.connection import connect
from rr_mappings.locations import is_url
from rr_mappings.settings import Settings
from tests.released import commit
from tests.support.stories import story, write_lines

_TABLES = ("documents", "mentions", "entities", "lexicon", "rejects", "state")
_TEXTS = {
    "twain-1": "Mr. Mark Twain wrote a novel. Twain left for Norway.",
    "twain-2": "The author, Mr. Mark Twain, joked about the weather.",
    "clemens": "Mr. Samuel Clemens sailed down the river. Clemens returned.",
    "olaf-1": "Senator Olaf Lindqvist voted for the budget.",
    "olaf-2": "Mr. Olaf K. Lindqvist sang at the opera.",
    "holm-1": "Mrs. Greta Holm opened the bank.",
    "holm-2": "Mrs. Greta Holm said that the bank had grown.",
    "holm-3": "Mrs. Greta Holm won the marathon.",
}


def build(installed, settings, folder):
    """Returns what the released commit shows of the store."""
    named = ({"id": id, "text": text, "desk": "people"} for id, text in _TEXTS.items())
    feed = write_lines(folder / "feed.jsonl", [*(story(f"s{n}") for n in range(40)), *named])
    feed.write_text(feed.read_text() + "{not JSON\n")
    return commit.run_script(installed, "user.py", settings.store, settings.name, cwd=folder)


def restore(settings):
    """As `build`, without the commit."""
    made = json.loads(gzip.decompress(_file(settings).read_bytes()))
    if is_url(settings.store):
        engine = connect(settings)
        for table, index in made["store"].items():
            alias = f"{settings.name}-{table}"
            engine.request("PUT", f"/{alias}-v1", {**index["definition"], "aliases": {alias: {}}})
            write_all(engine, alias, (put_action(row, version) for row, version in index["rows"]))
            engine.request("POST", f"/{alias}/_refresh")
        engine.client.close()
    else:
        with closing(_database(settings)) as database:
            database.executescript("\n".join(["PRAGMA journal_mode = WAL;", *made["store"]]))
    return made["seen"]


def _dump(settings):
    if not is_url(settings.store):
        return list(_database(settings).iterdump())
    engine, indices = connect(settings), {}
    for table in _TABLES:
        index = f"{settings.name}-{table}-v1"
        engine.request("POST", f"/{index}/_refresh")
        found = engine.request("GET", f"/{index}").body[index]
        analysis = {key: value for key, value in found["settings"]["index"].items() if key == "analysis"}
        hits = engine.request("GET", f"/{index}/_search?size=10000&version=true").body["hits"]["hits"]
        indices[table] = {
            "definition": {"settings": analysis, "mappings": found["mappings"]},
            "rows": [(hit["_source"], hit["_version"]) for hit in hits],
        }
        engine.request("DELETE", f"/{index}")
    return indices


def _database(settings):
    return sqlite3.connect(Path(settings.store, f"{settings.name}.sqlite"))


def _file(settings):
    return commit.MADE / ("cluster.json.gz" if is_url(settings.store) else "folder.json.gz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        installed = commit.install(Path(temporary))
        for place in (temporary, os.environ["RR_TEST_URL"]):
            settings = Settings(store=place, name="test-released")
            made = {"seen": build(installed, settings, installed), "store": _dump(settings)}
            _file(settings).write_bytes(gzip.compress(json.dumps(made).encode(), mtime=0))
        surface = commit.run_script(installed, "surface.py")
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface.items())
        (commit.MADE / "surface.json").write_text(f"{{\n{lines}\n}}\n")
