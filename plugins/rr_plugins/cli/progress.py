"""Shows a long job on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from rr_indexer.feeds.items import Rejection
from rr_indexer.observer import Observer
from rr_plugins.cli.output import err, warn

_REJECTIONS_SHOWN = 100
_LOG_SECONDS = 30


class StoppedError(Exception):
    """The job was asked to stop, and has reached a point where it can."""


class Display(Observer):
    def __init__(self, bar: Progress, verb: str, stop: Event | None) -> None:
        self._bar = bar
        self._verb = verb
        self._stop = stop
        self._task = bar.add_task(verb, total=None, visible=False)
        self._documents = self._rejections = 0
        self._logged = time.monotonic()

    def started(self, total: int | None) -> None:
        self._documents = 0
        self._show(self._verb, total)

    def advanced(self, units: int, documents: int) -> None:
        self._documents += documents
        description = f"{self._verb}: {self._documents:,} documents"
        self._bar.update(self._task, advance=units, description=description)
        self._checkpoint(description)

    def rejected(self, rejection: Rejection) -> None:
        self._rejections += 1
        if self._rejections <= _REJECTIONS_SHOWN:
            warn(f"Rejected {rejection}")
        elif self._rejections == _REJECTIONS_SHOWN + 1:
            warn("More was rejected: 'rr-index rejects' lists it all.")

    def step(self, description: str) -> None:
        self._show(description, None)
        self._checkpoint(description)

    def rest(self) -> None:
        self._rejections = 0
        self._bar.update(self._task, visible=False)

    def _show(self, description: str, total: int | None) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(description, total=total)

    def _checkpoint(self, description: str) -> None:
        if self._stop and self._stop.is_set():
            raise StoppedError
        if not err.is_terminal and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            err.print(description)


@contextmanager
def display(verb: str, stop: Event | None = None) -> Iterator[Display]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(
        *columns,
        TimeRemainingColumn(),
        console=err,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not err.is_terminal,
    )
    with bar:
        yield Display(bar, verb, stop)
