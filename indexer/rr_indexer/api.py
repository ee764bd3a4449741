"""The public API, which `rr_indexer` exports."""

from rr_indexer.feeds.items import Rejection, Withdrawal
from rr_indexer.feeds.reading import read_paths
from rr_indexer.ingestion.ingesting import IngestReport, delete, ingest, ingest_items
from rr_indexer.ingestion.refitting import refit
from rr_indexer.names.analysis import Analysis
from rr_indexer.names.finder import NameFinder
from rr_indexer.observer import Observer
from rr_indexer.queries.listings import all_documents, all_entities, current_entity
from rr_indexer.queries.prominence import Candidate
from rr_indexer.queries.terms import related
from rr_indexer.queries.who import seen_with, who
from rr_indexer.queries.why import Reason, why
from rr_mappings.documents import Annotated, Document, Mention
from rr_mappings.entities import Entity, Variant
from rr_mappings.errors import RrError
from rr_mappings.opening import open_store
from rr_mappings.query import Dated
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import load_settings
from rr_mappings.store import Store

__all__ = [
    "Analysis",
    "Annotated",
    "Candidate",
    "Dated",
    "Document",
    "Entity",
    "IngestReport",
    "Mention",
    "NameFinder",
    "Observer",
    "Reason",
    "Rejection",
    "RrError",
    "Settings",
    "Store",
    "Variant",
    "Withdrawal",
    "all_documents",
    "all_entities",
    "current_entity",
    "delete",
    "ingest",
    "ingest_items",
    "load_settings",
    "open_store",
    "read_paths",
    "refit",
    "related",
    "seen_with",
    "who",
    "why",
]
