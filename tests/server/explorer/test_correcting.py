import pytest

from rr_indexer.curation.correction_log import in_force, read_log
from rr_plugins.server.explorer.pages import review
from tests.server.explorer.archive import TWINS, id_of


def send(explorer, page, button, status=200, **filled):
    [form, *_] = page.tree.xpath("//form[@method='post'][.//button[normalize-space() = $text]]", text=button)
    return explorer.post(form.action.rpartition("/")[2], status, **dict(form.form_values()) | filled)


@pytest.mark.parametrize("slow", [False, True])
def test_a_doubt_leaves_the_queue_when_merged_and_returns_when_undone(explorer, monkeypatch, slow):
    monkeypatch.setattr(review, "_QUICK_SECONDS", -1 if slow else 1000)
    monkeypatch.setattr(review, "_REST", 10**9)
    question = "Are these the same Ines Barrada?"
    page = explorer.get("review")
    assert question in page.text
    assert "Last in Another letter" in page.text
    page = send(explorer, page, "Yes, merge")
    assert "Merged Ines Barrada into Ines Barrada." in page.text
    assert question not in page.text
    assert {explorer.get(f"entity/{id}").response.url.path for id in TWINS} == {f"/_rr/entity/{TWINS[0]}"}
    page = send(explorer, page, "Undo")
    assert "Undone: Merged" in page.text
    assert question in page.text


def test_merging_an_entity_found_by_name(explorer):
    maria = id_of(explorer.store, "Maria Velder")
    page = explorer.get(f"entity/{id_of(explorer.store, 'Anton Velder')}/correct", name="Maria Velder")
    assert page.tree.xpath("//input[@name='other']/@value") == [maria]
    page = send(explorer, page, "Merge", other=maria)
    assert page.texts("//dl[@class='figures']//dd")[0] == "16"
    assert explorer.get(entity=maria).text.startswith("16 stories")


def test_splitting_off_the_story_that_is_being_read(explorer):
    anton = id_of(explorer.store, "Anton Velder")
    document = explorer.get("document", id="ship-0")
    page = send(explorer, explorer.get(document.href("Wrong?")), "Split off")
    assert page.hits() == ["Shipping report 0"]
    assert anton not in page.response.url.path
    assert send(explorer, page, "Undo").texts("//dl[@class='figures']//dd")[0] == "12"


def test_splitting_off_a_writing(explorer):
    page = explorer.get(f"entity/{id_of(explorer.store, 'IMF')}/correct")
    assert send(explorer, page, "Split off", variant="IMF").texts("//h1") == ["IMF"]


def test_renaming(explorer):
    page = explorer.get(f"entity/{TWINS[0]}/correct")
    assert send(explorer, page, "Rename", name="Inés Barrada + 李").texts("//h1") == ["Inés Barrada + 李"]


def test_suppressing(explorer):
    kenya = id_of(explorer.store, "Kenya")
    page = send(explorer, explorer.get(f"entity/{kenya}/correct"), "Suppress")
    assert "Suppressed Kenya." in page.text
    explorer.get(f"entity/{kenya}", 404)
    assert "Kenya" not in explorer.get("document", id="loan-0").texts("//a")
    send(explorer, page, "Undo")
    assert explorer.get(f"entity/{kenya}").texts("//h1") == ["Kenya"]


@pytest.mark.parametrize(
    ("action", "form", "status", "message"),
    [
        ("merge", {"entity": TWINS[0], "other": TWINS[0]}, 409, "already one entity"),
        ("merge", {"entity": TWINS[0]}, 400, "gave no 'other'"),
        ("split", {"entity": TWINS[0]}, 409, "Say what to split off"),
        ("rename", {"entity": TWINS[0], "name": " "}, 409, "from 1 to 200"),
        ("rename", {"entity": TWINS[0], "name": "x" * 100_000}, 413, "at most 100,000 bytes"),
        ("suppress", {"entity": TWINS[0], "queue": "first"}, 400, "must be a number"),
        ("undo", {}, 400, "gave no 'number'"),
        ("undo", {"number": 999}, 409, "No correction 999"),
        ("delete", {}, 404, "merge, split, rename, suppress, undo"),
    ],
)
def test_a_refused_correction_says_why_and_changes_nothing(explorer, action, form, status, message):
    assert message in explorer.post(action, status, **form).text
    assert not in_force(read_log(explorer.store))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://testserver:8000"}, 403),
        ({"origin": "http://testserver", "sec-fetch-site": "same-site"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"origin": "http://testserver"}, 200),
        ({"origin": "https://front.example", "sec-fetch-site": "same-origin"}, 200),
    ],
)
def test_only_our_own_pages_can_correct(explorer, headers, status):
    explorer.post("rename", status, headers, entity=TWINS[0], name="Someone")
    assert len(in_force(read_log(explorer.store))) == (status == 200)
