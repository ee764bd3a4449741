"""A query tree means the same in every store."""

import shutil
from pathlib import Path

import pytest

from rr_mappings.opening import open_store
from rr_mappings.query import Best, Bool, Dated, Everything, OneOf, Phrase, Weighted, Words
from rr_mappings.store import SearchRequest, Table
from tests.support.naming import case_name

ROWS = [
    {"id": "bank", "title": "Rates", "text": "The Bank of England's rates rose.", "entities": ["boe", "uk"]},
    {"id": "river", "title": "Floods", "text": "England lost a river bank.", "entities": ["uk"]},
    {"id": "cafe", "title": "Café in Löhningen", "text": "", "source": "wire"},
    {"id": "us", "title": "", "text": "The U.S. sold 1,000 tonnes (AND more)."},
]
DATES = {"bank": "2012-03-31T23:30:00-05:00", "river": "2012-03-31T23:59:59Z", "cafe": "1492-10-12"}


def fill(store):
    store.put(Table.DOCUMENTS, [{**row, "date": DATES.get(row["id"])} for row in ROWS], 1)
    store.refresh()


@pytest.fixture(scope="module", params=["embedded", "opensearch", "elasticsearch"])
def filled(request, new_settings):
    with new_settings(request.param) as settings, open_store(settings, create=True) as store:
        fill(store)
        yield store


def found(store, query, **options):
    return [hit.id for hit in store.search(SearchRequest(query, **options)).hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Words("banks"), {"bank", "river"}),
        (Words("england rate", require_all=True), {"bank"}),
        (Words("rates", field="title"), {"bank"}),
        (Words("cafe lohningen", require_all=True), {"cafe"}),
        (Words("the"), set()),
        (Words("the", require_all=True), set()),
        (Words('-river* "(( NOT floods^9'), {"river"}),
        (Words("u.s. 1,000", require_all=True), {"us"}),
        (Phrase("Bank of England"), {"bank"}),
        (Phrase("England bank"), set()),
        (Phrase("lost bank", slop=2), {"river"}),
        (Phrase("floods"), {"river"}),
        (OneOf("entities", ("uk",)), {"bank", "river"}),
        (OneOf("source", ("wire", "other")), {"cafe"}),
        (OneOf("id", ()), set()),
        (Dated("2012-03-31", "2012-03-31"), {"river"}),
        (Dated(since="2012-04-01"), {"bank"}),
        (Dated(until="1500-01-01"), {"cafe"}),
        (Best((Words("floods"), Words("tonnes"))), {"river", "us"}),
        (Bool(must_not=(Words("bank"),)), {"cafe", "us"}),
        (Bool(must=(Words("bank"),), should=(Words("tonnes"),), must_not=(Words("river"),)), {"bank"}),
        (Bool(filter=(OneOf("entities", ("boe",)),), should=(Words("river"),)), {"bank"}),
        (Weighted(Weighted(Everything(), 2), 3), {"bank", "river", "cafe", "us"}),
    ],
    ids=case_name,
)
def test_what_matches(filled, query, expected):
    assert set(found(filled, query)) == expected
    assert filled.count_matches([query, Everything()]) == [len(expected), 4]


def test_weights_order_the_hits_and_names_explain_them(filled):
    query = Bool(
        should=(
            Weighted(Words("england"), 1, "typed", constant=True),
            Weighted(OneOf("entities", ("boe",)), 4, "entity"),
            Best((Weighted(Words("river"), 2, "river", True), Weighted(Words("floods"), 3, "floods", True))),
        ),
        filter=(Everything(),),
    )
    hits = filled.search(SearchRequest(query, size=2, fields=["title"])).hits
    assert [(hit.id, hit.score, hit.matched) for hit in hits] == [
        ("bank", 5, ("entity", "typed")),
        ("river", 4, ("floods", "river", "typed")),
    ]
    assert hits[0].row == {"id": "bank", "title": "Rates"}


def test_paging_facets_and_timeline(filled):
    assert found(filled, Everything(), newest_first=True) == ["bank", "river", "cafe", "us"]
    assert found(filled, Everything(), newest_first=True, offset=1, size=2) == ["river", "cafe"]
    result = filled.search(SearchRequest(Everything(), size=0, facets=5))
    assert (result.total, result.hits, list(result.facets.items())) == (4, (), [("uk", 2), ("boe", 1)])
    assert list(filled.timeline(Everything()).items()) == [("1492-10", 1), ("2012-03", 1), ("2012-04", 1)]
    assert filled.size() > 0


def test_an_open_reader_sees_changes(settings, store):
    fill(store)
    with open_store(settings) as reader:
        assert found(reader, Words("river")) == ["river"]
        store.put(Table.DOCUMENTS, [{"id": "cafe", "text": "A river."}], 1)
        store.remove(Table.DOCUMENTS, ["river"], 1)
        store.refresh()
        assert found(reader, Words("river cafe")) == ["cafe"]
        assert reader.count_matches([Words("cafe")]) == [0]


def test_a_lost_text_index_is_rebuilt(embedded_settings):
    with open_store(embedded_settings, create=True) as store:
        fill(store)
    shutil.rmtree(Path(embedded_settings.store) / f"{embedded_settings.name}.text")
    with open_store(embedded_settings) as store:
        assert found(store, Phrase("bank of england")) == ["bank"]
