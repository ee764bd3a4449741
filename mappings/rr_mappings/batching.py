"""Cuts a stream into lists."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def batched_by_weight(
    items: Iterable[T], size: int, weight: int, weigh: Callable[[T], int]
) -> Iterator[list[T]]:
    """A list ends once it has `size` items, or has reached `weight`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weigh(item)
        if len(batch) >= size or total >= weight:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
