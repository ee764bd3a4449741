"""Documents written with their names marked, as in "[P Jane Doe] of [O Acme] in [L Paris]"."""

import re
from collections import defaultdict

from rr_indexer.identity.models import resolve
from rr_indexer.ingestion.marked import store_marked as store_with
from rr_mappings.documents import Annotated, Document, Mention
from rr_mappings.settings import Settings

TYPES = {"P": "PERSON", "O": "ORGANIZATION", "L": "LOCATION", "M": "MISC"}

CARS = (
    "The automaker will close two assembly plants and cut truck production, as dealers report weak sales of "
    "sedans and pickups. Union negotiators want pensions protected, and shareholders want the dividend "
    "restored before engines and transmissions are outsourced to suppliers."
)
CHOIR = (
    "The cathedral choir sang a requiem and two anthems, with organ and trumpet, before the congregation. "
    "The composer rehearsed the sopranos and tenors for weeks, and the hymns, psalms and carols will be "
    "recorded for an album of sacred music at the abbey."
)
FISHING = (
    "Trawlers stayed in harbour as quotas for herring, mackerel and haddock were halved. Skippers say that "
    "nets, diesel and licences cost more than the catch brings at auction, while marine biologists warn of "
    "collapsing stocks along the coast and in the estuary."
)


def _unmarked(marked):
    text, mentions = "", []
    for plain, kind, name in re.findall(r"([^\[]*)(?:\[([POLM]) ([^\]]+)\])?", marked):
        text += plain
        if kind:
            mentions.append(Mention(len(text), len(text) + len(name), TYPES[kind]))
            text += name
    return text, tuple(mentions)


def document(marked, id="d", title="", date=None):
    (text, mentions), (title, title_mentions) = _unmarked(marked), _unmarked(title)
    return Annotated(Document(id, text, title, date), mentions, title_mentions)


def documents(*marked):
    return [document(text, f"d{n}") for n, text in enumerate(marked)]


def pattern(resolved):
    """A letter for each entity, and a word for each document: "ab a"."""
    letters = defaultdict(lambda: chr(ord("a") + len(letters)))
    return " ".join(
        "".join(letters[m.entity] if m.entity else "-" for m in one.title_mentions + one.mentions)
        for one in resolved
    )


def resolved(*marked, model="context"):
    return pattern(resolve(documents(*marked), model))


def store_marked(writer, marked):
    store_with(writer, marked, Settings())
