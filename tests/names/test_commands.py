import json

import pytest
from lxml import etree

from rr_indexer.evaluation.names import read_labelled
from rr_mappings.errors import RrError
from tests.support.cli import run

TEXT = "Mr. Lee paid $5 for <b> & more in Spain on Monday."


def write(path, *rows):
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


def test_annotate_writes_mentions_and_goes_on_past_bad_input(tmp_path):
    story = {"id": "a", "text": TEXT, "date": "2021-03-10"}
    path = write(tmp_path / "in.jsonl", {"id": "huge", "text": "word " * 50}, story, "{broken")
    result = run("annotate", path, status=3, RR_NAMES__MAX_CHARACTERS="100")
    (line,) = result.lines()
    assert line["mentions"][0] == {
        "start": 4,
        "end": 7,
        "type": "PERSON",
        "text": "Lee",
        "phase": "sure-fire",
        "rule": "title",
    }
    assert line["mentions"][-1]["value"] == {"date": "2021-03-08"}
    assert "huge" in result.err
    assert "line 3" in result.err


def test_muc_markup_keeps_the_text(tmp_path):
    path = write(tmp_path / "in.data", {"id": "a", "text": TEXT})
    own = write(tmp_path / "own.yaml", "stop-names: [Spain]")
    result = run("annotate", path, "--format", "muc", "--input-format", "json", "--own", own)
    text = etree.fromstring(result.out).find("TEXT")
    assert "".join(text.itertext()).strip() == TEXT
    assert [(mark.tag, mark.get("TYPE")) for mark in text] == [
        ("ENAMEX", "PERSON"),
        ("NUMEX", "MONEY"),
        ("TIMEX", "DATE"),
    ]


def test_evaluate_scores_by_type_and_phase(tmp_path):
    mentions = [{"start": 4, "end": 7, "type": "PERSON"}, {"start": 34, "end": 39, "type": "ORGANIZATION"}]
    gold = write(tmp_path / "gold.jsonl", {"text": TEXT, "mentions": mentions})
    scores = run("evaluate", "names", gold, "--json").json()
    assert scores["names"] == {"precision": 50, "recall": 50, "f1": 50, "labelled": 2}
    assert scores["types"]["PERSON"]["f1"] == scores["phases"]["sure-fire"]["names"]["precision"] == 100
    assert "partial-2" in run("evaluate", "names", gold).out


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nonsense", "line 1: this is not a line of JSON"),
        ({"text": "a"}, "line 1: expected an object"),
        ({"text": "a", "mentions": [{"start": 0, "end": 9, "type": "PERSON"}]}, "inside the text"),
        ({"text": "a", "mentions": [{"start": 0, "end": 1, "type": "PER"}]}, "the type PER is not one of"),
        ({"text": "a", "mentions": []}, "has no mention"),
    ],
)
def test_bad_labels_are_reported(tmp_path, row, cause):
    with pytest.raises(RrError, match=cause):
        read_labelled(write(tmp_path / "gold.jsonl", row))
