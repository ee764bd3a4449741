import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.migrations import next_release


@pytest.fixture(scope="package")
def _next_folder(tmp_path_factory):
    return str(next_release.write(tmp_path_factory.mktemp("next")))


@pytest.fixture(scope="package")
def next_variables(_next_folder):
    """With these, the command line is the next release's."""
    return {"PYTHONPATH": os.pathsep.join(filter(None, [_next_folder, os.environ.get("PYTHONPATH")]))}


@pytest.fixture(scope="package")
def in_next_release(_next_folder):
    """`in_next_release(job, *arguments)` returns what that function of `jobs` returns there."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(_next_folder)
            pool.submit(int).result()
        yield lambda job, *arguments: pool.submit(job, *arguments).result()
