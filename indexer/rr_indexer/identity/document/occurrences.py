"""A document's spots as parsed names, with what the words beside each one add to it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from rr_indexer.identity.parsing import places, word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import Name
from rr_indexer.identity.parsing.word_lists import Place
from rr_indexer.names.guesses import KINDS
from rr_indexer.names.spots import Firmness, Setting, Spot, certain
from rr_mappings.documents import Annotated, Document

_GENERATION = re.compile(r",? (Jr|Sr|JR|SR|III|II|IV)\b")
_PUNCTUATION = '.,("“'
_LIST_GAP = re.compile(r",? (?:and|or) |, ")
_STATE_AFTER = re.compile(
    r"(?:['’]s)? (?:[Ss]tate\b|Gov\b|[Gg]overnor|Sen\.|Rep\.|[Aa]ttorney [Gg]eneral|primary)"
)
_STATE_BEFORE = re.compile(r"(?:\b[DRI][-–]|(?:[Ss]tate|[Gg]overnor|[Ss]enator) (?:of|from) |[Uu]pstate )$")
_CITY_AFTER = re.compile(r",? (?:D\.? ?C\b|[Cc]ity\b|[Mm]ayor)")
_HEADLINE = 200
_TEAM = Setting.TEAM.value
_SETTLED = (Setting.PROSE | Setting.SETTLED).value

Position = tuple[bool, int]
"""Whether a mention is in the title, and where it starts."""


@dataclass(slots=True)
class Occurrence:
    spot: Spot
    text: str
    """The title or the body: whichever the offsets index."""
    name: Name
    in_headline: bool
    """In the title, or in a first line that repeats or replaces it."""
    region: str = ""
    """The state or country written after a town."""

    @property
    def writing(self) -> str:
        return " ".join(self.text[self.spot.start : self.spot.end].split())

    @property
    def before(self) -> str:
        """The word before it, in lower case."""
        start = self.spot.start
        words = self.text[max(0, start - 24) : start].rsplit(" ", 2)
        return (
            words[-2].rpartition("\n")[2].strip(_PUNCTUATION).lower()
            if len(words) > 1 and not words[-1]
            else ""
        )

    @property
    def is_team(self) -> bool:
        return bool(self.spot.setting & _TEAM)

    @property
    def position(self) -> Position:
        return self.spot.in_title, self.spot.start

    @property
    def gender(self) -> str:
        before = self.before
        return "" if before in word_lists.KIN else word_lists.TITLE_GENDERS.get(before, "")


def _name(spot: Spot, text: str) -> Name:
    writing = text[spot.start : spot.end]
    if spot.kind == "PERSON":
        generation = _GENERATION.match(text, spot.end)
        name = parse(f"{writing} {generation[1]}" if generation else writing, "PERSON")
        is_firm = name.title and not spot.firmness and all(map(word_lists.is_only_a_word, name.words))
        return parse(writing, "ORGANIZATION") if is_firm else name
    if spot.setting & _TEAM:
        return parse(writing, "ORGANIZATION")
    place = parse(writing, "LOCATION") if spot.kind == "LOCATION" or places.senses(writing) else None
    if place and (spot.kind == "LOCATION" or is_surely_place(place, spot, writing)):
        return place
    return parse(writing, "ORGANIZATION")


def is_surely_place(name: Name, spot: Spot, writing: str) -> bool:
    """Whether a well-known place's name means that place, though the tagger gave it another type."""
    is_abbreviation = len(writing) < 4 and writing.isalpha() and name.suffix == "state"
    return bool(name.place) and not is_abbreviation and not spot.firmness


def read_occurrences(document: Document, spots: Iterable[Spot]) -> list[Occurrence]:
    """The names of the body, then those of the title."""
    headline_end = document.text.find("\n\n", 0, _HEADLINE)
    if document.text[:headline_end].endswith(".") and not document.text[:headline_end].isupper():
        headline_end = -1
    occurrences = [
        Occurrence(spot, text, _name(spot, text), spot.in_title or spot.end <= headline_end)
        for spot in sorted(spots, key=lambda spot: spot.in_title)
        for text in [document.title if spot.in_title else document.text]
    ]
    _read_places([one for one in occurrences if one.name.type == "LOCATION"])
    return occurrences


