"""`rr-index copy`."""

from typing import Annotated

import typer

from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, write_json


@with_settings
def copy(
    settings: Settings,
    destination: Annotated[str, typer.Argument(metavar="FOLDER|URL", help="Where the copy goes.")],
    to_name: Annotated[str | None, typer.Option(help="The copy's name.", show_default="the same")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a store that is there.")] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the store, with its ids and corrections, to a cluster or a folder. This is also the backup."""
    from rr_indexer.writing.copying import copy_store
    from rr_mappings.engine.address import settings_for
    from rr_plugins.cli.progress import display

    target = override(settings_for(destination, settings), name=to_name)
    with open_store(settings) as store, display("Copying") as observer:
        counts = copy_store(store, settings, target, replace, observer)
    if as_json:
        write_json(counts)
    else:
        out.print(f"Copied {counts['documents']:,} documents, with their entities, lexicon and corrections.")
