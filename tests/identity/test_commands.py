import gzip
import json

import pytest

from rr_expansion import Search, search
from rr_indexer.evaluation.identity import Judged, Score, b_cubed, pairwise
from rr_indexer.evaluation.marked import read_marked
from rr_mappings.entities import Entity
from rr_mappings.errors import RrError
from tests.server.explorer.conftest import Explorer
from tests.support.cli import run

LINES = [
    {
        "id": "a",
        "text": "🎉 Ada Lovelace wrote in French. Lovelace left.",
        "desk": "science",
        "mentions": [
            {"start": 32, "end": 40, "type": "PERSON", "entity": "ada"},
            {"start": 2, "end": 14, "type": "PERSON", "entity": "ada"},
            {"start": 24, "end": 30, "type": "MISC", "entity": "french"},
        ],
    },
    {
        "id": "b",
        "text": "A. Lovelace wrote in French.",
        "mentions": [{"start": 0, "end": 11, "type": "PER", "entity": "ada"}],
    },
]
TEXT = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "marked.jsonl"
    path.write_text(TEXT, encoding="utf-8")
    return path


def test_resolve_keeps_the_lines_and_replaces_the_entities(file):
    first, second = run("resolve", file).lines()
    id = second["mentions"][0]["entity"]
    assert id != "ada"
    assert first == LINES[0] | {
        "mentions": [m | {"entity": e} for m, e in zip(LINES[0]["mentions"], [id, id, None], strict=True)]
    }


def test_evaluate_scores_every_model(file):
    scores = run("evaluate", "identity", file, "--json").json()
    assert list(scores) == ["same-string", "soft-tfidf", "1", "2", "3", "context"]
    assert (scores["same-string"]["b3"]["f1"], scores["context"]["b3"]["f1"]) == (50, 100)


@pytest.mark.parametrize(
    "data",
    [gzip.compress(TEXT.encode()), TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"), TEXT.encode("utf-16")],
)
def test_a_file_reads_the_same_however_it_was_saved(file, data):
    clean = read_marked(file)
    file.write_bytes(data)
    assert read_marked(file) == clean


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([(0, 99)], 'line 3: the span 0-99 is empty or outside "text"'),
        ([(-1, 2)], "line 3: the span -1-2"),
        ([(0, 5), (4, 8)], "line 3: the spans 0-5 and 4-8 overlap"),
        ([("0", 5)], "must be whole numbers"),
        ([(3, 4)], "only white space"),
    ],
)
def test_bad_spans_are_refused(file, spans, message):
    mentions = [{"start": start, "end": end, "type": "PERSON"} for start, end in spans]
    file.write_text(TEXT + json.dumps({"text": "Ada Lovelace", "mentions": mentions}), encoding="utf-8")
    with pytest.raises(RrError, match=message):
        read_marked(file)


def test_scores_worked_by_hand():
    rows = [Judged(*row, "PERSON") for row in ("a1x", "a1y", "a2x", "b2z")]
    assert b_cubed(rows) == Score(75.0, 66.7, 70.6)
    assert pairwise(rows) == Score(50.0, 33.3, 40.0)
    assert pairwise(rows, written_differently=True) == Score(50.0, 50.0, 50.0)


def test_who(embedded, embedded_settings):
    first, second = run("who", "lindqvist", "--json", settings=embedded_settings).json()
    assert (first["name"], first["description"], first["first_seen"]) == (
        "Olaf Lindqvist",
        "Senator",
        "2012-05-01",
    )
    assert first["variants"][0] == {"text": "Lindqvist", "count": 2}
    assert first["score"] + second["score"] == pytest.approx(1, abs=0.001)
    shown = run("who", "lindqvist", "--since", "2016", "--type", "person", settings=embedded_settings).out
    assert "100%  Greta Lindqvist" in shown
    assert "not a date" in run("who", "x", "--until", "2016-13", settings=embedded_settings, status=2).err


def test_who_says_why(embedded, embedded_settings):
    [found] = run("who", "Twain", "--why", "--json", settings=embedded_settings).json()
    [reason] = found["why"]
    assert (reason["writing"], reason["other"], reason["ground"]) == ("Twain", "Mark Twain", "short form")
    assert reason["quotation"]["text"] == "Mark Twain wrote for Harper. Twain left."
    shown = " ".join(run("who", "Olaf Lindqvist", "--why", settings=embedded_settings).out.split())
    assert "described as Senator (2012)" in shown
    assert "“Lindqvist” is “Olaf Lindqvist”: 1 story has both" in shown
    assert "Senator Olaf Lindqvist voted. Lindqvist left. [d, 2012-05-01]" in shown


def test_a_retired_id_is_explained(embedded, embedded_settings):
    embedded.writer.commit(edits=[Entity("egone", "Qtly", "ORGANIZATION", redirect="egone")])
    message = "The id egone is retired: the archive no longer takes “Qtly” for a name."
    done = run("who", "egone", "--json", settings=embedded_settings)
    assert (done.json(), done.err.strip()) == ([], message)
    assert message in Explorer(embedded_settings, embedded.store).get("entity/egone", status=404).text
    with pytest.raises(RrError, match=message):
        search(embedded.store, Search("", entities=["egone"]))


def test_entities(embedded, embedded_settings, tmp_path):
    def entities(*arguments, status=0):
        return run("entities", *arguments, settings=embedded_settings, status=status)

    assert "Correction 1: merge Samuel Clemens" in entities("merge", "Mark Twain", "Samuel Clemens").out
    (tmp_path / "c.yaml").write_text(entities("export").out)
    assert entities("undo", "--json").json()["undone"]
    assert [one["number"] for one in entities("load", tmp_path / "c.yaml", "--json").json()] == [2]
    assert [one["undone"] for one in entities("log", "--json").json()] == [True, False]
    assert "No entity has the id" in entities("suppress", "e404", status=2).err
