"""`rr-index migrate`."""

from rr_mappings.migrations import FORMAT_VERSION
from rr_mappings.migrations.upgrading import upgrade
from rr_mappings.opening import open_unchecked
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, write_json


@with_settings
def migrate(settings: Settings, as_json: AsJson = False) -> None:
    """Upgrade the store to this release's format now, and not when a command first needs it."""
    with open_unchecked(settings) as store:
        found = upgrade(store, settings)
    if as_json:
        write_json({"from": found, "to": FORMAT_VERSION})
    elif found == FORMAT_VERSION:
        out.print(f"The store is up to date, at format {FORMAT_VERSION}.")
    else:
        out.print(f"Upgraded the store from format {found} to {FORMAT_VERSION}.")
