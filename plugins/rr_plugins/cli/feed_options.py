"""The flags that say how files are read."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from rr_indexer.feeds.catalogue import TEXT_FORMATS, check_named_format
from rr_mappings.settings import Settings
from rr_mappings.settings.feeds import FeedSettings
from rr_mappings.settings.loading import override

FORMAT_HELP = f"Read every text file as one of: {', '.join(TEXT_FORMATS)}."
_METAVARS = {
    "format": "NAME",
    "encoding": "NAME",
    "date_order": None,
    "id_field": "FIELD",
    "title_field": "FIELD",
    "text_field": "FIELD",
    "date_field": "FIELD",
    "url_field": "FIELD",
    "source_field": "FIELD",
    "revision_field": "FIELD",
    "columns": "A,B,C",
    "delimiter": "CHAR",
    "id_prefix": "TEXT",
    "id_root": "FOLDER",
}


def with_feed_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags to a command, and fold them into its `settings.feeds`. It goes under `@with_settings`."""

    @functools.wraps(command)
    def run(settings: Settings, **arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _METAVARS}
        settings = override(settings, feeds=flags)
        check_named_format(settings.feeds)
        command(settings, **arguments)

    own = inspect.signature(command).parameters.values()
    run.__signature__ = inspect.Signature([*own, *map(_flag, _METAVARS)])  # type: ignore[attr-defined]
    return run


def _flag(name: str) -> inspect.Parameter:
    field = FeedSettings.model_fields[name]
    option = typer.Option(
        "--" + name.replace("_", "-"),
        metavar=_METAVARS[name],
        help=FORMAT_HELP if name == "format" else field.description,
        show_default=False,
        rich_help_panel="Reading files",
    )
    kind = Annotated[field.annotation, option]  # type: ignore[name-defined]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
