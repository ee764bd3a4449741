import gzip
import json
import re

import pytest

from rr_indexer.evaluation.entities import Fault, score_documents, score_store
from rr_indexer.evaluation.entity_labels import read_entity_labels
from rr_indexer.evaluation.names import read_labelled
from rr_indexer.ingestion.ingesting import ingest_items
from rr_mappings.documents import Annotated, Document, Mention
from rr_mappings.errors import UsageError
from rr_mappings.opening import open_store
from tests.support.cli import run
from tests.support.stories import write_lines

ADA = {"type": "PERSON", "writings": ["Ada Lovelace", "Lovelace"]}
KENYA = {"type": "LOCATION", "writings": ["Kenya"]}


@pytest.fixture
def labels(tmp_path):
    return lambda *lines: read_entity_labels(write_lines(tmp_path / "labels.jsonl", lines))


def found(text, *names):
    """A document in which each (writing, type, entity) is marked."""
    mentions = (Mention(text.index(name), text.index(name) + len(name), *rest) for name, *rest in names)
    return Annotated(Document("story", text), tuple(mentions))


def ada(times, entity="ada", kind="PERSON"):
    return [found("said Ada Lovelace.", *[("Ada Lovelace", kind, entity)] * bool(entity))] * times


def kenya(times, entity):
    return [found("in Kenya.", ("Kenya", "PERSON", entity))] * times


@pytest.mark.parametrize(
    ("documents", "fault"),
    [
        (ada(9) + ada(1, None), None),
        (ada(8) + ada(1, None), Fault.MISSED),
        (ada(3, kind="MISC"), Fault.MISSED),
        (ada(9) + ada(1, "other"), None),
        (ada(8) + ada(1, "other"), Fault.SPLIT),
        (ada(9) + kenya(1, "ada"), None),
        (ada(8) + kenya(1, "ada"), Fault.MIXED),
        (ada(3, kind="ORGANIZATION"), Fault.WRONG_TYPE),
        ([found("said Ada Lovelace.", ("Lovelace", "PERSON", "ada"))], None),
        ([found("said Ada Lovelace.", ("Ada", "PERSON", "ada"))], Fault.MISSED),
    ],
)
def test_an_entity_is_right_with_nine_tenths(labels, documents, fault):
    assert score_documents(labels(ADA, KENYA), documents).entities[0].fault == fault


def test_the_score_leaves_out_what_is_in_no_document_and_says_what_is_mixed(labels):
    listed = labels(ADA, KENYA, {"type": "LOC", "writings": ["Peru"]})
    score = score_documents(listed, ada(10) + kenya(1, "ada"))
    assert (score.right, [label.name for label in score.absent]) == (50, ["Peru"])
    [mixed] = score.having(Fault.MIXED)
    assert (mixed.label.name, [label.name for label in mixed.mixed_with]) == ("Kenya", ["Ada Lovelace"])


@pytest.mark.parametrize(("passed_over", "fault"), [(9, None), (8, Fault.TAKEN_FOR_NAME)])
def test_a_non_name_may_be_taken_in_a_tenth_of_its_documents(labels, passed_over, fault):
    documents = [found("the GDP", ("GDP", "ORGANIZATION", "gdp"))]
    documents += [found("the GDP", ("GDP", "MISC", "gdp"))] * passed_over
    [verdict] = score_documents(labels({"type": None, "writings": ["GDP"]}), documents).non_names
    assert verdict.fault == fault


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("The Kenya of old, and Kenya's coast", ["Kenya", "Kenya"]),
        ("Kenya Airways, the Bank of Kenya, Mount\nKenya, Kenyans, pro-Kenya", []),
        ("with Countess Ada\n  Lovelace", ["Ada\n  Lovelace"]),
        ("with Linda Lovelace and Lady Lovelace", ["Lovelace"]),
        ("in C++ (or Cxx)", ["C++"]),
    ],
)
def test_a_writing_counts_unless_it_is_in_a_longer_name(labels, text, counted):
    titled = ADA | {"writings": [*ADA["writings"], "Lady Lovelace"]}
    places = labels(titled, KENYA, {"type": "MISC", "writings": ["C++"]}).places(Document("story", text))
    assert [text[start:end] for _, start, end in places] == counted


