"""What a call gets, whatever the command."""

import tomllib
from pathlib import Path

import pytest

from rr_indexer import ingest, open_store, read_paths
from tests.support.cli import run
from tests.support.stories import story, write_lines


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert run("--version").out == f"rr-index {project['version']}\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("resolve absent", "absent cannot be read"),
        ("evaluate names absent", "absent"),
        ("evaluate names unmarked.jsonl", "has no mention"),
        ("evaluate identity unmarked.jsonl", "nothing to score against"),
        ("entities undo", "No correction is in force"),
        ("entities load unmarked.jsonl", "must be a YAML list"),
        ("search caf\udce9", "'caf\ufffd' has bytes that are not UTF-8"),
        ("search tea --without caf\udce9", "not UTF-8"),
        ("who Ana Mu\udcf1oz", "not UTF-8"),
        ("status --store http://ana:hunter\udce9@127.0.0.1", "A URL has bytes that are not UTF-8"),
    ],
)
def test_a_wrong_call_exits_2(embedded, embedded_settings, tmp_path, call, message):
    (tmp_path / "unmarked.jsonl").write_text('{"id": "a", "text": "Wheat rose.", "mentions": []}\n')
    assert message in run(*call.split(), settings=embedded_settings, cwd=tmp_path, status=2).err


def test_a_run_holds_no_control_characters(embedded_settings, tmp_path):
    write_lines(tmp_path / "a.jsonl", [story("a\x1b[2J\x9b\u202eb", title="Grain news")])
    (tmp_path / "queries.tsv").write_text("q\x07\tgrain\n")
    run("ingest", "a.jsonl", settings=embedded_settings, cwd=tmp_path)
    line = run("search", "--queries", "queries.tsv", "--trec", settings=embedded_settings, cwd=tmp_path).out
    assert line.split()[:4] == ["q%07", "Q0", "a%1B[2J%C2%9B%E2%80%AEb", "1"]


@pytest.mark.parametrize("given", [str, lambda path: [str(path)], Path], ids=["str", "list", "Path"])
def test_python_takes_a_path_in_any_form(embedded_settings, tmp_path, given):
    write_lines(file := tmp_path / "a.jsonl", [story("a"), story("b", title="Other news")])
    assert [item.id for item in read_paths(given(file), embedded_settings.feeds)] == ["a", "b"]
    with open_store(embedded_settings, create=True) as store:
        assert ingest(store, given(file), embedded_settings).added == 2
