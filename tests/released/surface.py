"""All that a user's program can name, in either release. As a script, it prints that as JSON."""

import dataclasses
import inspect
import json
from enum import EnumType
from typing import Literal, get_args, get_origin

import typer.main
from pydantic import BaseModel

import rr_expansion
import rr_indexer
from rr_mappings.settings import Settings
from rr_plugins.cli.app import app

REQUIRED = "required"


def surface():
    """By name: the parameters of what can be called, the default of a setting, and None for the rest."""
    exports = (
        entry
        for package in (rr_indexer, rr_expansion)
        for name in sorted(package.__all__)
        for entry in _export(f"{package.__name__}.{name}", getattr(package, name))
    )
    defaults = Settings.model_construct()
    return dict(
        [*exports, *_settings("setting ", defaults), *_command("rr-index", typer.main.get_command(app))]
    )


def _export(name, thing):
    if not inspect.isclass(thing):
        yield name, _parameters(thing)
    elif issubclass(thing, BaseModel | Exception):
        yield name, None
    else:
        yield name, _parameters(thing)
        fields = (
            [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        )
        for member in sorted({*fields, *dir(thing)}):
            if not member.startswith("_"):
                value = getattr(thing, member, None)
                yield f"{name}.{member}", _parameters(value) if inspect.isfunction(value) else None


def _parameters(function):
    def default(parameter):
        if parameter.default is parameter.empty:
            return "optional" if parameter.kind.name.startswith("VAR_") else REQUIRED
        return repr(parameter.default) if isinstance(parameter.default, int | str | None) else "optional"

    parameters = inspect.signature(function).parameters.values()
    return [[each.name, each.kind is each.POSITIONAL_OR_KEYWORD, default(each)] for each in parameters]


def _settings(prefix, section):
    values = section.model_dump(mode="json")
    for name, value in section:
        if isinstance(value, BaseModel):
            yield from _settings(f"{prefix}{name}.", value)
        else:
            yield prefix + name, {"default": values[name]}


def _command(path, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    # An argument's name is not the caller's concern. A flag that must be given is a parameter too.
    yield (
        path,
        [
            *(
                [f"argument {n}", True, REQUIRED if each.required else "optional"]
                for n, each in enumerate(arguments)
            ),
            *([each.opts[0], False, REQUIRED if each.required else "optional"] for each in options),
        ],
    )
    for option in options:
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{path} {flag}{'' if option.is_flag else ' VALUE'}", None
            yield from ((f"{path} {flag} {choice}", None) for choice in _choices(option))
    for name, below in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", below)


def _choices(option):
    kind = option.type_descriptor.annotation
    if get_origin(kind) is list:
        [kind] = get_args(kind)
    if get_origin(kind) is Literal:
        return get_args(kind)
    return [member.value for member in kind] if isinstance(kind, EnumType) else []


if __name__ == "__main__":
    print(json.dumps(surface()))
