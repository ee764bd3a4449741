"""Writes the command and settings reference from the code: `python -m tests.docs.reference`."""

import json
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer.main
from pydantic import BaseModel

from rr_mappings.settings import Settings
from rr_plugins.cli.app import app

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
_NOTE = "<!-- Written by `python -m tests.docs.reference`. Edit the code, not this page. -->\n"
_SHARED = {"Store": "Options of every command", "Reading files": "Options for reading files"}


def commands(command=None, path="rr-index"):
    command = command or typer.main.get_command(app)
    if not hasattr(command, "commands"):
        yield path, command
        return
    for name, below in command.commands.items():
        yield from commands(below, f"{path} {name}")


def _cell(text):
    return " ".join((text or "").split()).replace("|", "\\|")


def _kind(option):
    annotation = option.type_descriptor.annotation
    if get_origin(annotation) is list:
        [annotation] = get_args(annotation)
    if get_origin(annotation) is Literal:
        return "|".join(map(str, get_args(annotation)))
    if issubclass(annotation, Enum):
        return "|".join(member.value for member in annotation)
    return {int: "N", float: "NUMBER", Path: "PATH", datetime: "DAY"}.get(annotation, "TEXT")


def _table(parameters):
    rows = []
    for parameter in parameters:
        if parameter.param_type_name == "argument":
            name = parameter.metavar or parameter.name.upper()
        else:
            value = "" if parameter.is_flag else parameter.metavar or _kind(parameter)
            name = f"{', '.join(parameter.opts + parameter.secondary_opts)} {value}".strip()
        default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
        shown = (
            f" Default: {default}." if default not in (None, False, "", ()) and default is not True else ""
        )
        rows.append(f"| `{_cell(name)}` | {_cell((parameter.help or '') + shown)} |")
    return "\n| | |\n|---|---|\n" + "\n".join(rows) + "\n" if rows else ""


def commands_page():
    sections, shared, without_json = [], {}, []
    for path, command in commands():
        panels = {}
        for parameter in command.params:
            panels.setdefault(
                parameter.rich_help_panel if parameter.rich_help_panel in _SHARED else None, []
            ).append(parameter)
        reads = " It takes the [options for reading files](#options-for-reading-files)." * (
            "Reading files" in panels
        )
        own = [each for each in panels.pop(None, []) if "--json" not in each.opts]
        if not any("--json" in each.opts for each in command.params):
            without_json.append(f"`{path.removeprefix('rr-index ')}`")
        for panel, parameters in panels.items():
            common = [each.opts for each in shared.setdefault(panel, parameters)]
            own += [each for each in parameters if each.opts not in common]
        sections.append(f"## {path}\n\n{_cell(command.help)}{reads}\n{_table(own)}")
    sections += [f"## {title}\n{_table(shared[panel])}" for panel, title in _SHARED.items()]
    introduction = (
        "Results go to standard output, and progress and warnings to standard error. "
        "[Operating](../operating.md#read-the-exit-status) lists the exit statuses. "
        "`rr-index --version` shows the version.\n\n"
        f"`--json` writes JSON instead of text. Every command takes it but {', '.join(without_json)}.\n"
    )
    return "\n".join(["# Commands\n", _NOTE, introduction, *sections])


def _settings_table(model, prefix):
    rows = []
    for name, field in model.model_fields.items():
        if not isinstance(field.default, BaseModel):
            default = field.get_default(call_default_factory=True)
            shown = (
                "" if default in (None, "", ()) else f"`{json.dumps(default, default=str).strip(chr(34))}`"
            )
            literals = [
                kind
                for kind in (field.annotation, *get_args(field.annotation))
                if get_origin(kind) is Literal
            ]
            choices = f" One of: {', '.join(map(str, get_args(literals[0])))}." if literals else ""
            rows.append(f"| `{prefix}{name}` | {shown} | {_cell(field.description + choices)} |")
    return "| Setting | Default | |\n|---|---|---|\n" + "\n".join(rows) + "\n"


def settings_page():
    introduction = (
        "A flag wins over the environment, which wins over `./rr-index.yaml` (or `--config FILE`).\n"
        "In the environment, `store` is `RR_STORE` and `ingest.workers` is `RR_INGEST__WORKERS`.\n"
        "In the file, a misspelt name is an error, and a path is relative to the file.\n"
        "What exists only in the working folder is still found there. "
        "The default store is in the working folder.\n\n"
        "```yaml\nstore: http://localhost:9200\ningest:\n  workers: 4\n```\n"
    )
    sections = [
        f"## {name}\n\n{_settings_table(type(field.default), f'{name}.')}"
        for name, field in Settings.model_fields.items()
        if isinstance(field.default, BaseModel)
    ]
    return "\n".join(
        ["# Settings\n", _NOTE, introduction, f"## The store\n\n{_settings_table(Settings, '')}", *sections]
    )


PAGES = {"commands.md": commands_page, "settings.md": settings_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (FOLDER / file).write_text(page(), encoding="utf-8")
