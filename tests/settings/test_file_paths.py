from pathlib import Path

import pytest

from rr_mappings.errors import UsageError
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import load_settings

PATHS = "store: data\nca_file: ca.pem\nnames: {files: [own.yaml]}\nfeeds: {id_root: feed}\n"


@pytest.fixture
def file(tmp_path, monkeypatch):
    """A settings file that is not in the working folder."""
    for folder in ("conf", "work"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    (file := tmp_path / "conf" / "rr.yaml").write_text(PATHS)
    return file


def fill(folder):
    (folder / "ca.pem").touch()
    (folder / "own.yaml").touch()
    (folder / "feed").mkdir()
    with open_store(Settings(store=str(folder / "data")), create=True):
        pass


def folders_of(settings):
    paths = settings.store, settings.ca_file, *settings.names.files, settings.feeds.id_root
    return {Path(path).resolve().parent for path in paths}


def test_paths_are_beside_the_file(file):
    fill(file.parent)
    assert folders_of(load_settings(file)) == {file.parent}


def test_what_is_only_in_the_working_folder_is_still_found(file):
    fill(Path.cwd())
    assert folders_of(load_settings(file)) == {Path.cwd()}


def test_of_two_the_one_beside_the_file_is_taken_with_a_warning(file, caplog):
    fill(Path.cwd())
    fill(file.parent)
    assert folders_of(load_settings(file)) == {file.parent}
    assert caplog.text.count("not the one in the working folder") == 4


def test_a_new_store_goes_beside_the_file_though_a_folder_has_its_name(file):
    file.write_text("store: data\n")
    Path("data").mkdir()
    assert load_settings(file).store == str(file.parent / "data")


def test_urls_flags_and_variables_are_left_as_they_are(file, monkeypatch):
    file.write_text("store: http://localhost:9200\n")
    assert load_settings(file).store == "http://localhost:9200"
    assert load_settings(file, store="flag").store == "flag"
    monkeypatch.setenv("RR_STORE", "variable")
    assert load_settings(file).store == "variable"


def test_a_missing_file_is_named_where_it_belongs(file):
    file.write_text("ca_file: ca.pem\n")
    with pytest.raises(UsageError, match=r"conf/ca\.pem, which is not a file"):
        load_settings(file)
