import pytest

from rr_indexer.feeds.reading import read_paths
from rr_mappings.settings.feeds import FeedSettings


@pytest.fixture
def read(tmp_path):
    """Save a file, and return all that is read from it."""

    def read(name, content, **settings):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_paths([path], FeedSettings(**settings)))

    return read
