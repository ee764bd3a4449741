"""Joins the spots into which the tagger has cut a firm's name."""

import re
from collections.abc import Iterable

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Firmness, Spot, certain
from rr_mappings.documents import Document

_AND_COMPANY = re.compile(
    r",?\s(?:and|&)\s(?:Co|CO|Company|Sons|Associates|Partners)\b(?:\.?,? (?:Inc|Ltd))?"
)
_FIRST_PARTNER = re.compile(r"\b([A-Z][a-z]+)\s(?:and|&)\s$")
_AND = re.compile(r"\s+(?:and|&|AND)\s+")
_SPACE = re.compile(r"(?:['’]s)?[^\S\n]*\n?[^\S\n]*")
_BEFORE_FIRM = re.compile(r"(\w+)(?: of)?,?\s$")
_POSSESSIVE_FIRM = re.compile(r"([A-Z][a-z]+)['’]s\s")
_PARTNER = re.compile(r"\w+(?: \w+)?\s(?:and|&)\s(?:Co|Company|Sons)\b")


def as_firm(spot: Spot, end: int, after: str) -> Spot:
    firmness = max(spot.firmness, Firmness.SURE.value)
    return spot._replace(
        end=end, kind="ORGANIZATION", firmness=firmness, shares=certain("ORGANIZATION"), after=after
    )


def _is_only_a_tail(writing: str) -> bool:
    """Whether these are words that end firms' names, such as "Investors Service Inc", and name none."""
    words = fold(writing)
    return words[-1] in word_lists.LEGAL_FORMS and all(map(word_lists.is_only_a_word, words[:-1]))


def _are_one_firm(one: Spot, following: Spot, text: str) -> bool:
    gap = text[one.end : following.start]
    if (
        len(gap) > 8
        or one.in_title != following.in_title
        or Firmness.GIVEN in (one.firmness, following.firmness)
    ):
        return False
    first, second = text[one.start : one.end], text[following.start : following.end]
    is_complete = (one.firmness and one.kind == "PERSON") or fold(first)[-1] in word_lists.LEGAL_FORMS
    if is_complete or not (one.kind or _AND.fullmatch(gap)):
        return fold(second)[-1] in word_lists.LEGAL_FORMS and len(fold(second)) == 1 and gap.isspace()
    if _AND.fullmatch(gap):
        introduced = _BEFORE_FIRM.search(text, max(0, one.start - 24), one.start)
        if introduced and introduced[1].lower() in word_lists.FIRMS and " " not in first + second:
            return True
        return _is_only_a_tail(second) and len(fold(second)) < 4 and one.kind != "LOCATION"
    if gap == ", ":
        # "Kidder, Peabody and Co" is one firm, unless it ends a list of them.
        is_first = not text.endswith(", ", 0, one.start) or " " not in first
        is_partner = first.count(" ") < 2 and one.kind != "LOCATION" and not one.firmness
        is_short = first.count(" ") == 0 or (one.kind == "PERSON" and " " in second.partition(" and ")[0])
        return is_first and is_partner and is_short and bool(_PARTNER.match(text, following.start))
    is_owner = "".join(fold(first)) not in word_lists.known_places()
    if gap.strip():  # "Texaco's Capital Corp" has an owner, and "Harrow's Investors Service" a founder
        is_owner = is_owner and " " not in first and first.lower() in word_lists.frequencies().surnames
    return is_owner and _is_only_a_tail(second) and bool(_SPACE.fullmatch(gap))


def first_partner(spot: Spot, text: str, since: int = 0) -> re.Match[str] | None:
    """The "Procter and" before "Gamble", if it begins no earlier than `since`."""
    if spot.before not in ("and", "&"):
        return None
    return _FIRST_PARTNER.search(text, max(since, spot.start - 24), spot.start)


def _with_first_partner(kept: list[Spot], spot: Spot, text: str) -> Spot:
    """A story that has "P&G" shows that its "Gamble Co" begins at "Procter and", which leaves `kept`."""
    first = first_partner(spot, text)
    if not first or not spot.kind or text[spot.start : spot.end].isupper():
        return spot
    last = kept[-1] if kept and kept[-1].in_title == spot.in_title and kept[-1].end > first.start() else None
    is_fixed = Firmness.GIVEN in (spot.firmness, last and last.firmness) or (
        last and last.start < first.start()
    )
    if is_fixed or not re.search(rf"\b{first[1][0]}(?: and |&| & ){re.escape(text[spot.start])}\b", text):
        return spot
    if last:
        kept.pop()
    return as_firm(spot, spot.end, spot.after)._replace(start=first.start(), before="")


def _with_possessives(spots: list[Spot], document: Document) -> list[Spot]:
    """Beside "Moody's Investors Service", the "'s" of a bare "Moody's" is part of the name."""
    sides = document.text, document.title
    firms = (sides[s.in_title][s.start : s.end] for s in spots if s.kind == "ORGANIZATION" and s.firmness)
    owners = {
        found[1].lower()
        for found in map(_POSSESSIVE_FIRM.match, firms)
        if found and _is_only_a_tail(found.string[found.end() :])
    }
    if not owners:
        return spots
    return [
        as_firm(spot, spot.end + 2, "")._replace(firmness=spot.firmness)
        if text[spot.start : spot.end].lower() in owners
        and text[spot.end : spot.end + 2].lower() in ("'s", "’s")
        else spot
        for spot in spots
        for text in [sides[spot.in_title]]
    ]


def joined_firms(spots: Iterable[Spot], document: Document) -> list[Spot]:
    kept: list[Spot] = []
    for spot in spots:
        text = document.title if spot.in_title else document.text
        spot = _with_first_partner(kept, spot, text)
        if kept and kept[-1].in_title == spot.in_title and spot.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(spot.end, kept[-1].end))
            continue
        if kept and _are_one_firm(kept[-1], spot, text):
            spot = as_firm(kept.pop(), spot.end, spot.after)
        if spot.firmness != Firmness.GIVEN and (company := _AND_COMPANY.match(text, spot.end)):
            spot = as_firm(spot, company.end(), "") if company[0][-1] != "s" or spot.kind else spot
        kept.append(spot)
    return _with_possessives(kept, document)
