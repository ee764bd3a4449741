"""Finds the files to read."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rr_indexer.feeds.decoding import without_surrogates
from rr_indexer.feeds.items import Rejection
from rr_mappings.errors import UsageError

STANDARD_INPUT = Path("-")

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One file or folder, or several."""

_PASSED_OVER = re.compile(
    r"""\..* | ~\$.* | .*~ | \#.*\# | __MACOSX | Thumbs\.db | desktop\.ini
    | .*\.(tmp|temp|swp|swo|bak|part|partial|filepart|crdownload|download|opdownload|aria2|lock)
    | (README|LICEN[CS]E|COPYING|NOTICE)(\.(txt|md|markdown|rst|html?))?""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    """As the user wrote it."""
    name: str
    """What ids are made from: the real, absolute path. Empty for standard input."""

    @property
    def label(self) -> str:
        """How messages name the file."""
        return "standard input" if self.path == STANDARD_INPUT else _shown(self.path)


def is_passed_over(name: str) -> bool:
    """Whether an entry of a folder or an archive is hidden, temporary, or about the folder itself."""
    return _PASSED_OVER.fullmatch(name) is not None


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def list_files(paths: Sequence[Path]) -> Iterator[InputFile | Rejection]:
    """The files named, and those in the folders named, in a stable order.

    A path that does not exist raises UsageError at the call, before anything is listed.
    """
    for path in paths:
        try:
            if path != STANDARD_INPUT:
                path.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"There is no file or folder called {path}.") from None
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    return _list(paths)


def _shown(path: Path) -> str:
    return without_surrogates(str(path))


def _list(paths: Sequence[Path]) -> Iterator[InputFile | Rejection]:
    folders: set[Path] = set()
    for path in dict.fromkeys(paths):
        if path == STANDARD_INPUT:
            yield InputFile(path, "")
        elif path.is_dir():
            yield from _walk(path, folders)
        else:
            # The name of a pipe, such as /dev/fd/63, says nothing about what comes through it.
            yield InputFile(path, path.resolve().as_posix() if path.is_file() else "")


def _walk(folder: Path, seen: set[Path]) -> Iterator[InputFile | Rejection]:
    real = folder.resolve()
    if real in seen:
        return
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Rejection(_shown(folder), "", f"the folder cannot be read: {error.strerror}")
        return
    for entry in entries:
        if is_passed_over(entry.name):
            continue
        path = folder / entry.name
        try:
            if entry.is_dir():
                yield from _walk(path, seen)
            elif entry.is_file():
                yield InputFile(
                    path, (path.resolve() if entry.is_symlink() else real / entry.name).as_posix()
                )
            elif entry.is_symlink():
                entry.stat()
        except OSError as error:
            yield Rejection(_shown(path), "", f"the link cannot be followed: {error.strerror}")
