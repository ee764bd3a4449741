"""The released commit, taken from git's history, and Python run with it in place of today's code."""

import json
import os
import subprocess
import sys
from pathlib import Path

COMMIT = "f385927"
HERE = Path(__file__).parent
MADE = HERE / "made"
"""What that commit made, for a checkout without history. `python -m tests.released.stores` writes it."""
_PACKAGES = ("mappings", "indexer", "expansion", "plugins")


def install(folder):
    """The folder, or None if this checkout lacks the commit."""
    try:
        git = ["git", "archive", COMMIT, *_PACKAGES]
        archive = subprocess.run(git, cwd=HERE.parents[1], capture_output=True, check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def variables(installed):
    return {"PYTHONPATH": os.pathsep.join(str(installed / package) for package in _PACKAGES)}


def run_script(installed, script, *arguments, cwd=None):
    """The JSON that one of this folder's scripts prints under the released commit."""
    command = [sys.executable, "-P", HERE / script, *arguments]
    done = subprocess.run(
        command, env=os.environ | variables(installed), cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
