"""One worker against two, on the embedded store. Run it on an idle machine.

python -m benchmarks.ingest_workers PATH...
"""

import json
import subprocess
import sys
import tempfile
import time


def seconds_with(workers: int, paths: list[str]) -> float:
    with tempfile.TemporaryDirectory() as store:
        command = [sys.executable, "-m", "rr_plugins", "ingest", *paths, "--store", store]
        began = time.monotonic()
        subprocess.run([*command, "--workers", str(workers)], check=True, capture_output=True)
        return time.monotonic() - began


if __name__ == "__main__":
    one, two = (seconds_with(workers, sys.argv[1:]) for workers in (1, 2))
    print(
        json.dumps({"one worker": round(one, 1), "two workers": round(two, 1), "ratio": round(one / two, 2)})
    )
