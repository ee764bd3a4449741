"""A program written against the released commit keeps working."""

import json
import re
from functools import reduce

import pytest
from typer.testing import CliRunner

from rr_mappings.errors import UsageError
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_plugins.cli.app import app
from tests.released import commit
from tests.released.surface import REQUIRED, surface
from tests.server.proxy.serving import serving
from tests.support.small_archive import Archive

RELEASED = json.loads((commit.MADE / "surface.json").read_text())
FEED_FORMATS = [name for name in RELEASED if re.search(r"((ingest|rejects) --|--input-)format [a-z]", name)]
"""These choices are checked when the command runs, and not by its parser."""


def faults(old, new):
    """Why a call that suited the old parameters may not suit the new."""
    defaults = {name: default for name, _, default in new}
    old_places, new_places = ([name for name, by_place, _ in each if by_place] for each in (old, new))
    if new_places[: len(old_places)] != old_places:
        yield f"the order was {old_places}"
    for name, _, default in old:
        if name not in defaults or default not in (REQUIRED, defaults[name]):
            yield f"{name} is gone, or its default is no longer {default}"
    required = {name for name, _, default in old if default == REQUIRED}
    yield from (
        f"{name} is now required" for name in defaults.keys() - required if defaults[name] == REQUIRED
    )


def test_every_export_setting_command_and_flag_is_still_there():
    today = surface()
    assert sorted(RELEASED.keys() - today.keys() - set(FEED_FORMATS)) == []
    calls = {name: old for name, old in RELEASED.items() if isinstance(old, list)}
    assert [(name, fault) for name, old in calls.items() for fault in faults(old, today[name])] == []


def test_every_format_of_a_feed_can_still_be_named(tmp_path):
    def is_refused(name):
        call = ["ingest", str(tmp_path), "--dry-run", "--format", name]
        return isinstance(CliRunner().invoke(app, call).exception, UsageError)

    names = {name.split()[-1] for name in FEED_FORMATS}
    assert len(names) == 10 and list(filter(is_refused, [*names, "unheard-of"])) == ["unheard-of"]


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        ([["a", True, REQUIRED], ["b", True, "1"], ["c", True, "None"]], False),
        ([["a", True, REQUIRED], ["c", True, "None"], ["b", True, "1"]], True),
        ([["a", True, REQUIRED], ["b", True, "2"]], True),
        ([["a", True, REQUIRED], ["b", True, "1"], ["c", False, REQUIRED]], True),
    ],
)
def test_a_breaking_change_is_noticed(new, breaks):
    assert any(faults([["a", True, REQUIRED], ["b", True, "1"]], new)) == breaks


def test_a_file_that_spells_out_the_released_defaults_is_read_as_written():
    values = {}
    for name, setting in RELEASED.items():
        if name.startswith("setting "):
            *sections, key = name.removeprefix("setting ").split(".")
            reduce(lambda outer, inner: outer.setdefault(inner, {}), sections, values)[key] = setting[
                "default"
            ]
    assert Settings(**values).model_dump(mode="json", exclude_unset=True) == values


def test_the_list_is_the_released_commits(installed):
    if installed is None:
        pytest.skip("there is no history to compare the list with")
    assert commit.run_script(installed, "surface.py") == RELEASED


def test_every_route_still_answers(engine_settings):
    with open_store(engine_settings, create=True) as store:
        twain = Archive(store).id("Mark Twain")
    pages = ["", "?q=Twain", "names", "review", "document?id=a", "term", "health", "metrics"]
    pages += [f"entity/{twain}", f"entity/{twain}/correct"]
    index, query = f"{engine_settings.name}-documents", {"query": {"match": {"text": "Mark Twain"}}}
    with serving(engine_settings) as server:
        assert {page: server("GET", f"/_rr/{page}").status for page in pages} == dict.fromkeys(pages, 200)
        for endpoint, body in {"_search": query, "_count": query, "_msearch": [{}, query]}.items():
            reply = server("POST", f"/{index}/{endpoint}", body)
            assert (reply.status, reply.headers["x-rr-expansion"]) == (200, "rewritten")
        form = {"content_type": "application/x-www-form-urlencoded", "origin": server.url}
        for action in ("merge", "split", "rename", "suppress", "undo"):
            # The form is read, and found wanting: an unknown action would be 404.
            assert server("POST", f"/_rr/corrections/{action}", "entity=none&number=9", **form).status in (
                400,
                409,
            )
