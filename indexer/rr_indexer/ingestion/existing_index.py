"""Ingests the records of an index that a team already has."""

from collections.abc import Iterator
from contextlib import closing

from rr_indexer.feeds.items import Item, Rejection
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.records import document_from_record
from rr_indexer.ingestion.ingesting import IngestReport, ingest_items
from rr_indexer.observer import Observer
from rr_mappings.engine.address import settings_for
from rr_mappings.engine.connection import Connection, connect
from rr_mappings.engine.scrolling import count_records, scroll_records
from rr_mappings.errors import UsageError
from rr_mappings.locations import is_url
from rr_mappings.settings import Settings
from rr_mappings.store import Store


def connect_to_index(where: str, settings: Settings) -> tuple[Connection, str]:
    """`where` is an index on the store's cluster, or a URL that ends in an index's name."""
    url, index = where.rstrip("/").rsplit("/", 1) if is_url(where) else (settings.store, where)
    if not is_url(url) or not index:
        raise UsageError("--from-index must be the URL of an index, such as http://localhost:9200/articles.")
    source = settings_for(url, settings)
    if key := settings.ingest.source_api_key:
        source = source.model_copy(update={"api_key": key})
    return connect(source), index


def index_items(connection: Connection, index: str, settings: Settings) -> Iterator[Item]:
    for hit in scroll_records(connection, index):
        try:
            yield document_from_record(hit.get("_source", {}), settings.feeds, hit["_id"])
        except BadInputError as error:
            yield Rejection(f"{connection.address.url}/{hit['_index']}", f"record {hit['_id']}", str(error))


def ingest_index(
    store: Store, where: str, settings: Settings, observer: Observer, force: bool
) -> IngestReport:
    connection, index = connect_to_index(where, settings)
    with closing(connection.client):
        total = count_records(connection, index)
        items = index_items(connection, index, settings)
        origin = f"{connection.address.url}/{index}"
        return ingest_items(store, items, settings, observer, force, origin=origin, total=total)
