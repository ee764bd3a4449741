"""`rr-index annotate`: names and values only, with no store."""

import gc
import inspect
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rr_mappings.documents import Document
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from rr_plugins.cli.feed_options import FORMAT_HELP, with_feed_options
from rr_plugins.cli.options import Tagger, WithMisc, with_settings
from rr_plugins.cli.output import SOME_REJECTED, warn, write_json
from rr_plugins.views.documents import analysis_json


class Use(StrEnum):
    BOTH = "both"
    RULES = "rules"
    TAGGER = "tagger"


class Output(StrEnum):
    JSON = "json"
    MUC = "muc"


UseOption = Annotated[Use | None, typer.Option(help="What finds the names.", show_default="both")]
OwnFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--own", metavar="YAML", help="Your own names and rules, besides names.files; may be repeated."
    ),
]


def with_name_flags(
    settings: Settings, use: Use | None, own: list[Path] | None, model: str | None = None
) -> Settings:
    from rr_indexer.names.outside.loading import check_model

    files = [*settings.names.files, *(own or ())]
    settings = override(settings, names={"use": use and use.value, "files": files, "model": model})
    check_model(settings.names)
    return settings


def _with_input_format(command: Callable[..., None]) -> Callable[..., None]:
    """Here --format says what is written, so the feeds' flag of that name is --input-format."""
    option = typer.Option("--input-format", metavar="NAME", help=FORMAT_HELP, rich_help_panel="Reading files")
    signature = inspect.signature(command)
    renamed = [
        own.replace(annotation=Annotated[str | None, option]) if own.name == "format" else own
        for own in signature.parameters.values()
    ]
    command.__signature__ = signature.replace(parameters=renamed)  # type: ignore[attr-defined]
    return command


@with_settings
@_with_input_format
@with_feed_options
def annotate(
    settings: Settings,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives of articles.")],
    output: Annotated[
        Output, typer.Option("--format", help="JSON Lines, or inline MUC markup.")
    ] = Output.JSON,
    use: UseOption = None,
    own: OwnFiles = None,
    misc: WithMisc = False,
    model: Tagger = None,
) -> None:
    """Find the names, dates, times, sums and percentages in articles, and write them out."""
    from threadpoolctl import threadpool_limits

    from rr_indexer.feeds.items import Rejection
    from rr_indexer.feeds.reading import read_paths
    from rr_indexer.names.finder import DocumentTooLongError, NameFinder
    from rr_indexer.names.language import LanguageWatch
    from rr_indexer.names.muc import muc_markup

    finder = NameFinder(with_name_flags(settings, use, own, model).names)
    gc.freeze()  # the lists and tables last, and need not be searched for garbage again and again
    rejected, languages = False, LanguageWatch()
    with threadpool_limits(1, "blas"):  # our matrices are small, so more threads only spin
        for item in read_paths(paths, settings.feeds):
            if isinstance(item, Rejection):
                warn(str(item))
                rejected = True
            elif isinstance(item, Document):
                try:
                    (analysis,) = finder.analyse([item], misc=misc)
                except DocumentTooLongError as error:
                    warn(str(error))
                    rejected = True
                    continue
                languages.see(item)
                if output is Output.MUC:
                    sys.stdout.write(muc_markup(analysis))
                else:
                    write_json(analysis_json(analysis))
    languages.warn()
    if rejected:
        raise typer.Exit(SOME_REJECTED)
