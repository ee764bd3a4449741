"""`rr-index who`: the entities that a name can mean."""

import calendar
import re
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from rr_mappings.documents import NAME_TYPES, NameType
from rr_mappings.entities import Entity
from rr_mappings.errors import UsageError
from rr_mappings.query import Dated
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, printable, warn, write_json
from rr_plugins.views.entities import candidate_json

if TYPE_CHECKING:
    from rr_indexer.queries.prominence import Candidate

_VARIANTS_SHOWN = 6
_PERIOD = "A year, month or day: 2016, 2016-03 or 2016-03-15."


def _day(text: str | None, last: bool) -> str | None:
    """The first or last day of a year, month or day."""
    if text is None:
        return None
    try:
        if not re.fullmatch(r"\d{4}(-\d\d?){0,2}", text):
            raise ValueError
        year, *rest = map(int, text.split("-"))
        month = rest[0] if rest else 12 if last else 1
        return date(
            year, month, rest[1] if rest[1:] else calendar.monthrange(year, month)[1] if last else 1
        ).isoformat()
    except ValueError:
        raise UsageError(f"'{text}' is not a date. {_PERIOD}") from None


def _period(since: str | None, until: str | None) -> Dated | None:
    first, last = _day(since, last=False), _day(until, last=True)
    if first and last and first > last:
        raise UsageError("--since is later than --until.")
    return Dated(first, last) if first or last else None


def _type(text: str | None) -> NameType | None:
    if text is None:
        return None
    for kind in NAME_TYPES:
        if text and kind.startswith(text.upper().replace("ISATION", "IZATION").replace("PLACE", "LOCATION")):
            return kind
    raise UsageError("--type must be person, organization or location.")


@with_settings
def who(
    settings: Settings,
    words: Annotated[list[str], typer.Argument(metavar="NAME", help="A name in any letter case, or an id.")],
    kind: Annotated[str | None, typer.Option("--type", help="person, organization or location.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help=_PERIOD)] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The same, and included.")] = None,
    size: Annotated[int, typer.Option(min=1, help="The most entities to show.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show who or what a name can mean, most probable first."""
    from rr_indexer.queries import who as asking
    from rr_mappings.opening import open_store

    name, wanted, period = " ".join(words).strip(), _type(kind), _period(since, until)
    if not name:
        raise UsageError("NAME is empty.")
    with open_store(settings) as store:
        ranked = asking.who(store, name, wanted, period)
        shown = [(one, asking.seen_with(store, one.entity.id, period=period)) for one in ranked[:size]]
    if not ranked:
        warn(f"No entity fits '{name}'{' with those limits' if wanted or period else ''}.")
    if as_json:
        write_json([candidate_json(*each) for each in shown])
        return
    for each in shown:
        _print(*each)
    if len(ranked) > size:
        warn(f"{len(ranked) - size:,} more; use --size to see them.")


def _print(candidate: "Candidate", company: list[tuple[Entity, int]]) -> None:
    entity = candidate.entity
    share = f"{candidate.score:.0%}" if candidate.score >= 0.005 else "<1%"
    description = f", {entity.description}" if entity.description else ""
    heading = (f"{share:>4}  ", "cyan"), (printable(entity.name), "bold"), printable(description)
    out.print(Text.assemble(*heading, (f"  {entity.id}", "dim")))
    days = " to ".join(dict.fromkeys(day[:10] for day in (entity.first_seen, entity.last_seen) if day))
    documents = f"{entity.documents:,} document{'s' * (entity.documents != 1)}"
    lines = [
        ", ".join(filter(None, [entity.type.lower(), documents, days])),
        "written " + ", ".join(f"{one.text} ({one.count:,})" for one in entity.variants[:_VARIANTS_SHOWN]),
        *(["seen with " + ", ".join(other.name for other, _ in company)] if company else []),
    ]
    for line in lines:
        out.print(Padding(Text(printable(line)), (0, 0, 0, 6), expand=False))
