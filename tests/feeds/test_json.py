import json

import pytest

from rr_indexer.feeds.items import Rejection, Withdrawal
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.records import document_from_record
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings

ONE, TWO = {"id": "1", "title": "One", "text": "First."}, {"id": "2", "title": "Two", "text": "Second."}


def recognise(record, **settings):
    return document_from_record(record, FeedSettings(**settings))


def test_id_title_text_and_day_come_through_exactly(read):
    record = {
        "id": " A 1",
        "title": " <b>T</b> &amp; ",
        "text": "\ufeff a\r\n<p>b</p>\u2028\0 😀 ",
        "date": "1492-10-12",
    }
    assert read("a.jsonl", json.dumps(record, ensure_ascii=False)) == [Document(**record)]


def test_usual_names_are_recognised_and_the_rest_is_kept():
    record = {
        "Article ID": 7,
        "headline": {"rendered": "Ports <em>reopen</em>"},
        "content": "<p>One.</p><p>Two &amp; three.</p>",
        "description": "In short.",
        "publishedAt": 1614846600000,
        "link": "https://example.org/7",
        "source": {"name": "The Example Post"},
        "version": 3,
    }
    assert recognise(record) == Document(
        "7",
        "One.\n\nTwo & three.",
        "Ports reopen",
        "2021-03-04T08:30:00+00:00",
        "https://example.org/7",
        "The Example Post",
        3,
        {"description": "In short.", "source": {"name": "The Example Post"}, "version": 3},
    )


def test_flags_map_other_names():
    record = {"meta": {"nr": 7}, "titel": "T", "vorspann": "A.", "inhalt": ["B.", "C."], "text": "Other."}
    document = recognise(record, id_field="meta.nr", title_field="Titel", text_field="vorspann,inhalt")
    assert (document.id, document.title, document.text) == ("7", "T", "A.\n\nB.\n\nC.")
    assert document.extra == {"meta": {"nr": 7}, "text": "Other."}


def test_a_title_is_enough_unless_the_text_is_being_missed():
    assert recognise({"title": "Ports reopen", "text": None}).title == "Ports reopen"
    with pytest.raises(BadInputError, match="inhalt, give --text-field"):
        recognise({"title": "Ports reopen", "inhalt": "word " * 100})


def test_a_record_that_is_declared_empty_is_kept():
    assert recognise({"id": "9", "title": "", "text": ""}) == Document("9")
    with pytest.raises(BadInputError, match="no title and no text"):
        recognise({"title": "", "text": ""})


def test_what_json_and_engines_refuse_is_taken_out(read):
    (document,) = read("a.jsonl", r'{"id": "\ud800", "text": "a\ud83db", "x\udc00": [NaN, 1e999, "\udfff"]}')
    assert (document.id, document.text) == (r"\ud800", "a\ufffdb")
    assert document.extra == {"x\ufffd": [None, None, "\ufffd"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "x", "text": "cut', "not valid JSON: unterminated string"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"id": "x"}', "no title or text"),
        (b'{"id": ["x"], "text": "a"}', "string or a number"),
        (b'{"title": "a", "text": {"a": 1}}', "holds no text"),
        (b'{"text": "caf\xc3\xa9 \xff"}', "not valid UTF-8"),
        (b'{"text": "a", "x": ' + b"[" * 100 + b"]" * 100 + b"}", "nested"),
        (b'{"text": "a", "x": ' + b"[" * 100_000 + b"}", "nested"),
        (b'{"text": "a", "x": ' + b"9" * 5000 + b"}", "too many digits"),
        (b'{"text": "' + b"a" * 1_100_000 + b'"}', "larger than 1 MB"),
    ],
    ids=range(10),
)
def test_a_bad_line_costs_only_itself(read, line, cause):
    data = b"\n".join((json.dumps(ONE).encode(), line, json.dumps(TWO).encode()))
    first, rejection, last = read("a.jsonl", data, max_record_mb=1)
    assert (first.id, rejection.place, last.id) == ("1", "line 2", "2")
    assert cause in rejection.cause


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps([ONE, TWO]),
        json.dumps([ONE, TWO], indent=2),
        json.dumps(ONE, indent=2) + json.dumps(TWO, indent=2),
        json.dumps(ONE) + "\n" + json.dumps(TWO),
        json.dumps({"status": "ok", "articles": [ONE, TWO]}),
        json.dumps(
            {"version": "1.1", "title": "A feed", "description": "News", "items": [ONE, TWO]}, indent=1
        ),
        json.dumps({"response": {"docs": [ONE, TWO]}}),
        json.dumps({"hits": {"hits": [{"_id": r["id"], "_source": {**r, "id": None}} for r in (ONE, TWO)]}}),
        "\n".join(
            json.dumps(x) for r in (ONE, TWO) for x in ({"index": {"_id": r["id"]}}, {**r, "id": None})
        ),
    ],
    ids=range(9),
)
def test_layouts(read, name, content):
    assert [(d.id, d.title, d.text) for d in read(name, content)] == [tuple(r.values()) for r in (ONE, TWO)]


def test_an_array_is_streamed_past_the_limit_on_whole_files(read):
    records = [{"id": n, "text": "é word " * 500, "new": True} for n in range(600)]
    documents = read("a.json", json.dumps(records), max_file_mb=1, max_record_mb=1)
    assert [document.id for document in documents] == [str(n) for n in range(600)]


def test_reading_goes_on_after_a_broken_element(read):
    rejection, document = read("a.json", json.dumps([ONE, TWO], indent=2).replace('"One"', "One"))
    assert (rejection.place, document.id) == ("line 4", "2")


def test_a_stray_first_line_costs_only_itself(read):
    for name, content in (
        ("a.json", json.dumps([ONE, TWO])),
        ("a", f"{json.dumps(ONE)}\n{json.dumps(TWO)}\n"),
    ):
        rejection, *documents = read(name, "// exported on Monday\n" + content)
        assert (rejection.place, [document.id for document in documents]) == ("line 1", ["1", "2"])


def test_an_array_that_is_cut_short_is_reported(read):
    document, rejection = read("a.json", json.dumps([ONE])[:-1])
    assert document.id == "1"
    assert "cut short" in rejection.cause


def test_a_file_of_nothing_but_bad_records_is_given_up(read):
    items = read("a.jsonl", "{}\n" * 50_000)
    assert len(items) == 10_001
    assert all(isinstance(item, Rejection) for item in items)


def test_ninjs_1_prefers_the_body_with_paragraphs(read):
    story = {
        "uri": "urn:1",
        "subject": [{"name": "ports"}],
        "body_text": "A. B.",
        "body_xhtml": "<p>A.</p><p>B.</p>",
    }
    (document,) = read("a.json", json.dumps(story))
    assert (document.title, document.text) == ("", "A.\n\nB.")


def test_a_ninjs_package_gives_its_stories(read):
    parts = {
        "main": {"uri": "urn:2", "type": "text", "body_text": "A."},
        "photo": {"uri": "urn:3", "type": "picture"},
    }
    package = {"uri": "urn:1", "type": "composite", "pubstatus": "usable", "associations": parts}
    assert [(d.id, d.text) for d in read("a.json", json.dumps(package))] == [("urn:2", "A.")]


def test_ninjs_withdrawal(read):
    assert read("a.json", '{"uri": "urn:1", "version": "3", "pubstatus": "canceled"}') == [
        Withdrawal("urn:1", 3)
    ]
