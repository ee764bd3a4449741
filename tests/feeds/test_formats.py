"""The same story, in every format and however it is saved, gives the same document."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys

import pytest

from rr_indexer.feeds.reading import STANDARD_INPUT, read_paths
from rr_mappings.documents import Document
from rr_mappings.settings.feeds import FeedSettings
from tests.feeds.builders import SAMPLES, TEXT, TITLE, sample, sample_files, tarred, zipped

FILES = sample_files()
TEXT_FILES = [name for name in FILES if not name.endswith((".pdf", ".docx"))]
MORNING = "2021-03-04T09:30:00+01:00"


def contents(items):
    assert items
    return [(i.title, i.text, i.date, i.revision, i.extra) if isinstance(i, Document) else i for i in items]


@pytest.mark.parametrize(
    ("name", "count", "given_id", "date"),
    [
        ("story.txt", 1, None, None),
        ("story.md", 1, None, "2021-03-04"),
        ("story.html", 1, None, MORNING),
        ("story.pdf", 1, None, None),
        ("story.docx", 1, None, "2021-03-04T09:30:00Z"),
        ("feed.rss", 2, "example.org:17", MORNING),
        ("feed.atom", 2, "tag:example.org,2021:17", MORNING),
        ("nitf.xml", 1, "EXW:17", MORNING),
        ("newsml-1.xml", 1, "urn:newsml:example.org:20210304:17", MORNING),
        ("newsml-g2.xml", 1, "urn:newsml:example.org:20210304:17", MORNING),
        ("ninjs.json", 1, "urn:example.org:17", MORNING),
        ("trec.sgml", 2, "AP210304-0017", "2021-03-04"),
        ("reuters.sgm", 2, "reuters-17", "2021-03-04T09:30:00"),
        ("message.eml", 1, "17@example.org", MORNING),
        ("export.xml", 2, "17", "2021-03-04"),
    ],
)
def test_the_story_is_read(read, tmp_path, name, count, given_id, date):
    items = read(name, FILES[name])
    first = items[0]
    assert (first.title, first.text, first.date) == (TITLE, TEXT, date)
    assert first.id == (given_id or (tmp_path / name).resolve().as_posix())
    assert len(items) == count


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing-spaces": lambda text: (
        text.replace("printable\n", "printable  \n").replace(">\n", "> \n").encode()
    ),
    "padded": lambda text: text.encode() + b"\x1a",
    "no-last-newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", TEXT_FILES)
def test_how_a_file_was_saved_does_not_matter(read, name, way):
    assert contents(read(name, SAVED[way](sample(name)))) == contents(read(name, FILES[name]))


PACKED = {
    "x.gz": lambda name, data: gzip.compress(data),
    "x.bz2": lambda name, data: bz2.compress(data),
    "x.xz": lambda name, data: lzma.compress(data),
    "x.zip": lambda name, data: zipped({f"a/{name}": data, "__MACOSX/a/._x": "\0", "README.md": "About"}),
    "x.tgz": lambda name, data: gzip.compress(tarred({f"./{name}": data})),
    "x.tar": lambda name, data: tarred({"in.zip": zipped({name + ".gz": gzip.compress(data)})}),
}


@pytest.mark.parametrize("packed", PACKED)
@pytest.mark.parametrize("name", FILES)
def test_packing_does_not_matter(read, name, packed):
    assert contents(read(packed, PACKED[packed](name, FILES[name]))) == contents(read(name, FILES[name]))


@pytest.mark.parametrize("name", FILES)
def test_standard_input_is_read_as_the_file_is(read, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name])))
    assert contents(list(read_paths([STANDARD_INPUT], FeedSettings()))) == contents(read(name, FILES[name]))


def test_a_format_can_be_forced(read):
    (document,) = read("a.json", '{"title": "Braces"}', format="text")
    assert document.text == '{"title": "Braces"}'


@pytest.mark.parametrize("word", ["脆泪雷苟", "Порт", "Łódź", "😀"])
def test_valid_utf_8_is_never_taken_for_anything_else(read, word):
    text = f"THE HARBOUR REOPENED ON {word} MONDAY."
    assert read("a.txt", text)[0].text == text


def test_a_lone_windows_accent_is_read(read):
    assert read("a.txt", "Zoë left.".encode("cp1252"))[0].text == "Zoë left."


def test_other_encodings_are_read_when_declared_or_named(read):
    feed = '<?xml version="1.0" encoding="koi8-r"?><nitf><head><title>Порт открыт</title></head></nitf>'
    assert read("a.xml", feed.encode("koi8-r"))[0].title == "Порт открыт"
    assert read("a.txt", "Порт открыт.".encode("cp1251"), encoding="cp1251")[0].text == "Порт открыт."


def test_json_lines_load_no_other_formats_library():
    program = f"""
import sys, pathlib
from rr_indexer.feeds.reading import read_paths
from rr_mappings.settings.feeds import FeedSettings
assert len(list(read_paths([pathlib.Path({str(SAMPLES / "articles.jsonl")!r})], FeedSettings()))) == 3
heavy = {{"lxml", "feedparser", "trafilatura", "dateparser", "pypdf", "charset_normalizer"}}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
