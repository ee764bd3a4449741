"""The stores that the search and proxy benchmarks run on, made once and kept."""

import subprocess
import sys
from pathlib import Path

from rr_mappings.errors import MissingStoreError
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings

COMMAND = [sys.executable, "-m", "rr_plugins"]


def prepared(name: str, corpus: Path, stores: Path, engine: str | None) -> Settings:
    folder = Settings(store=str(stores / f"{name}-store"))
    wanted = Settings(store=engine, name=f"bench-{name}") if engine else folder
    if not _exists(wanted):
        if not _exists(folder):
            _run("ingest", str(corpus), "--store", folder.store)
        if engine:
            _run("copy", engine, "--to-name", wanted.name, "--store", folder.store)
    return wanted


def _exists(settings: Settings) -> bool:
    try:
        open_store(settings).close()
    except MissingStoreError:
        return False
    return True


def _run(*arguments: str) -> None:
    subprocess.run([*COMMAND, *arguments], check=True, stdout=sys.stderr)