def spots_of(annotated: Annotated) -> list[Spot]:
    """Mentions whose edges are settled. A type is trusted where only it can tell two names apart."""
    sides = (
        (True, annotated.document.title, annotated.title_mentions),
        (False, annotated.document.text, annotated.mentions),
    )
    return [
        Spot(
            m.start, m.end, in_title, m.type, Firmness.SURE.value * is_word, certain(m.type), setting=_SETTLED
        )
        for in_title, text, mentions in sides
        for m in mentions
        if m.type in KINDS
        for is_word in [text[m.start : m.end].isalpha()]
    ]


def _gap(one: Occurrence, following: Occurrence) -> str:
    near = one.spot.in_title == following.spot.in_title and 0 <= following.spot.start - one.spot.end < 7
    return one.text[one.spot.end : following.spot.start] if near else ""


def _read_places(found: list[Occurrence]) -> None:
    """Set the region of "Paris, Texas", and choose between the senses of "Washington" or "Georgia"."""
    for one in found:
        town, comma, region = one.writing.partition(", ") if not one.name.place else ("", "", "")
        if comma and (senses := places.senses(region)):
            one.name, one.region = parse(town, "LOCATION"), senses[-1].name
    gaps = ["", *(_gap(one, following) for one, following in pairwise(found)), ""]
    _choose_senses(found, gaps)
    for n, (one, following) in enumerate(pairwise(found)):
        region_of = following.name.place
        in_list = _LIST_GAP.fullmatch(gaps[n]) and _LIST_GAP.fullmatch(gaps[n + 2])
        if gaps[n + 1] == ", " and region_of and region_of.kind in {"state", "country"} and not in_list:
            one.region = "" if one.name.place else region_of.name


def _cued_kind(found: list[Occurrence], gaps: list[str], n: int) -> str:
    one = found[n]
    start, end = one.spot.start, one.spot.end
    if _CITY_AFTER.match(one.text, end):
        return "city"
    if _STATE_AFTER.match(one.text, end) or _STATE_BEFORE.search(one.text, max(0, start - 16), start):
        return "state"
    beside = [
        found[m].name for m, gap in ((n - 1, gaps[n]), (n + 1, gaps[n + 1])) if _LIST_GAP.fullmatch(gap)
    ]
    for name in beside:
        if name.place and len(places.senses(name.words[0])) < 2 and name.key != "newyorkcity":
            return name.place.kind
    follows_town = gaps[n] == ", " and not found[n - 1].name.place and not _LIST_GAP.fullmatch(gaps[n + 1])
    return "state" if follows_town and not _LIST_GAP.fullmatch(gaps[n - 1]) else ""


def _choose_senses(found: list[Occurrence], gaps: list[str]) -> None:
    senses = [places.senses(one.writing) if one.name.place else () for one in found]
    if all(len(options) < 2 for options in senses):
        return
    sure = [options[0] for options in senses if len(options) == 1]
    cued: dict[int, Place] = {}
    for n, options in enumerate(senses):
        kind = _cued_kind(found, gaps, n) if len(options) > 1 else ""
        if place := next((option for option in options if option.kind == kind), None):
            cued[n] = place
    votes = Counter([*cued.values(), *sure])
    for n, options in enumerate(senses):
        if len(options) > 1:
            found[n].name = parse((cued.get(n) or _likeliest(options, votes)).name, "LOCATION")


def _likeliest(options: tuple[Place, ...], votes: Counter[Place]) -> Place:
    """The sense that the document has made sure of. A country or a state is told by the company it keeps."""
    first, second = options[:2]
    if first.kind == "country" and not votes[first] and not votes[second]:
        states = sum(place.country == second.country for place in votes)
        abroad = sum(place.kind == "country" and place.name != second.country for place in votes)
        return first if abroad > states else second
    # "Sen. Murray of Washington state" does not turn the capital into a state for the rest of the story.
    return second if votes[second] > votes[first] + (first.kind == "city") else first
