"""Reads articles, finds and resolves their names, and learns which words go together.

What this module exports is the public API. It is imported on first use, so that the command line, which
imports parts of this package, does not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rr_indexer.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    return getattr(import_module("rr_indexer.api"), name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
