"""Which files are read, and the ids that they give."""

import pickle
from pathlib import Path

import pytest

from rr_indexer.feeds.items import Rejection
from rr_indexer.feeds.reading import list_files, read_file, read_paths
from rr_mappings.errors import UsageError
from rr_mappings.settings.feeds import FeedSettings
from tests.feeds.builders import sample_files, zipped


def save(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"This is {name}.")


def ids(*paths, **settings):
    return [document.id for document in read_paths(list(map(Path, paths)), FeedSettings(**settings))]


def test_folders_are_walked_in_order_without_their_clutter(tmp_path):
    save(tmp_path, "b.txt", "a/2.txt", "a/1.txt", "license-fees.txt")
    save(tmp_path, ".rr-index/x", ".DS_Store", "README.md", "LICENSE", "~$a.docx", "a.txt~", "a.xml.part")
    files = list(list_files([tmp_path]))
    names = [file.path.relative_to(tmp_path).as_posix() for file in files]
    assert names == ["a/1.txt", "a/2.txt", "b.txt", "license-fees.txt"]
    assert pickle.loads(pickle.dumps(files)) == files


def test_a_file_that_is_named_is_always_read(tmp_path):
    save(tmp_path, "README.md")
    assert len(ids(tmp_path / "README.md")) == 1


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        list_files([tmp_path, tmp_path / "nowhere"])


def test_links_that_loop_or_dangle_do_not_stop_the_walk(tmp_path):
    save(tmp_path, "z.txt")
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nothing")
    rejection, file = list_files([tmp_path])
    assert isinstance(rejection, Rejection)
    assert file.path.name == "z.txt"


def test_a_file_that_vanishes_is_rejected(tmp_path):
    save(tmp_path, "a.txt")
    (file,) = list_files([tmp_path])
    file.path.unlink()
    assert "cannot be read" in next(read_file(file, FeedSettings())).cause


def test_a_file_has_one_id_of_its_own_however_it_is_reached(tmp_path, monkeypatch):
    save(tmp_path, "a/1.txt", "b/1.txt")
    monkeypatch.chdir(tmp_path)
    both = ids(".")
    assert len(set(both)) == 2
    assert ids("a", "b") == ids("a/1.txt", "b/1.txt") == ids("a") + ids(tmp_path / "b") == both
    monkeypatch.chdir("a")
    assert ids("1.txt", "../b/1.txt") == both


def test_ids_can_be_made_to_survive_a_move(tmp_path):
    save(tmp_path, "a/1.txt")
    assert ids(tmp_path / "a", id_root=tmp_path, id_prefix="post:") == ["post:a/1.txt"]


def test_members_of_different_archives_have_different_ids(read):
    (first,), (second,) = (read(name, zipped({"1.txt": name + "."})) for name in ("a.zip", "b.zip"))
    assert first.id.endswith("a.zip!/1.txt")
    assert second.id.endswith("b.zip!/1.txt")


def test_records_without_ids_keep_theirs_when_a_line_is_inserted(read):
    lines = '{"text": "One.", "url": "https://example.org"}\n{"text": "Two.", "url": "https://example.org"}\n'
    before = [document.id for document in read("a.jsonl", lines)]
    after = [document.id for document in read("a.jsonl", '{"text": "Zero."}\n' + lines)]
    assert after[1:] == before
    assert len(set(after)) == 3


def test_long_ids_are_shortened_and_stay_distinct(read):
    first, second = read("a.jsonl", "".join(f'{{"id": "{"é" * 600}{n}", "text": "x"}}\n' for n in (1, 2)))
    assert first.id != second.id
    assert len(first.id.encode()) <= 512


@pytest.mark.parametrize("name", ["articles.jsonl", "story.docx", "feed.rss"])
def test_progress_adds_up_to_the_size(tmp_path, name):
    (tmp_path / name).write_bytes(data := sample_files()[name])
    steps = []
    list(read_file(next(list_files([tmp_path])), FeedSettings(), steps.append))
    assert sum(steps) == len(data)
