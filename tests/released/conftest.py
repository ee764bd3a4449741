import warnings

import pytest

from tests.released import commit


@pytest.fixture(scope="package")
def installed(tmp_path_factory):
    """The released commit's folder, or None."""
    folder = commit.install(tmp_path_factory.mktemp("released"))
    if folder is None:
        warnings.warn(f"This checkout lacks {commit.COMMIT}: using the stores that it made.", stacklevel=1)
    return folder
