"""What every store promises of its tables and state records."""

import pytest

from rr_mappings.documents import Annotated, Document, Mention
from rr_mappings.entities import Entity, Variant
from rr_mappings.errors import LeaseLostError, MissingStoreError, RowsRefusedError, StoreError
from rr_mappings.lookup import all_documents, entities_by_id, entities_named
from rr_mappings.migrations import FORMAT_VERSION
from rr_mappings.opening import open_store
from rr_mappings.rows import document_row, entity_row
from rr_mappings.store import Table


def ids(rows):
    return [row["id"] for row in rows]


def test_records_come_back_as_they_were_stored(store):
    document = Document(
        "a/b?c#d é😀",
        "😀 Zoë paid $5.\x00",
        "Title",
        "1492-10-12",
        "https://example.org/" + "x" * 40_000,
        "wire",
        3.0,
        {"a.b": {"": [1, None, {"big": 2**70}]}, "_id": "mine", "empty": []},
    )
    money = Mention(11, 13, "MONEY", value={"amount": 5, "currency": "USD"})
    annotated = Annotated(document, (Mention(2, 5, "PERSON", "e1"), money), (), "u" * 50_000)
    entity = Entity("e1", "Zoë", "PERSON", 1, (Variant("Zoë", 1),), keys=("zoe",), profile={"a.b": [1.5]})
    store.put(Table.DOCUMENTS, [document_row(annotated, "2020-01-01")], 1)
    store.put(Table.ENTITIES, [entity_row(entity)], 1)
    store.refresh()
    assert list(all_documents(store)) == [annotated]
    assert entities_by_id(store, ["e1", "absent"]) == {"e1": entity}
    assert entities_named(store, ["zoe"]) == [entity]


def test_rows_are_found_once_by_their_current_keys(store):
    store.put(Table.ENTITIES, [{"id": "a", "keys": ["x", "y"]}, {"id": "b", "keys": ["y"]}], 1)
    store.put(Table.ENTITIES, [{"id": "b", "keys": ["z"], "name": "B"}], 1)
    store.refresh()
    assert ids(store.find(Table.ENTITIES, "keys", ["x", "y"])) == ["a"]
    assert list(store.find(Table.ENTITIES, "keys", ["z"], ["name"])) == [{"id": "b", "name": "B"}]
    assert list(store.find(Table.ENTITIES, "keys", [])) == []
    store.remove(Table.ENTITIES, ["a", "absent"], 1)
    store.refresh()
    assert ids(store.find(Table.ENTITIES, "keys", ["x", "y", "z"], [])) == ["b"]
    store.remove_where(Table.ENTITIES, "keys", ["z"])
    assert store.count(Table.ENTITIES) == 0


def test_reading_goes_on_past_a_page(store):
    expected = sorted(f"doc-{number}" for number in range(1201))
    store.put(Table.DOCUMENTS, [{"id": id, "entities": ["e"]} for id in reversed(expected)], 1)
    store.refresh()
    assert ids(store.scan(Table.DOCUMENTS, [])) == expected
    assert ids(store.find(Table.DOCUMENTS, "entities", ["e"], [])) == expected
    assert sorted(store.get(Table.DOCUMENTS, expected, [])) == expected


def test_an_unmapped_field_is_refused_and_the_other_rows_are_kept(store):
    with pytest.raises(RowsRefusedError) as refusal:
        store.put(Table.ENTITIES, [{"id": "bad", "surprise": 1}, {"id": "good"}], 1)
    assert "surprise" in refusal.value.causes["bad"]
    assert list(store.get(Table.ENTITIES, ["bad", "good"])) == ["good"]


def test_an_earlier_epoch_cannot_undo_a_later_one(store):
    store.put(Table.ENTITIES, [{"id": "kept", "name": "new"}], 2)
    store.remove(Table.ENTITIES, ["gone"], 2)
    for late_write in (
        lambda: store.put(Table.ENTITIES, [{"id": "kept", "name": "old"}], 1),
        lambda: store.put(Table.ENTITIES, [{"id": "gone"}], 1),
        lambda: store.remove(Table.ENTITIES, ["kept"], 1),
    ):
        with pytest.raises(LeaseLostError):
            late_write()
    assert store.get(Table.ENTITIES, ["kept", "gone"]) == {"kept": {"id": "kept", "name": "new"}}


def test_only_one_of_two_swaps_wins(store):
    first = store.swap_state("a/b", {"n": 1}, None)
    assert store.swap_state("a/b", {"n": 1}, None) is None
    second = store.swap_state("a/b", {"n": 2}, first)
    assert store.swap_state("a/b", {"n": 3}, first) is None
    assert store.read_state("a/b") == second
    assert second.value == {"n": 2}


def test_a_missing_store_is_named(settings):
    with pytest.raises(MissingStoreError, match=f"no store named {settings.name} at"):
        open_store(settings)


def test_a_newer_format_is_refused_by_its_version(settings, store):
    store.swap_state("format", {"version": FORMAT_VERSION + 1}, store.read_state("format"))
    with pytest.raises(StoreError, match=f"format version {FORMAT_VERSION + 1}.*upgrade"):
        open_store(settings, create=True)


def test_an_entitys_topics_come_commonest_first(store):
    profile = {"words": {"2": "loan debt", "10": "fund", "1": "zoo"}}
    store.put(Table.ENTITIES, [entity_row(Entity("e1", "IMF", "ORGANIZATION", 10, profile=profile))], 1)
    assert entities_by_id(store, ["e1"])["e1"].topics == ("fund", "loan", "debt", "zoo")
