"""Rewrites searches with the names and associated terms that a store has learned."""

from rr_expansion.dsl.requests import Rewritten
from rr_expansion.records import Addition, Candidate, Concept, Expansion, Steering
from rr_expansion.rewriter import ExpandedQuery, Rewriter
from rr_expansion.searching.results import Facet, Found, Results, Search, search
from rr_expansion.searching.snippets import Mark, Marked
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings

__all__ = [
    "Addition",
    "Candidate",
    "Concept",
    "ExpandedQuery",
    "Expansion",
    "Facet",
    "Found",
    "Mark",
    "Marked",
    "Results",
    "Rewriter",
    "Rewritten",
    "Search",
    "Settings",
    "Steering",
    "open_store",
    "search",
]
