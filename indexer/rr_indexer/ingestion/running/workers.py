"""Where reading, tagging and counting run: in this process, in local ones, or on a Dask cluster."""

import gc
import logging
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from rr_indexer.ingestion.running.gc_thresholds import SELDOM, collecting_seldom
from rr_mappings.errors import RrError, UsageError
from rr_mappings.settings.ingest import IngestSettings

T = TypeVar("T")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CONNECT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Workers:
    executor: Executor
    count: int
    """How many tasks run beside this process; 0 if they run in it."""

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """In order, with a bounded queue."""
        tasks = (self.executor.submit(function, item) for item in items)
        return (task.result() for task in ahead(tasks, 2 * self.count))


class _Inline(Executor):
    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*arguments, **keywords))
        return future


IN_PROCESS = Workers(_Inline(), 0)


def ahead(items: Iterable[T], lead: int) -> Iterator[T]:
    """The items in order, drawn `lead` early. If drawing one starts a task, this is a bounded queue."""
    drawn: deque[T] = deque()
    for item in items:
        drawn.append(item)
        if len(drawn) > lead:
            yield drawn.popleft()
    while drawn:
        yield drawn.popleft()


@contextmanager
def start_workers(settings: IngestSettings, small_job: bool = False) -> Iterator[Workers]:
    """A small job is done sooner than local processes would start."""
    with collecting_seldom(), ExitStack() as stack:
        if settings.scheduler:
            yield stack.enter_context(dask_workers(settings.scheduler))
        elif small_job or settings.workers == 1:
            yield IN_PROCESS
        else:
            yield stack.enter_context(_local_workers(settings.workers))


@contextmanager
def _local_workers(wanted: int | None) -> Iterator[Workers]:
    # loky counts a container's cores, and needs no `if __name__ == "__main__"` in the caller's script.
    import loky

    count = wanted or loky.cpu_count()
    if count == 1:
        yield IN_PROCESS
        return
    # loky replaces a worker whose caches have filled. No work is lost, so users need no warning of a leak.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
    executor = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=[os.getpid()], env=_ONE_THREAD)
    try:
        yield Workers(executor, count)
    except BrokenExecutor:
        raise RrError(
            "A worker process died, perhaps for lack of memory: run the command again with fewer --workers."
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave signals to the parent, which stops at the end of a batch, and never outlive it."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    gc.set_threshold(*SELDOM)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask: install rr-index with its extra, as '.[dask]'.") from None

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise RrError(f"Cannot reach the Dask scheduler at {address}.") from None
    with client:
        try:
            yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))
        except KilledWorker:
            raise RrError("The same task killed several Dask workers, perhaps for lack of memory.") from None
