"""`rr-index delete`."""

from typing import Annotated

import typer

from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import SOME_REJECTED, out, warn, write_json
from rr_plugins.views.reports import deletion_json


@with_settings
def delete(
    settings: Settings,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The documents' ids.")],
    as_json: AsJson = False,
) -> None:
    """Remove documents, and correct every count."""
    from rr_indexer.ingestion import ingesting
    from rr_plugins.cli.progress import display

    with open_store(settings) as store, display("Deleting") as observer:
        deleted = set(ingesting.delete(store, ids, settings, observer))
    missing = [id for id in dict.fromkeys(ids) if id not in deleted]
    for id in missing:
        warn(f"There is no document with the id {id}.")
    if as_json:
        write_json(deletion_json(len(deleted), missing))
    else:
        out.print(f"{len(deleted):,} deleted")
    raise typer.Exit(SOME_REJECTED if missing else 0)