def marked(id, text="Mr. Kofi Annan spoke in Geneva.", entity="annan"):
    mentions = [
        {"start": 4, "end": 14, "type": "PERSON", "entity": entity},
        {"start": 24, "end": 30, "type": "LOCATION", "entity": f"place {id}"},
    ]
    return {"id": id, "text": text, "mentions": mentions}


MARKED = [marked(id, f"Mr. Kofi Annan spoke in Geneva on day {id}.") for id in "123"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "is empty"),
        ([["Kenya"]], 'line 1: expected an object with "type" and "writings", or with "id"'),
        ([ADA, marked("1")], 'line 2: expected an object with "type" and "writings".'),
        ([marked("1"), ADA], 'line 2: expected an object with "id", "text" and "mentions".'),
        ([{"writings": ["Kenya"]}], 'line 1: "type" must be PERSON, ORGANIZATION, LOCATION, or null'),
        ([KENYA | {"type": "DATE"}], '"type" must be'),
        ([KENYA | {"type": ["LOCATION"]}], '"type" must be'),
        *(([KENYA | {"writings": bad}], '"writings" must be a list') for bad in ("Kenya", [], [" "], [7])),
        ([KENYA, KENYA | {"writings": ["KE", "Kenya"]}], "line 2: 'Kenya' is already listed, under 'Kenya'"),
        ([marked(None)], 'needs the "id"'),
        ([marked("1"), marked(1)], "line 2: an earlier document has the id '1'"),
        (MARKED[:2], "is in 3 documents or more"),
    ],
)
def test_bad_labels_are_refused(labels, lines, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        labels(*lines)


def test_labels_read_the_same_however_they_were_saved(tmp_path):
    text = json.dumps({"type": "loc", "writings": [" São  Paulo"]}, ensure_ascii=False) + "\r\n\r\n"
    for data in (text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode())):
        (tmp_path / "labels").write_bytes(data)
        [label] = read_entity_labels(tmp_path / "labels").labels
        assert (label.name, label.type) == ("São Paulo", "LOCATION")


def test_both_forms_are_scored_against_a_store(store, settings, labels):
    ingest_items(store, [Document(line["id"], line["text"]) for line in MARKED], settings)
    for given in (labels(*MARKED), labels({"type": "PERSON", "writings": ["Kofi Annan"]})):
        [verdict] = score_store(store, given).entities
        assert (verdict.label.name, verdict.documents, verdict.fault) == ("Kofi Annan", 3, None)
    with pytest.raises(UsageError, match="lacks 1 of the 4 labelled documents, such as '4'"):
        score_store(store, labels(*MARKED, marked("4")))
    with pytest.raises(UsageError, match="'3' has another text"):
        score_store(store, labels(*MARKED[:2], marked("3")))


def test_the_command_names_the_faults(embedded_settings, tmp_path):
    with open_store(embedded_settings, create=True) as store:
        ingest_items(store, [Document(line["id"], line["text"]) for line in MARKED], embedded_settings)
    listed = [("PERSON", "Kofi Annan"), ("PERSON", "Geneva"), (None, "day"), ("LOCATION", "Pe\x1bru")]
    file = write_lines(tmp_path / "list.jsonl", [{"type": kind, "writings": [name]} for kind, name in listed])

    shown = run("evaluate", "entities", file, settings=embedded_settings)
    assert re.search(
        r"50.0% of 2 .* 0 of 1 non-names .* Wrong type \(1\) .* 3 as Geneva", " ".join(shown.out.split())
    )
    assert "left out: Pe ru." in shown.err
    score = run("evaluate", "entities", file, "--json", settings=embedded_settings).json()
    [wrong] = score["wrong_type"]
    assert (score["right"], score["missed"], wrong["entities"][0]["type"]) == (50, [], "LOCATION")
    write_lines(file, [KENYA])
    assert "No person" in run("evaluate", "entities", file, settings=embedded_settings, status=2).err


def test_the_score_of_names_passes_over_misc(tmp_path):
    mentions = [{"start": 0, "end": 5, "type": "MISC"}, {"start": 9, "end": 14, "type": "LOCATION"}]
    [read] = read_labelled(
        write_lines(tmp_path / "n.jsonl", [{"text": "NAFTA in Kenya", "mentions": mentions}])
    )
    assert [mention.type for mention in read.mentions] == ["LOCATION"]
