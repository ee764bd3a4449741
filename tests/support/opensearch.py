"""Installs OpenSearch from conda-forge, once, and runs it on loopback.

`python -m tests.support.opensearch` keeps one running, to point RR_TEST_URL at.
"""

import asyncio
import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from filelock import FileLock

VERSION = os.environ.get("RR_TEST_OPENSEARCH", "3.5.0")
_START_SECONDS = 240


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def install():
    # Not under the home folder: root's is closed to the user that the server runs as.
    home = Path(tempfile.gettempdir()) / f"rr-index-tests-{getpass.getuser()}"
    home.mkdir(mode=0o755, exist_ok=True)
    if home.stat().st_uid != os.getuid():
        raise RuntimeError(f"{home} belongs to another user; set TMPDIR to a folder of your own")
    prefix = home / f"opensearch-{VERSION}"
    with FileLock(home / "install.lock"):
        if not (prefix / "installed").exists():
            # In a process of its own, because rattler's threads can crash an interpreter as it exits.
            subprocess.run([sys.executable, __file__, "install", prefix], check=True)
    return prefix


async def _download(prefix):
    import rattler

    java = ["openjdk=21"] if VERSION.startswith("2.") else []  # 2.19 does not start on Java 25
    packages = await rattler.solve(
        ["conda-forge"], [f"opensearch=={VERSION}", *java], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, prefix, show_progress=False)
    for folder in ("plugins", "extensions"):  # the server expects them, and may not be allowed to make them
        (prefix / "libexec" / "opensearch" / folder).mkdir(exist_ok=True)
    (prefix / "installed").touch()


class OpenSearch:
    def __init__(self, heap="512m", quick_start=True):
        self._prefix = install()
        self._home = self._prefix / "libexec" / "opensearch"
        self._folder = Path(tempfile.mkdtemp(prefix="rr-opensearch-"))
        self._port = free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._java = f"-Xms{heap} -Xmx{heap}" + " -XX:TieredStopAtLevel=1" * quick_start
        self.url = f"http://127.0.0.1:{self._port}"
        self.process = None
        self._configure()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(self._prefix / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(self._folder / "config"),
            "OPENSEARCH_TMPDIR": str(self._folder / "tmp"),
            "OPENSEARCH_JAVA_OPTS": self._java,
        }
        log = self._folder / "output.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                [self._home / "bin" / "opensearch"],
                env=environment,
                user=self._user,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"OpenSearch did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.3)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _ready(self):
        try:
            with urllib.request.urlopen(f"{self.url}/_cluster/health?wait_for_status=yellow", timeout=40):
                return True
        except OSError:
            return False

    def _configure(self):
        config = self._folder / "config"
        shutil.copytree(self._home / "config", config)
        (self._folder / "tmp").mkdir()
        (config / "opensearch.yml").write_text(
            "discovery.type: single-node\n"
            "network.host: 127.0.0.1\n"
            f"http.port: {self._port}\n"
            f"transport.port: {free_port()}\n"
            f"path.data: {self._folder / 'data'}\n"
            f"path.logs: {self._folder / 'logs'}\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        # These options write inside the installation, which the server's user may not.
        options = (config / "jvm.options").read_text().splitlines()
        kept = [
            line for line in options if not any(sign in line for sign in ("logs/", "HeapDump", "PreTouch"))
        ]
        (config / "jvm.options").write_text("\n".join(kept) + "\n")
        if self._user:
            for path in (self._folder, *self._folder.rglob("*")):
                shutil.chown(path, self._user)


if __name__ == "__main__":
    if sys.argv[1:2] == ["install"]:
        asyncio.run(_download(Path(sys.argv[2])))
        os._exit(0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with OpenSearch(heap="1g", quick_start=False) as server:
        print(server.url, flush=True)
        server.process.wait()
