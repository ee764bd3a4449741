"""What can be checked of the Docker files without an engine."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
COMPOSE = ROOT / "docker" / "compose.yaml"
SERVICES = yaml.safe_load(COMPOSE.read_text())["services"]


def test_the_compose_file_meets_its_schema():
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert len(ports) == 3
    assert all(port.startswith("127.0.0.1:") for port in ports)


def test_no_secret_has_a_default():
    variables = [pair for service in SERVICES.values() for pair in service["environment"].items()]
    secrets = [value for name, value in variables if name.endswith(("PASSWORD", "KEY"))]
    assert secrets
    assert all(re.fullmatch(r"\$\{\w+:\?[^}]+}", value) for value in secrets)


def test_what_keeps_running_has_a_health_check_and_what_is_waited_for_ends():
    for service in SERVICES.values():
        assert ("restart" in service) == ("healthcheck" in service)
        for name, wait in service.get("depends_on", {}).items():
            assert (wait["condition"] == "service_healthy") == ("healthcheck" in SERVICES[name])


def test_the_image_is_built_from_all_that_the_package_needs_and_runs_as_a_user():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {
        *project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"],
        project["project"]["readme"],
    }
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    sent = {rule[1:] for rule in rules if rule.startswith("!")}
    assert rules[0] == "*"
    assert sent >= needed | {"pyproject.toml", "constraints.txt", "docker/create_users.py"}
    assert all((ROOT / path).exists() for path in sent)
    assert re.findall(r"^USER (.*)", (ROOT / "docker" / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]


@pytest.fixture
def start(tmp_path):
    """Runs a copy of the script, with a `docker` that only notes what it was asked."""
    shutil.copytree(ROOT / "docker", tmp_path / "docker", ignore=shutil.ignore_patterns(".env"))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "docker").write_text('#!/bin/sh\necho "$*" >>calls\necho 127.0.0.1:1234\n')
    (tmp_path / "bin" / "docker").chmod(0o755)
    path = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return lambda *arguments: subprocess.run(
        ["docker/start", *arguments], cwd=tmp_path, env=path, capture_output=True, text=True
    )


def variables(folder):
    return dict(line.split("=", 1) for line in (folder / "docker" / ".env").read_text().splitlines())


def test_start_makes_each_secret_once_and_keeps_it_private(start, tmp_path):
    (tmp_path / "docker" / ".env").write_text("ELASTIC_HEAP=4g")
    done = start()
    made = variables(tmp_path)
    assert done.returncode == 0, done.stderr
    assert made.pop("ELASTIC_HEAP") == "4g"
    assert set(made) == set(re.findall(r"\$\{(\w+):\?", COMPOSE.read_text()))
    assert len({secret for secret in made.values() if len(secret) >= 32}) == len(made)
    assert not any(secret in done.stdout for secret in made.values())
    assert (tmp_path / "docker" / ".env").stat().st_mode & 0o777 == 0o600
    calls = (tmp_path / "docker" / "calls").read_text().splitlines()
    assert calls[1:3] == ["compose up --wait kibana indexer proxy", "compose run --rm --no-deps dashboards"]
    start()
    assert variables(tmp_path) == {"ELASTIC_HEAP": "4g", **made}


def test_start_remembers_the_folder(start, tmp_path):
    for name in ("old", "our $news"):
        (tmp_path / name).mkdir()
        start(name)
    start()
    assert (tmp_path / "docker" / ".env").read_text().count("FEED=") == 1
    assert variables(tmp_path)["FEED"] == f"'{tmp_path.resolve() / 'our $news'}'"


def test_start_refuses_a_folder_that_is_not_there(start, tmp_path):
    done = start("missing")
    assert (done.returncode, done.stderr[:6]) == (2, "Usage:")
    assert not (tmp_path / "docker" / "calls").exists()
