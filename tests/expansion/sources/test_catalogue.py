"""A new kind of addition is one module and one line."""

import os
import shutil
from pathlib import Path

import httpx
import pytest
from lxml import html

import rr_expansion
from tests.expansion.archive import fill
from tests.server.proxy.serving import serving
from tests.support.cli import run

LINE = '    "spellings",\n'
MODULE = """
from rr_expansion.records import Addition
from rr_expansion.sources.kind import AdditionKind

AMERICAN = {"harbour": "harbor", "labour": "labor"}

def american(reading, span):
    if text := AMERICAN.get(span.key):
        yield Addition(f"spelling:{text}", "spelling", text, 0.9, "the American spelling", ((text, 0.9),))

def setting(reading):
    yield Addition("setting:ships", "setting", "ships", 0.2, "the usual setting", (("ships", 0.2),))

KIND = AdditionKind(for_concept=american, for_query=setting)
"""
STORIES = {
    "quiet": ("", "The harbor was quiet."),
    "busy": ("", "The harbor had ships."),
    "sea": ("", "Ships."),
}


@pytest.fixture(scope="module")
def extended(new_settings, tmp_path_factory):
    """A store's settings, and the environment of a program that has the new kind."""
    package = tmp_path_factory.mktemp("source") / "rr_expansion"
    shutil.copytree(Path(rr_expansion.__file__).parent, package)
    (package / "sources" / "spellings.py").write_text(MODULE)
    catalogue = package / "sources" / "catalogue.py"
    catalogue.write_text(catalogue.read_text().replace("\n_MODULES = (\n", "\n_MODULES = (\n" + LINE))
    with new_settings("embedded") as settings:
        with rr_expansion.open_store(settings, create=True) as store:
            fill(store, STORIES)
        yield (
            settings,
            {"PYTHONPATH": os.pathsep.join([str(package.parent), os.environ.get("PYTHONPATH", "")])},
        )


@pytest.fixture
def command(extended):
    settings, variables = extended
    return lambda *arguments: run(*arguments, settings=settings, **variables)


def test_it_finds_and_ranks_and_is_in_the_json(command):
    found = command("search", "harbour", "--json").json()
    assert [(hit["id"], sorted(hit["matched"])) for hit in found["hits"]] == [
        ("busy", ["setting:ships", "spelling:harbor"]),
        ("quiet", ["spelling:harbor"]),
    ]
    assert [mark["kind"] for mark in found["hits"][0]["snippet"]["marks"]] == ["name", "associate"]
    [concept], [associated] = found["expansion"]["concepts"], found["expansion"]["associated"]
    assert [each["kind"] for each in (*concept["additions"], associated)] == ["spelling", "setting"]
    assert command("search", "harbour", "--json", "--without", "spelling:harbor").json()["total"] == 0


def test_it_is_explained(command):
    explained = " ".join(command("expand", "harbour").out.split())
    assert "harbor 0.90 the American spelling spelling:harbor" in explained
    assert "ships 0.20 the usual setting setting:ships" in explained
    assert 'harbour is also searched as "harbor"\nRanked also by ships' in command("search", "harbour").out


def test_it_has_a_switch_in_the_explorer(extended):
    settings, variables = extended
    with serving(settings, **variables) as server:
        page = html.fromstring(httpx.get(f"{server.url}/_rr/?q=harbour", trust_env=False).text)
    switches = [" ".join(each.text_content().split()) for each in page.find_class("switch")]
    assert switches == ["Switch off: spelling harbor", "Switch off: setting ships"]
    assert "Found through “harbor”" in page.text_content()
