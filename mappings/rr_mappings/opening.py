"""Opens the store that the settings name, and checks its format."""

from rr_mappings.errors import MissingStoreError, StoreError
from rr_mappings.schema import FORMAT_VERSION
from rr_mappings.settings import Settings
from rr_mappings.store import Store


def is_url(location: str) -> bool:
    return "://" in location


def open_store(settings: Settings, create: bool = False) -> Store:
    """Raises MissingStoreError if there is no store there yet, unless `create` is set."""
    store = _adapter(settings)
    try:
        version = store.state("format").get("version")
        if version is None and create:
            store.create()
            store.swap_state("format", {"version": FORMAT_VERSION}, None)  # last, so it marks a whole store
        elif version is None:
            raise MissingStoreError(
                f"There is no store named {settings.name} at {store.location}: "
                "run 'rr-index ingest' first, or check --store and --name."
            )
        elif version > FORMAT_VERSION:
            raise StoreError(
                f"The store at {store.location} has format version {version}, and this rr-index reads "
                f"up to version {FORMAT_VERSION}: upgrade rr-index."
            )
    except BaseException:
        store.close()
        raise
    return store


def _adapter(settings: Settings) -> Store:
    # Each adapter's libraries are slow to import, and a run needs only one.
    if is_url(settings.store):
        from rr_mappings.engine.connection import connect
        from rr_mappings.engine.store import EngineStore

        return EngineStore(connect(settings), settings.name)
    from rr_mappings.embedded.store import EmbeddedStore

    return EmbeddedStore(settings)
