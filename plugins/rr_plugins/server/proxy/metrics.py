"""What /_rr/metrics reports. No label holds anything that a caller wrote."""

from typing import Literal, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

Outcome = Literal["rewritten", "unchanged", "off", "not_allowed", "failed", "upgrading"]

_SECONDS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        searches = Counter(
            "rr_searches", "Search requests, by what was done.", ["outcome"], registry=registry
        )
        self.searches = {outcome: searches.labels(outcome) for outcome in get_args(Outcome)}
        self.passed = Counter("rr_passed_requests", "Other requests, passed on.", registry=registry)
        self.refused = Counter("rr_refused_requests", "Requests refused by rr-index.", registry=registry)
        self.unreachable = Counter("rr_engine_errors", "Requests that got no answer.", registry=registry)
        self.dropped = Counter("rr_dropped_additions", "Additions over the clause budget.", registry=registry)
        self.rewriting = Histogram(
            "rr_rewrite_seconds", "Time to rewrite.", buckets=_SECONDS, registry=registry
        )
        self.searching = Histogram(
            "rr_search_seconds", "Time to answer.", buckets=_SECONDS, registry=registry
        )
        self.generation = Gauge("rr_snapshot_generation", "The lexicon's generation.", registry=registry)
        self.entities = Gauge("rr_snapshot_entities", "Entities in memory.", registry=registry)
        self.loaded = Gauge("rr_snapshot_timestamp_seconds", "When it was read.", registry=registry)
        self.load_failures = Counter("rr_snapshot_failures", "Failures to read the store.", registry=registry)
