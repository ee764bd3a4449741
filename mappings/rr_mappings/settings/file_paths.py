"""A path in a settings file is relative to that file."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

_PATH_SETTINGS = ("ca_file", "names.files", "feeds.id_root")


def anchor_paths(written: dict[str, Any], folder: Path) -> None:
    """Values of the wrong type are left for validation to report."""
    if folder.resolve() == Path.cwd():
        return
    store = written.get("store")
    if isinstance(store, str) and "://" not in store and not store.startswith("~"):
        written["store"] = _anchored(store, folder, _holds_a_store)
    names = written.get("names")
    model = names.get("model") if isinstance(names, dict) else None
    if names and isinstance(model, str) and model and (folder / model).is_dir():  # or it is a model's name
        names["model"] = str(folder / model)
    for setting in _PATH_SETTINGS:
        group, _, key = setting.rpartition(".")
        section = written.get(group) if group else written
        if isinstance(section, dict) and key in section:
            section[key] = _anchored(section[key], folder, os.path.exists)


def _anchored(path: object, folder: Path, is_there: Callable[[str], bool]) -> object:
    """Version 0.1.0 looked in the working folder, so what is only there is still found."""
    if isinstance(path, list):
        return [_anchored(each, folder, is_there) for each in path]
    if not isinstance(path, str) or not path:
        return path
    beside = str(folder / path)
    if not is_there(path):
        return beside
    if not is_there(beside):
        return path
    if not Path(path).samefile(beside):
        logging.getLogger(__name__).warning(
            "The settings file's %r is taken to be %r, and not the one in the working folder.", path, beside
        )
    return beside


def _holds_a_store(folder: str) -> bool:
    return any(Path(folder).glob("*.sqlite"))
