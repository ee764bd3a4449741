"""A batch or a refit makes millions of objects and next to no cycles, so looking for those often is waste."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 200_000, 20, 20


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(*SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
