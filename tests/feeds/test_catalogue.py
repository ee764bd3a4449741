"""A new format is one module and one line."""

import os
import shutil
from pathlib import Path

import pytest

import rr_indexer
from rr_indexer.feeds.reading import read_paths
from rr_mappings.errors import UsageError
from rr_mappings.settings.feeds import FeedSettings
from tests.support.cli import run

LINE = '    "telex": FeedFormat("telex.read_telex", ".tlx", opening="ZCZC "),\n'
MODULE = """
from rr_indexer.feeds.stories import Story

def read_telex(feed_input):
    for message in feed_input.read_text().split("NNNN")[:-1]:
        number, title, text = message.strip().removeprefix("ZCZC ").split("/")
        yield Story(number, title, text)
"""


def test_a_new_format_is_known_by_its_suffix_its_opening_and_its_name(tmp_path):
    package = shutil.copytree(Path(rr_indexer.__file__).parent, tmp_path / "source" / "rr_indexer")
    (package / "feeds" / "formats" / "telex.py").write_text(MODULE)
    catalogue = package / "feeds" / "catalogue.py"
    catalogue.write_text(catalogue.read_text().replace("\nFORMATS = {\n", "\nFORMATS = {\n" + LINE))
    search_path = os.pathsep.join([str(package.parent), os.environ.get("PYTHONPATH", "")])
    (tmp_path / "suffix.tlx").write_text("1/Grain/Wheat rose.NNNN")
    (tmp_path / "opening.txt").write_text("ZCZC 2/Oil/Crude fell.NNNN")
    (tmp_path / "named.txt").write_text("3/Tin/Talks failed.NNNN")

    def ids(*arguments):
        return [
            each["id"] for each in run("annotate", *arguments, cwd=tmp_path, PYTHONPATH=search_path).lines()
        ]

    assert ids("suffix.tlx", "opening.txt") == ["1", "2"]
    assert ids("named.txt", "--input-format", "telex") == ["3"]


@pytest.mark.parametrize("name", ["telex", "pdf", ""])
def test_only_a_format_of_text_can_be_named(name, tmp_path):
    with pytest.raises(UsageError, match="choose from json, csv, tsv"):
        read_paths([tmp_path], FeedSettings(format=name))


def test_an_unknown_format_leaves_no_store_behind(tmp_path):
    assert "'telex'" in run("ingest", ".", cwd=tmp_path, status=2, RR_FEEDS__FORMAT="telex").err
    assert list(tmp_path.iterdir()) == []
