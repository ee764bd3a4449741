"""What `search` and `expand` share: the flags that steer an expansion, and how one is shown."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from rr_plugins.cli.output import printable

if TYPE_CHECKING:
    from rr_expansion import Candidate, Expansion

_PANEL = "Expansion"

Pins = Annotated[
    list[str] | None,
    typer.Option(
        "--pin", metavar="ID", help="Read an ambiguous name as this entity.", rich_help_panel=_PANEL
    ),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Leave out an addition, such as variant:imf.", rich_help_panel=_PANEL),
]
Wide = Annotated[
    bool, typer.Option("--wide", help="Also find what has only associated terms.", rich_help_panel=_PANEL)
]
NoExpand = Annotated[
    bool, typer.Option("--no-expand", help="Search for the typed words only.", rich_help_panel=_PANEL)
]


def described(candidate: "Candidate") -> Text:
    plural = "" if candidate.documents == 1 else "s"
    about = [candidate.description or candidate.type.lower(), f"{candidate.documents:,} document{plural}"]
    return Text.assemble((printable(candidate.name), "bold"), f" ({printable(', '.join(about))})")


def unused_pins(expansion: "Expansion", pins: list[str] | None) -> list[str]:
    """A warning for each pin that had no effect."""
    used = {candidate.id for concept in expansion.concepts for candidate in concept.candidates}
    return [
        f"No name in the query can mean {pin}, so that pin does nothing."
        for pin in pins or ()
        if pin not in used
    ]
