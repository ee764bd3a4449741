"""The wheel holds all that the main job needs."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.support.stories import story, write_lines

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert sum(file.file_size for file in wheel.infolist() if not file.filename.endswith(".py")) < 15e6
    packages = {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"}
    assert packages == {"rr_mappings", "rr_indexer", "rr_expansion", "rr_plugins"}

    def run(*arguments):
        # With -S, the editable install's .pth file is not read, so the checkout is out of sight.
        environment = {"PYTHONPATH": f"{tmp_path / 'site'}:{sysconfig.get_path('purelib')}"}
        command = [sys.executable, "-S", "-m", "rr_plugins", *arguments]
        return subprocess.run(command, env=environment, cwd=tmp_path, check=True, capture_output=True).stdout

    write_lines(tmp_path / "feed" / "a.jsonl", [story("a", title="Grain news")])
    assert run("ingest", "feed").startswith(b"1 added")
    assert b"Grain news" in run("search", "grain")
