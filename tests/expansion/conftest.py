import pytest

from rr_expansion import Rewriter, open_store
from tests.expansion.archive import fill


def _filled(new_settings, kind):
    with new_settings(kind) as settings, open_store(settings, create=True) as store:
        yield fill(store)


@pytest.fixture(scope="package")
def folder_archive(new_settings):
    yield from _filled(new_settings, "embedded")


@pytest.fixture(scope="package")
def engine_archive(new_settings):
    yield from _filled(new_settings, "opensearch")


@pytest.fixture(scope="package", params=["folder_archive", "engine_archive"])
def archive(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def rewriter(folder_archive):
    return Rewriter.in_memory(folder_archive)
