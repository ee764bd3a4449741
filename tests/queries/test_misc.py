"""The fourth type is expanded like the others, and listed only when it is asked for."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import rr_indexer as rr
from rr_expansion import Search, Steering, search
from rr_indexer.queries import listings, terms
from rr_indexer.writing.writer import Writer
from rr_mappings.associations import Associate, Entry, Term
from rr_mappings.documents import Annotated, Document, Mention
from rr_plugins.cli.app import app
from tests.server.explorer.conftest import Explorer

LAW = "Harbour Safety Act"
NAMES = {
    LAW: ("MISC", "elaw"),
    "HSA": ("MISC", "elaw"),
    "Tarrow Cup": ("MISC", "ecup"),
    "Helen Tarrow": ("PERSON", "ehelen"),
    "Kenya": ("LOCATION", "ekenya"),
}
TEXTS = [
    f"Helen Tarrow wrote the {LAW} (HSA) before the Tarrow Cup.",
    f"Helen Tarrow read the {LAW} at the Tarrow Cup.",
    "Helen Tarrow said that the HSA suits Kenya.",
]


def fill(store):
    stories = []
    for n, text in enumerate(TEXTS):
        found = sorted((text.index(name), name) for name in NAMES if name in text)
        mentions = tuple(Mention(at, at + len(name), *NAMES[name]) for at, name in found)
        stories.append(Annotated(Document(str(n), text), mentions))
    Writer(store).commit(stories)


@pytest.fixture(scope="module")
def made(new_settings):
    with new_settings("embedded") as settings, rr.open_store(settings, create=True) as store:
        fill(store)
        yield settings, store


def output(made, *arguments):
    done = CliRunner().invoke(app, [*arguments, "--store", made[0].store, "--name", made[0].name])
    assert done.exit_code == 0, done.exception
    return done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "export documents",
        "export entities",
        "who Tarrow --json",
        "search HSA --facets 5 --json",
        "expand HSA --json",
    ],
)
def test_a_command_lists_it_only_when_asked(made, command):
    plain, asked = output(made, *command.split()), output(made, *command.split(), "--misc")
    assert "MISC" not in plain and '"id": "elaw"' not in plain
    assert '"MISC"' in asked or '"id": "elaw"' in asked


def test_to_name_one_is_to_ask(made):
    for arguments in (["hsa"], ["elaw"], [LAW, "--type", "misc"]):
        [found] = json.loads(output(made, "who", *arguments, "--json"))
        assert (found["name"], found["type"]) == (LAW, "MISC")
    assert f"HSA is {LAW}" in output(made, "search", "HSA")


def test_it_is_expanded_whether_or_not_it_is_listed(made):
    results = search(made[1], Search("HSA"))
    [concept] = results.expansion.concepts
    assert (results.total, concept.candidates, concept.kind) == (3, (), "word")
    [pinned] = search(made[1], Search("HSA", steering=Steering(pins=["elaw"]))).expansion.concepts
    assert [one.type for one in pinned.candidates] == ["MISC"]
    assert LAW in output(made, "export", "synonyms")
    assert LAW not in output(made, "export", "synonyms", "--no-misc")


def test_lists_are_as_long_as_asked_without_it(store, monkeypatch):
    monkeypatch.setattr(listings, "_SPARE_FACETS", 0)
    fill(store)
    assert [one.name for one, _ in rr.seen_with(store, "ehelen", 1)] == ["Kenya"]
    assert [one.name for one, _ in rr.seen_with(store, "ehelen", 1, misc=True)] == [LAW]
    assert [one.id for one in search(store, Search("Tarrow", facets=2)).facets] == ["ehelen", "ekenya"]
    assert {one.type for one in rr.all_entities(store)} == {"PERSON", "LOCATION"}
    assert next(rr.all_documents(store)).entities == ["ehelen"]


def test_related_terms_list_it_when_asked_or_pinned(made, monkeypatch):
    law, cup = (Term(name, "entity", NAMES[name][1]) for name in (LAW, "Tarrow Cup"))
    harbour = Entry(Term("harbour"), 3, (), (Associate(law, 0.5, 2), Associate(cup, 0.5, 2, pinned=True)))
    monkeypatch.setattr(terms, "readings", lambda *_: [harbour])
    without = replace(harbour, associates=harbour.associates[1:])
    assert (rr.related(made[1], "harbour"), rr.related(made[1], "harbour", misc=True)) == (
        [without],
        [harbour],
    )
    assert terms.listed_entries(made[1], [harbour, Entry(law, 2, (), ())], misc=False) == [without]


@pytest.mark.parametrize("path", ["", "names", "?q=Helen", "entity/ehelen", "document?id=0"])
def test_a_page_lists_it_after_one_click(made, path):
    explorer = Explorer(*made)
    lists = "//*[contains(@class, 'ranked') or @class='connections']//a"
    page = explorer.get(path)
    assert LAW not in page.texts(lists)
    page = explorer.get(page.href("Also list laws"))
    assert LAW in page.texts(lists)
    assert "misc=1" in page.href("Names", "//nav") and page.tree.xpath("//form//input[@name='misc']")
    assert LAW not in explorer.get(page.href("Leave out laws")).texts(lists)


def test_annotate_marks_things_and_nationalities_but_no_stop_name(tmp_path):
    (tmp_path / "own.yaml").write_text("stop-names: [Reuters]")
    finder = rr.NameFinder(rr.Settings(names={"files": [tmp_path / "own.yaml"]}).names)
    story = Document("1", "French senators praised the Affordable Care Act, Reuters said.")
    [plain], [asked] = finder.analyse([story]), finder.analyse([story], misc=True)
    assert plain.mentions == ()
    assert [(story.text[m.start : m.end], m.type) for m in asked.mentions] == [
        ("French", "MISC"),
        ("Affordable Care Act", "MISC"),
    ]
