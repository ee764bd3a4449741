"""What an ingest changes, and what it leaves alone."""

import pytest

from rr_indexer.feeds.items import Withdrawal
from rr_indexer.ingestion import batches
from rr_indexer.ingestion.checking import check
from rr_indexer.ingestion.ingesting import IngestReport, delete, ingest, ingest_items
from rr_indexer.ingestion.input import events
from rr_indexer.ingestion.rejections import all_rejections
from rr_mappings.documents import Document
from rr_mappings.lookup import all_documents, all_entities
from rr_mappings.opening import open_store
from rr_mappings.settings.loading import override
from rr_mappings.store import Table
from tests.support.stories import snapshot, story, texts, write_lines


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_: pytest.fail(f"{name} was called"))


def test_ingesting_again_changes_nothing_and_parses_nothing(settings, store, tmp_path, monkeypatch):
    file = write_lines(tmp_path / "a.jsonl", map(story, "abcde"))
    assert ingest(store, [tmp_path], settings) == IngestReport(added=5)
    before = snapshot(store)
    forbid(monkeypatch, batches, "tag")
    write_lines(file, map(story, "abcde"))
    assert ingest(store, [tmp_path], settings) == IngestReport(unchanged=5)
    forbid(monkeypatch, events, "read_file")
    assert ingest(store, [tmp_path], settings) == IngestReport(unchanged=5)
    assert snapshot(store) == before


def test_a_changed_document_replaces_its_mentions(settings, store):
    ingest_items(store, [Document("a", "Mr. Anton Velder spoke. Dr. Maria Oskarsen left.")], settings)
    ids = {entity.name: entity.id for entity in all_entities(store)}
    report = ingest_items(store, [Document("a", "Dr. Maria Oskarsen spoke, and Oskarsen left.")], settings)
    assert report == IngestReport(updated=1)
    assert [(e.id, e.documents, e.mentions) for e in all_entities(store)] == [(ids["Maria Oskarsen"], 1, 2)]
    assert check(store) == []


def test_a_skipped_file_is_read_again_once_the_store_no_longer_holds_what_it_said(settings, store, tmp_path):
    first = write_lines(tmp_path / "first.jsonl", [story("a", 1), story("b")])
    second = write_lines(tmp_path / "second.jsonl", [story("a", 2)])
    ingest(store, [first], settings)
    assert ingest(store, [second], settings) == IngestReport(updated=1)
    assert ingest(store, [first], settings) == IngestReport(updated=1, unchanged=1)
    assert delete(store, ["b", "absent"], settings) == ["b"]
    assert ingest(store, [first], settings) == IngestReport(added=1, unchanged=1)


def test_a_folder_with_two_versions_settles_on_the_later_and_says_so(settings, store, tmp_path, caplog):
    small = override(settings, ingest={"batch_size": 1})
    write_lines(tmp_path / "1.jsonl", [story("a", 1)])
    write_lines(tmp_path / "2.jsonl", [story("a", 2)])
    assert ingest(store, [tmp_path], small) == IngestReport(added=1, updated=1)
    assert ingest(store, [tmp_path], small) == IngestReport(unchanged=2)
    assert caplog.text.count("the same id, such as 'a'") == 1
    assert texts(store) == {"a": story("a", 2)["text"]}


@pytest.mark.parametrize("batch_size", [1, 500])
@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([Document("a", "Two.", revision=2), Document("a", "One.", revision=1)], {"a": "Two."}),
        ([Document("a", "One.", revision=1), Document("a", "Two.", revision=2)], {"a": "Two."}),
        ([Document("a", "One."), Withdrawal("a")], {}),
        ([Withdrawal("a", 2), Document("a", "One.", revision=1)], {}),
        ([Withdrawal("a"), Document("a", "One.", revision=1)], {}),
        ([Document("a", "Three.", revision=3), Withdrawal("a", 2)], {"a": "Three."}),
        ([Withdrawal("a", 2), Document("a", "Three.", revision=3)], {"a": "Three."}),
    ],
)
def test_versions_and_withdrawals_in_any_order(embedded_settings, items, expected, batch_size):
    settings = override(embedded_settings, ingest={"batch_size": batch_size})
    with open_store(settings, create=True) as store:
        ingest_items(store, items, settings)
        assert texts(store) == expected
        assert ingest_items(store, items, settings) == IngestReport(unchanged=2)


def test_a_withdrawn_story_takes_its_entities_with_it(settings, store):
    document = Document("a", "Mr. Anton Velder spoke.")
    ingest_items(store, [document], settings)
    assert ingest_items(store, [Withdrawal("a")], settings) == IngestReport(withdrawn=1)
    assert store.count(Table.ENTITIES) == store.count(Table.MENTIONS) == 0
    delete(store, ["a"], settings)
    assert ingest_items(store, [document], settings) == IngestReport(added=1)


def test_rejections_are_listed_until_the_file_is_mended(settings, store, tmp_path):
    file = write_lines(tmp_path / "a.jsonl", [story("a")])
    file.write_text(file.read_text() + '{"id": "b", "text": \n')
    assert ingest(store, [file], settings) == IngestReport(added=1, rejected=1)
    assert ingest(store, [file], settings) == IngestReport(unchanged=1, rejected=1)
    assert [(row["file"], row["place"]) for row in all_rejections(store)] == [(str(file), "line 2")]
    write_lines(file, map(story, "ab"))
    assert ingest(store, [file], settings) == IngestReport(added=1, unchanged=1)
    assert all_rejections(store) == []


def test_thousands_of_users_fields_are_kept_under_a_fixed_mapping(settings, store):
    extra = {f"field.{number}": {"nested": number} for number in range(2000)} | {"desk": "sport"}
    ingest_items(
        store, [Document("a", "Text.", extra=extra), Document("b", "Text.", extra={"desk": {}})], settings
    )
    assert [each.document.extra for each in all_documents(store)] == [extra, {"desk": {}}]
    assert store.get(Table.DOCUMENTS, ["a"])["a"]["extra_values"] == ["desk=sport"]


def test_a_huge_title_and_url_lose_nothing(settings, store):
    document = Document(
        "é" * 256, "Mr. Anton Velder spoke.", "word " * 9000, url="x" * 40_000, source="y" * 40_000
    )
    assert ingest_items(store, [document], settings) == IngestReport(added=1)
    assert [each.document for each in all_documents(store)] == [document]
    assert check(store) == []


def test_a_document_past_the_limit_is_rejected_alone(settings, store):
    short = override(settings, names={"max_characters": 10})
    report = ingest_items(store, [Document("long", "Eleven long"), Document("short", "Short.")], short)
    assert report == IngestReport(added=1, rejected=1)
    assert [row["place"] for row in all_rejections(store)] == ["document long"]
