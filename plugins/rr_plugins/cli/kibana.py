"""`rr-index kibana`: the dashboards."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from rr_mappings.errors import RrError
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, printable, warn, write_json
from rr_plugins.kibana.records import Product

kibana = typer.Typer(no_args_is_help=True, help="Dashboards for Kibana or OpenSearch Dashboards.")


@kibana.command()
@with_settings
def export(
    settings: Settings,
    product: Annotated[Product, typer.Option("--for", help="Where they will be imported.")] = Product.KIBANA,
) -> None:
    """Write the dashboards as saved objects, in NDJSON."""
    from rr_plugins.kibana.saved_objects import saved_objects, to_ndjson

    sys.stdout.write(to_ndjson(saved_objects(settings.name, product)))


@kibana.command()
@with_settings
def install(
    settings: Settings,
    url: Annotated[str, typer.Argument(metavar="URL", help="Such as http://localhost:5601.")],
    product: Annotated[
        Product | None, typer.Option("--for", help="What runs there.", show_default="what it says")
    ] = None,
    space: Annotated[str | None, typer.Option(metavar="ID", help="A space in Kibana.")] = None,
    tenant: Annotated[str | None, typer.Option(help="A tenant in OpenSearch Dashboards.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import the dashboards, as RR_USERNAME with RR_PASSWORD, or with RR_API_KEY."""
    from rr_plugins.kibana import installing

    done = installing.install(url, settings, product, space, tenant)
    if as_json:
        write_json(asdict(done))
    elif not done.failed:
        out.print(f"Imported {done.imported} objects.")
        for title, link in done.dashboards.items():
            out.print(printable(f"{title}: {link}"), soft_wrap=True)
    for failure in done.failed:
        warn(f"Failed: {failure.type} {failure.id} ({failure.title}): {failure.cause}")
    if done.failed:
        raise RrError(f"The import is incomplete: {len(done.failed)} of its objects failed.")
