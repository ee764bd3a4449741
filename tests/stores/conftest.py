import pytest


@pytest.fixture(params=["embedded", "opensearch", "elasticsearch"])
def settings(request, new_settings):
    with new_settings(request.param) as made:
        yield made
