"""Finds the places in a spot that the tagger has run together with something else."""

import re

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Spot, certain

_TWO_PLACES = re.compile(r"(.+?)(\s+and\s+|[-/–]|,?\s+)(\S+(?: \S+)?)")
_ABBREVIATED_COUNTRY = re.compile(r"((?:[A-Z]\.){2})\s([A-Z][a-z]+)")
_PARTY_LABEL = re.compile(r"[DRI][-–]")
_CAPITAL = re.compile(r" [A-Z]")
_EVERYDAY = 3.3
"""The inverse document frequency below which a word is too common to be a firm's name."""
_PLACED_MEMBER = re.compile(r"(?:The )?(.+?)(?:['’]s)? (?:Republican|Democrat(?:ic)?|Conservative|Liberal)")


def _as_two_places(spot: Spot, writing: str) -> list[Spot]:
    """ "Paris and Berlin" and "Oslo Norway" are two names each; "Trinidad and Tobago" is listed as one."""
    parts = None if spot.firmness or spot.kind == "MISC" else _TWO_PLACES.fullmatch(writing)
    if not parts or not word_lists.is_place(parts[1]) or word_lists.is_place(writing):
        return []
    regions = word_lists.known_places().get("".join(fold(parts[3])), ())
    if "and" in parts[2]:
        are_two = word_lists.is_place(parts[3]) and spot.kind != "PERSON"
    elif parts[2].isspace():
        are_two = spot.kind == "LOCATION" and any(place.kind != "city" for place in regions)
        are_two = are_two and not word_lists.is_word(fold(parts[1])[0])
    elif "," in parts[2]:
        are_two = spot.kind != "LOCATION" and bool(regions)
    else:
        are_two = word_lists.is_famous_place(parts[1]) and word_lists.is_famous_place(parts[3])
    place = spot._replace(kind="LOCATION", shares=certain("LOCATION"))
    first = place._replace(end=spot.start + parts.end(1), after="")
    return [first, place._replace(start=spot.start + parts.start(3), before="")] if are_two else []


def _place_before_word(writing: str) -> int:
    """Where the place ends in "Ohio Republican", or in the "U.S. Farmers" of a wire that capitalises so."""
    if found := _ABBREVIATED_COUNTRY.fullmatch(writing):
        word, listed = found[2].lower(), word_lists.frequencies()
        is_everyday = word.endswith("s") or listed.words.get(word, _EVERYDAY) < _EVERYDAY
        if (
            is_everyday
            and word in listed.ordinary
            and word not in word_lists.STATE_BODIES | word_lists.THINGS
        ):
            return found.end(1) * word_lists.is_famous_place(found[1])
    found = _PLACED_MEMBER.fullmatch(writing)
    return found.end(1) if found and word_lists.is_famous_place(found[1]) else 0


def is_state_college(spot: Spot, text: str) -> bool:
    """Nobody needs to call Ohio "Ohio State", as they do New York and Washington, so it is the college."""
    state, _, last = text[spot.start : spot.end].rpartition(" ")
    senses = word_lists.known_places().get("".join(fold(state)), ()) if last == "State" and state else ()
    if not senses or any(place.kind == "city" for place in senses) or _CAPITAL.match(text, spot.end):
        return False
    return senses[-1].kind == "state" and senses[-1].country == "united states"


def places_in(spot: Spot, writing: str) -> list[Spot]:
    """Empty if the spot is one name."""
    if _PARTY_LABEL.match(writing) and word_lists.is_famous_place(writing[2:]):
        return [spot._replace(start=spot.start + 2, kind="LOCATION", shares=certain("LOCATION"), firmness=0)]
    if end := _place_before_word(writing):
        return [spot._replace(end=spot.start + end, kind="LOCATION", shares=certain("LOCATION"), firmness=0)]
    return _as_two_places(spot, writing)
