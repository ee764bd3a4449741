"""The order in which a document's spots are mended. What a user's list or rule has marked stays as it is."""

import re
from collections.abc import Iterator, Sequence

from rr_indexer.identity.document.mending import edges
from rr_indexer.identity.document.mending.cards import without_cards
from rr_indexer.identity.document.mending.false_names import is_handle, is_no_name
from rr_indexer.identity.document.mending.firms import as_firm, joined_firms
from rr_indexer.identity.document.mending.headlines import cut_to_the_prose
from rr_indexer.identity.document.mending.places import is_state_college, places_in
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.names.spots import Firmness, Spot, certain
from rr_mappings.documents import Document

_SECOND_SENTENCE = re.compile(r"(\b(?:Inc|Corp|Ltd|Co)\.)\s+(?=[A-Z][a-z]+\s)(?!Inc|Ltd|Limited)")
_COURT_CASE = re.compile(r"\w v\. [A-Z]")
_GIVEN = Firmness.GIVEN.value


def _by_sentence(spot: Spot, writing: str) -> Iterator[Spot]:
    """A legal form's full stop may also end its sentence."""
    offset = spot.start
    for end in _SECOND_SENTENCE.finditer(writing):
        yield spot._replace(end=offset + end.end(1), after="")
        spot = spot._replace(start=offset + end.end(), before="", firmness=0)
    yield spot


def _of_several_words(spot: Spot, text: str, is_cased: bool) -> list[Spot]:
    spot = edges.trimmed(spot, text)
    writing = text[spot.start : spot.end]
    if is_no_name(spot, text, is_cased):
        return []
    if writing.isalpha():
        return [spot]
    if _COURT_CASE.search(writing):
        return [spot._replace(kind="MISC", shares=certain("MISC"), firmness=0)]
    if parse(writing, "ORGANIZATION").suffix and len(writing.split()[-1]) > 2 * (spot.kind == "PERSON"):
        return [as_firm(spot, spot.end, spot.after)]
    if is_state_college(spot, text):
        return [as_firm(spot, spot.end, spot.after)]
    return places_in(spot, writing) or [edges.as_person(spot, text) if spot.kind == "PERSON" else spot]


def _each_alone(spot: Spot, text: str, is_cased: bool) -> list[Spot]:
    writing = text[spot.start : spot.end]
    if spot.firmness == _GIVEN:
        return [spot]
    if spot.kind and not writing.isalpha():
        parts = _by_sentence(spot, writing) if ". " in writing else [spot]
        return [each for part in parts for each in _of_several_words(part, text, is_cased)]
    if spot.kind and len(writing) > 3 and writing.istitle():  # most spots, so the short way
        return [] if is_handle(spot) else [spot]
    if is_no_name(spot, text, is_cased):
        return []
    return [spot] if spot.kind else list(filter(None, [edges.without_roles(spot, writing)]))


def mended(document: Document, spots: Sequence[Spot]) -> list[Spot]:
    sides, is_cased = (document.text, document.title), not document.text.islower()
    kept = [
        each
        for spot in without_cards(document.text, spots)
        for each in _each_alone(spot, sides[spot.in_title], is_cased)
    ]
    return joined_firms(cut_to_the_prose(document, kept), document)
