"""The manual's examples run, its links lead somewhere, and its reference is current.

`console` and `python` blocks are run over the sample archive. `sh` blocks need something of the reader's,
such as a cluster, so only their commands and flags are checked.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rr_expansion
import rr_indexer
from tests.docs import reference
from tests.support import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    (folder / "feed").symlink_to(ROOT / "feed")
    cli.run("ingest", "feed/", cwd=folder)
    return folder


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console") or blocks(p, "python")], ids=name_of
)
def test_the_examples_run(page, ingested, tmp_path):
    shutil.copytree(ingested, tmp_path, symlinks=True, dirs_exist_ok=True)
    text = page.read_text(encoding="utf-8")
    for content, name in re.findall(r"^```yaml\n(# (\S+\.yaml)\n.*?)^```", text, re.MULTILINE | re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")
    environment = cli.environment()
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    lines = (line for block in blocks(page, "console") for line in block.splitlines())
    runs = [["sh", "-c", line[2:]] for line in lines if line.startswith("$ ")]
    runs += [[sys.executable, "-c", "".join(code)] for code in [blocks(page, "python")] if code]
    for command in runs:
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_commands_and_flags_exist(page):
    known = dict(reference.commands())
    for block in blocks(page, "sh"):
        for line in re.findall(
            r"^(?:\w+=\S+ )*(rr-index [^|>\n]*)", block.replace("\\\n", " "), re.MULTILINE
        ):
            words = shlex.split(line, comments=True)
            command = known.get(" ".join(words[:2])) or known[" ".join(words[:3])]
            flags = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags, line


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }


@pytest.mark.parametrize("file", reference.PAGES)
def test_the_reference_is_current(file):
    written = (reference.FOLDER / file).read_text(encoding="utf-8")
    assert written == reference.PAGES[file](), "run: python -m tests.docs.reference"


def test_the_python_reference_names_every_export():
    page = (reference.FOLDER / "python.md").read_text(encoding="utf-8")
    assert [name for name in (*rr_indexer.__all__, *rr_expansion.__all__) if f"`{name}" not in page] == []
