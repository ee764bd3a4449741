"""Opens the store that the settings name, and checks its format."""

from rr_mappings.errors import MissingStoreError, StoreError
from rr_mappings.locations import is_url
from rr_mappings.schema import FORMAT_VERSION
from rr_mappings.settings import Settings
from rr_mappings.store import Store

FORMAT_RECORD = "format"


def open_store(settings: Settings, create: bool = False) -> Store:
    """Raises MissingStoreError if there is no store there yet, unless `create` is set."""
    store = open_unchecked(settings)
    try:
        if create and not store.state(FORMAT_RECORD):
            store.create()
            store.swap_state(FORMAT_RECORD, {"version": FORMAT_VERSION}, None)  # last: it marks a whole store
        _check_format(store, settings.name)
    except BaseException:
        store.close()
        raise
    return store


def _check_format(store: Store, name: str) -> None:
    record = store.state(FORMAT_RECORD)
    if not record:
        raise MissingStoreError(
            f"There is no store named {name} at {store.location}: "
            "run 'rr-index ingest' first, or check --store and --name."
        )
    if record["version"] > FORMAT_VERSION:
        raise StoreError(
            f"The store at {store.location} has format version {record['version']}, and this rr-index reads "
            f"up to version {FORMAT_VERSION}: upgrade rr-index."
        )
    if record.get("copying"):
        raise StoreError(f"The store at {store.location} is an unfinished copy: run 'rr-index copy' again.")


def open_unchecked(settings: Settings) -> Store:
    """The adapter alone, whatever is or is not stored there."""
    # Each adapter's libraries are slow to import, and a run needs only one.
    if is_url(settings.store):
        from rr_mappings.engine.connection import connect
        from rr_mappings.engine.store import EngineStore

        return EngineStore(connect(settings), settings.name)
    from rr_mappings.embedded.store import EmbeddedStore

    return EmbeddedStore(settings)
