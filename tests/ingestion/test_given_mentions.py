import json

import pytest

from rr_indexer import all_documents, ingest, ingest_items, open_store, refit
from rr_mappings.documents import Document
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from tests.support.cli import run

GIVEN = {"given_mentions": True}


def record(id, text, **types):
    """The names are keywords, with _ for a space."""
    spans = [(text.index(name.replace("_", " ")), len(name), kind) for name, kind in types.items()]
    mentions = [{"start": start, "end": start + length, "type": kind} for start, length, kind in spans]
    return {"id": id, "text": text, "mentions": mentions}


RECORDS = [
    record(
        "a",
        "😀 Anton Velder met Barack Obama at quiet otter on Monday.",
        Anton_Velder="PER",
        quiet_otter="ORG",
    ),
    record("b", "The German Anton Velder left. Velder flew to Paris.", German="MISC", Anton_Velder="PERSON"),
    record("c", "Barack Obama spoke."),
]


def write(folder, records):
    (folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return folder / "in.jsonl"


def stored(store):
    return {
        each.document.id: [(each.document.text[m.start : m.end], m.type, m.entity) for m in each.mentions]
        for each in all_documents(store)
    }


@pytest.mark.parametrize("kind", ["embedded", "opensearch"])
def test_the_given_names_and_no_others_become_entities(new_settings, tmp_path, kind):
    path = write(tmp_path, RECORDS)
    with new_settings(kind, feeds=GIVEN) as settings, open_store(settings, create=True) as store:
        assert ingest(store, [path], settings).added == 3
        found = stored(store)
        velder, otter, monday = found["a"]
        assert velder[:2] == ("Anton Velder", "PERSON")
        assert otter[:2] == ("quiet otter", "ORGANIZATION")
        assert monday == ("Monday", "DATE", None)
        assert velder[2]
        assert (found["b"], found["c"]) == ([velder], [])
        refit(store, settings)
        assert stored(store) == found


def test_a_change_of_spans_or_of_the_flag_is_an_update(tmp_path):
    settings = Settings(store=str(tmp_path / "store"), feeds=GIVEN)
    changed = record("c", "Barack Obama spoke.", Obama="PER")
    with open_store(settings, create=True) as store:
        ingest(store, [write(tmp_path, RECORDS)], settings)
        report = ingest(store, [write(tmp_path, [*RECORDS[:2], changed])], settings)
        assert (report.unchanged, report.updated, stored(store)["c"][0][0]) == (2, 1, "Obama")
        report = ingest(store, [tmp_path / "in.jsonl"], override(settings, feeds={"given_mentions": False}))
        assert (report.updated, stored(store)["c"][0][0]) == (3, "Barack Obama")


def test_offsets_index_a_field_of_any_name_as_it_is_written(tmp_path):
    row = record("a", "Tea &amp; cake\nfor <b>Anton Velder</b>", Anton_Velder="PER")
    settings = Settings(store=str(tmp_path / "store"), feeds=GIVEN)
    with open_store(settings, create=True) as store:
        ingest(
            store,
            [write(tmp_path, [{"id": "a", "body": row["text"], "mentions": row["mentions"]}])],
            settings,
        )
        assert stored(store)["a"][0][0] == "Anton Velder"


def test_a_programs_documents_are_checked_too(tmp_path):
    settings = Settings(store=str(tmp_path), feeds=GIVEN)
    documents = [
        Document(str(end), "Oslo", extra={"mentions": [{"start": 0, "end": end, "type": "LOC"}]})
        for end in (4, 5)
    ]
    with open_store(settings, create=True) as store:
        assert ingest_items(store, documents, settings).rejected == 1
        assert list(stored(store)) == ["4"]


def test_bad_spans_reject_their_record_with_the_cause(tmp_path):
    bad = [
        record("overlap", "Anton Velder spoke.", Anton_Velder="PER", Velder="PER"),
        {"id": "outside", "text": "Oslo", "mentions": [{"start": 2, "end": 9, "type": "LOC"}]},
        {"id": "none", "text": "Oslo"},
        {"text": "😀 Oslo won.", "mentions": [{"start": 3, "end": 7, "type": "LOC", "text": "Oslo"}]},
    ]
    write(tmp_path, [*bad, RECORDS[0], record("odd", "Oslo is cold.", Oslo="TOWN", old="LOC")])
    result = run("ingest", "in.jsonl", "--given-mentions", cwd=tmp_path, status=3)
    said = " ".join(result.err.split())
    assert "line 1: the spans 0-12 and 6-12 overlap" in said
    assert 'line 2: the span 2-9 is empty or outside "text", of 4 characters' in said
    assert 'line 3: there is no list called "mentions"' in said
    assert "line 4: the span 3-7 holds 'slo ', and not" in said
    assert "unknown type 'TOWN'" in said
    assert "cuts a word: 'old' in document 'odd'" in said
    assert "2 added" in result.out
    exported = {line["id"]: line for line in run("export", "documents", cwd=tmp_path).lines()}
    assert exported["a"]["given_mentions"] == RECORDS[0]["mentions"]
