"""Names that the tagger missed or cut, which only the archive can vouch for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rr_indexer.identity.document.mending.firms import first_partner
from rr_indexer.identity.document.reading import JOINED, PARTNERS
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import key_and_country, parse
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Firmness, Spot
from rr_mappings.documents import Document

_JOINT = re.compile(r"(?:['’]s)?\s(?:(and|&)\s|(?:of|on|for)\s(?:the\s)?)?")
_LONGEST_JOINT = 10
_LONGEST_ABBREVIATION = 4


def _is_surname(writing: str) -> bool:
    word = writing.lower()
    listed = word_lists.frequencies()
    return writing.isalpha() and (word in listed.surnames or word not in listed.given_names)


def _joined(one: Spot, following: Spot, text: str) -> tuple[str, str] | None:
    """The kind and the writing of two neighbouring spots read as one name."""
    first, second = text[one.start : one.end], text[following.start : following.end]
    are_places = ["".join(fold(each)) in word_lists.known_places() for each in (first, second)]
    if text[one.end : following.start] == ", ":
        # "Kettering, Martin" is a person if the archive knows Martin Kettering.
        is_surname_first = first.isalpha() and second.isalpha() and not any(are_places)
        return (JOINED, f"{second} {first}") if is_surname_first and not following.firmness else None
    joint = _JOINT.fullmatch(text, one.end, following.start)
    if not joint or all(are_places) or not (one.kind or following.kind or joint[1]):
        return None
    if any(spot.kind == "PERSON" and " " in each for spot, each in ((one, first), (following, second))):
        return (JOINED, text[one.start : following.end]) if joint[0].isspace() and one.kind else None
    are_partners = joint[1] and not any(are_places) and _is_surname(first) and _is_surname(second)
    is_partnership = are_partners and "PERSON" in (one.kind, following.kind) and not one.firmness
    return PARTNERS if is_partnership else JOINED, text[one.start : following.end]


def _keyed(kind: str, writing: str, first: Spot, last: Spot) -> tuple[str, str, str, Spot]:
    writing = " ".join(writing.split())
    key, _ = key_and_country(parse(writing, "ORGANIZATION"))
    return kind, key, writing, first._replace(end=last.end, after=last.after)


def _with_opening_words(document: Document, spots: Sequence[Spot]) -> Iterator[Spot]:
    """A word that opens a sentence is no spot, but may begin a firm's name: "Cable and Wireless Plc"."""
    end = 0
    for spot in spots:
        if not spot.in_title:
            if word := first_partner(spot, document.text, end):
                yield spot._replace(start=word.start(1), end=word.end(1), kind="", firmness=0)
            end = spot.end
        yield spot


def joined_spots(document: Document, spots: Sequence[Spot]) -> Iterator[tuple[str, str, str, Spot]]:
    """The kind, key and writing of two or three neighbours that could be one name, and their stretch."""
    opening: tuple[Spot, Spot] | None = None
    for one, following in pairwise(_with_opening_words(document, spots)):
        if following.start - one.end > _LONGEST_JOINT or one.in_title != following.in_title:
            continue
        if Firmness.GIVEN in (one.firmness, following.firmness):
            continue
        text = document.title if one.in_title else document.text
        gap = text[one.end : following.start].split()
        if opening and opening[1] is one and gap == ["and"]:  # "Agreement on Tariffs" and "Trade"
            yield _keyed(JOINED, text[opening[0].start : following.end], opening[0], following)
        if found := _joined(one, following, text):
            opening = (one, following) if gap[:1] in (["of"], ["on"], ["for"]) else None
            yield _keyed(*found, one, following)


def lower_case_words(document: Document, topic: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Abbreviations such as "fob" that no word list has, each with a place where it is in lower case."""
    listed, text = word_lists.frequencies().words, document.text
    for word in topic:
        if len(word) <= _LONGEST_ABBREVIATION and word not in listed and not text.islower():
            start = text.find(f" {word}") + 1
            if start and not text[start + len(word) : start + len(word) + 1].isalnum():
                yield word, start
