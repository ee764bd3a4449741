"""In a sports report, a town's name is mostly its club's."""

import re
from collections.abc import Mapping

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Setting, Spot, certain
from rr_mappings.documents import Document

_SPORT = frozenset(word.encode() for word in word_lists.SPORT)
_OPENING = 80
_DENSITY = 0.015
_WHERE = re.compile(r"\b(?:in|at|near|from|outside|across)\s(?:the\s)?$|\($", re.IGNORECASE)
_SCORE = re.compile(r"[^\S\n]+\d{1,3}\b(?![-/:.,]\d)")
_LIKELY = 3
"""Tenths of the tagger's belief in an organisation."""
_WHOSE = re.compile(r"\bof\s$")
_DATELINE = re.compile(r"(?:,[^\S\n][^\n,]{2,20}?)?[^\S\n]*(?:[(:—–]|\d{4}|\w+\.? \d{1,2} [(-]|,)")


def is_about_sport(document: Document, counts: Mapping[bytes, int]) -> bool:
    """`counts` are those of its telling words."""
    found = _SPORT.intersection(counts)
    if not found:
        return False
    opening = fold(f"{document.title} {document.text[:_OPENING]}"[:_OPENING])
    is_dense = len(found) > 1 and sum(counts[word] for word in found) >= _DENSITY * sum(counts.values())
    return is_dense or not word_lists.SPORT.isdisjoint(opening)


def _is_team(spot: Spot, text: str) -> bool:
    start, key = spot.start, "".join(fold(text[spot.start : spot.end]))
    places = word_lists.known_places().get(key)
    if spot.kind == "PERSON" or (places and places[0].kind == "country"):
        return False
    if spot.kind in ("", "MISC"):
        return bool(_SCORE.match(text, spot.end)) and spot.before in ("", "CD", ")")
    is_town = spot.kind == "LOCATION" or word_lists.is_place(text[start : spot.end])
    if not is_town:
        return True
    if _WHERE.search(text, max(0, start - 12), start) or key.endswith(word_lists.CONTINENTS):
        return False
    if spot.kind == "ORGANIZATION":
        return True
    is_dateline = text[start - 1 : start] in "\n" and _DATELINE.match(text, spot.end)
    is_feature = fold(text[start : spot.end])[-1] in word_lists.FEATURES - {"city", "town", "county"}
    is_attribute = spot.after in ("NN", "NNS", "NNP", "JJ", "-") and spot.shares[1] < _LIKELY
    return not (is_dateline or is_feature or is_attribute or _WHOSE.search(text, max(0, start - 4), start))


def as_team(document: Document, spot: Spot) -> Spot:
    """The spot, marked if it stands for a club. What a user has marked stays as it is."""
    if spot.firmness > 1 or not _is_team(spot, document.title if spot.in_title else document.text):
        return spot
    setting = spot.setting | Setting.TEAM.value
    return spot._replace(kind="ORGANIZATION", shares=certain("ORGANIZATION"), setting=setting)
