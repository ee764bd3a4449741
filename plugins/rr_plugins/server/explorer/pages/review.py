"""The queue of doubts, and the log of corrections."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rr_indexer.curation.correction_log import read_log
from rr_indexer.curation.doubts import Doubt
from rr_indexer.curation.review import review
from rr_mappings.lease import LeaseName
from rr_mappings.lookup import entities_by_id
from rr_mappings.query import OneOf
from rr_mappings.store import Row, SearchRequest, Store
from rr_plugins.server.explorer.pages.entity import just_made
from rr_plugins.server.explorer.visit import PAGE_SIZE, Page, Visit, pages_for

_QUEUE = 200
_LOGGED = 50
_QUICK_SECONDS = 0.3
_REST = 100
"""A queue that was slow to draw up is kept this many times as long, and only checked against the store."""


class ReviewPage:
    """Callers share one queue. Each is shown only those entities in it that they can read for themselves."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._doubts: list[Doubt] = []
        self._version: tuple[int, ...] | None = None
        self._rested = 0.0

    def __call__(self, visit: Visit) -> Page:
        doubts = list(_still_open(visit.store, self._queue(visit.store)))
        doubts = [d for d in doubts if all(one.type in visit.types for one in (d.entity, d.other) if one)]
        pages = pages_for(len(doubts))
        page = min(visit.page, max(pages, 1))  # the last doubt of the last page may just have been settled
        log = read_log(visit.store)
        shown = doubts[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        values = {
            "doubts": shown,
            "latest": _latest_stories(visit.store, shown),
            "page": page,
            "pages": pages,
            "log": log[::-1][:_LOGGED],
            "logged": len(log),
            "done": just_made(visit),
        }
        return Page("review", values)

    def _queue(self, store: Store) -> list[Doubt]:
        writes = store.read_state(LeaseName.WRITER)  # every write passes through the lease
        version = writes.version if writes else ()
        with self._guard:
            if version != self._version and (started := time.monotonic()) >= self._rested:
                self._doubts, self._version = review(store, _QUEUE, misc=True), version
                taken = time.monotonic() - started
                self._rested = started + _REST * taken if taken > _QUICK_SECONDS else 0
            return self._doubts


def _latest_stories(store: Store, doubts: Sequence[Doubt]) -> dict[str, Row]:
    """By entity. A headline is often all that tells two namesakes apart."""
    ids = {one.id for doubt in doubts if doubt.other for one in (doubt.entity, doubt.other)}
    requests = {
        id: SearchRequest(OneOf("entities", (id,)), 1, fields=["title"], newest_first=True) for id in ids
    }
    return {id: hit.row for id, request in requests.items() for hit in store.search(request).hits}


def _still_open(store: Store, doubts: Sequence[Doubt]) -> Iterator[Doubt]:
    """With their entities as they are now."""
    ids = {one.id for doubt in doubts for one in (doubt.entity, doubt.other) if one}
    now = {id: one for id, one in entities_by_id(store, ids, profiles=False).items() if not one.redirect}
    for doubt in doubts:
        entity, other = now.get(doubt.entity.id), now.get(doubt.other.id) if doubt.other else None
        if entity and (other or any(variant.text == doubt.variant for variant in entity.variants)):
            yield replace(doubt, entity=entity, other=other)
