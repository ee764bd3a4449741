import pytest

from rr_mappings.opening import open_store
from tests.identity.archive import Archive


@pytest.fixture
def archive(store):
    """On both kinds of store."""
    return Archive(store)


@pytest.fixture
def embedded(embedded_settings):
    with open_store(embedded_settings, create=True) as store:
        yield Archive(store)
