"""Runs the command line as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

COMMAND = [sys.executable, "-m", "rr_plugins"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def environment(settings=None, **variables):
    store = {"RR_STORE": settings.store, "RR_NAME": settings.name} if settings else {}
    return {**os.environ, "COLUMNS": "120", **store, **variables}


def run(*arguments, settings=None, status=0, cwd=None, stdin=None, **variables):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(settings, **variables),
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        input=stdin or "",
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)
