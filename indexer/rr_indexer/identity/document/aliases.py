"""Where a document says outright that two names mean one thing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import organisations, word_lists
from rr_indexer.identity.parsing.appearance import as_type

_BRACKET = re.compile(r"""(?:['’]s)?\s?\(["“]?""")
_OR = re.compile(r",\s+or\s+(?:the\s+)?")
_APPOSED = re.compile(r"(?:\s<[\w.]+>)?,\s")
_KNOWN_AS = re.compile(
    r"""(?:\s[a-z]+){0,2},?\s+[(—–-]*\s?(?:(?:which|who) is\s+)?(?:[a-z]+\s+){0,2}"""
    r"""(?:(?:known|referred to)\s+(?:[a-z]+ly\s+)?(?:as|by (?:its|the) (?:\w+ )?(?:acronym|initials),?)"""
    r"""|also called|aka|a\.k\.a\.)\s+(?:the\s+)?["“']?"""
)
_CLOSING = re.compile(r"""["”]?\)""")
_LONGEST_GAP = 60


class Alias(NamedTuple):
    short: Occurrence
    long: Occurrence
    is_definition: bool
    """Whether the short one is plainly made from the long one, so that the document needs no archive."""


def _may_stand_for(short: Occurrence, long: Occurrence, first: Occurrence) -> bool:
    """ "Christian Democrats (CDU)" defines an acronym whatever its letters; "Paris (AFP)" does not."""
    letters, name = as_type(short.name, "ORGANIZATION"), as_type(long.name, "ORGANIZATION")
    if len(letters.words) > 1 or name.key in word_lists.known_places():
        return False
    if len(name.words) < 2:
        return letters.is_acronym and name.type == long.name.type and organisations.spells_out(letters, name)
    if organisations.spells_out(letters, name):
        return True
    is_dateline = not first.spot.start or first.text[first.spot.start - 1] == "\n"
    shares_a_letter = any(word[0] in letters.key for word in name.words)
    return letters.is_acronym and long.name.type == "ORGANIZATION" and not is_dateline and shares_a_letter


def _is_apposed(one: Occurrence, following: Occurrence) -> bool:
    """As in "Volkswagen AG, VW, said"."""
    return (
        following.name.is_acronym
        and following.spot.after == ","
        and one.name.type == following.name.type == "ORGANIZATION"
        and len(one.name.key) > 2 * len(following.name.key)
        and bool(_APPOSED.fullmatch(one.text, one.spot.end, following.spot.start))
        and organisations.spells_out(following.name, one.name)
    )


def aliases(occurrences: Sequence[Occurrence]) -> Iterator[Alias]:
    for one, following in pairwise(occurrences):
        start, end, text = one.spot.end, following.spot.start, one.text
        if not 0 < end - start <= _LONGEST_GAP or one.spot.in_title != following.spot.in_title:
            continue
        if _is_apposed(one, following):
            yield Alias(following, one, True)
            continue
        in_brackets = _BRACKET.fullmatch(text, start, end) and _CLOSING.match(text, following.spot.end)
        is_stated = end - start > 4 and _KNOWN_AS.fullmatch(text, start, end)
        if (
            not (in_brackets or is_stated or _OR.fullmatch(text, start, end))
            or one.name.key == following.name.key
        ):
            continue
        short, long = sorted(
            (following, one), key=lambda each: (len(each.name.words), not each.name.is_acronym)
        )
        if short.name.place or long.name.place:
            continue
        is_alike = (short.name.type == "PERSON") == (long.name.type == "PERSON")
        if _may_stand_for(short, long, one) and (in_brackets or is_stated or short.name.is_acronym):
            yield Alias(short, long, True)
        elif is_stated or (in_brackets and short.name.key[0] == long.name.key[0] and is_alike):
            yield Alias(short, long, False)
