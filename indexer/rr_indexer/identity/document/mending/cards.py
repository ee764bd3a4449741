"""Scraped pages run a pop-up into a name: "Bob Lee Robert (Bob) Ward LeeSenate votes on"."""

import re
from collections.abc import Iterable, Iterator

from rr_indexer.names.spots import Firmness, Spot

_CARD = re.compile(
    r"""[A-Z][\w.]+\ (?:[A-Z][\w.]*\ )??(?P<surname>[A-Z][\w'’-]+)
    (?P<card>\ ?(?:\(?[A-Z][\w.]*\)?\ ){1,4}(?P=surname))(?=[A-Z0-9'‘])""",
    re.VERBOSE,
)
_GLUED = re.compile(r"[a-z]{2}[A-Z]")
_LONGEST = 70
_GIVEN = Firmness.GIVEN.value


def without_cards(text: str, spots: Iterable[Spot]) -> Iterator[Spot]:
    """The name ends where its second, formal writing begins, and nothing in that is a name of its own."""
    end = 0
    for spot in spots:
        if spot.in_title or spot.firmness == _GIVEN:
            yield spot
        elif spot.start >= end:
            is_possible = (
                spot.end - spot.start > 6
                and spot.kind == "PERSON"
                and _GLUED.search(text, spot.start, spot.start + _LONGEST)
            )
            if card := is_possible and _CARD.match(text, spot.start):
                end = card.end() + 1
                yield spot._replace(end=card.end("surname"), kind="PERSON", after="")
            else:
                yield spot
