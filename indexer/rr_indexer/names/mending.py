"""Mends the kinds of guess that the tagger habitually gets wrong."""

import re
from collections.abc import Iterable, Iterator

from rr_indexer.names.affixes import COURTESY_TITLES, FORMS_NEVER_NAMES, TITLES, TITLES_NEVER_NAMES
from rr_indexer.names.guesses import LONGEST_NAME, Guess
from rr_indexer.names.lists import Listed, common_words, listed_words
from rr_indexer.names.markup import Markup
from rr_indexer.names.page import ALL_LOWER, SPACE, USUAL
from rr_indexer.names.vocabulary import LOWER

_FIGURES = re.compile(r"\d+[.,:/][\d.,:/]+")
_PARTIES = frozenset("RDI")
_SECOND_TITLES = frozenset(["seri", "sri"])
"""Names by themselves, but not after "Datuk"."""
NO_NAMES_ALONE = frozenset({
    "government", "state", "council", "corporation", "institute", "company", "police", "kingdom", "republic",
    "commission", "committee", "court", "board", "ministry", "university", "administration", "department",
    "agency", "authority", "association", "party", "group", "office", "center", "centre", "city", "church",
    "foundation", "organization", "organisation", "bank", "ngo", "ngos", "inc", "ltd", "union",
})  # fmt: skip
"""Taggers mark these where they stand for a body named earlier. As entities they would mean nothing."""
_DEITIES = frozenset({"god", "allah", "satan"})
_RELIGIONS = frozenset({"islam", "christianity", "catholicism", "judaism", "hinduism", "buddhism", "sikhism"})
_OF_FAITH = {"PERSON": _DEITIES, "ORGANIZATION": _DEITIES | _RELIGIONS}
"""The labels call these people and bodies. Islam is also a surname."""
_SIDES = frozenset(["eastern", "western", "northern", "southern"])


def mended(markup: Markup, guesses: Iterable[Guess]) -> list[Guess]:
    kept: list[Guess] = []
    for guess in guesses:
        if guess.kind == "PERSON" and _lacks_first_name(markup, guess.first, kept[-1].end if kept else 0):
            guess = guess._replace(first=guess.first - 1)
        if guess.end - guess.first > 1 or markup.keys[guess.first].rstrip(".") not in FORMS_NEVER_NAMES:
            kept += _mend(markup, guess)
        elif kept and _precedes_legal_form(markup, kept[-1], guess):
            kept[-1] = kept[-1]._replace(end=guess.end)
    return kept


def _lacks_first_name(markup: Markup, first: int, free: int) -> bool:
    """A word between "Mr." and a surname is a given name, even if it is "Sunday"."""
    if first - 2 < free or markup.keys[first - 2].rstrip(".") not in TITLES_NEVER_NAMES:
        return False
    is_close = markup.gaps[first - 1] == markup.gaps[first] == SPACE and markup.page.styles[first] == USUAL
    word = markup.keys[first - 1].rstrip(".")
    return is_close and bool(markup.name_like[first - 1]) and word not in TITLES | _SECOND_TITLES


def _precedes_legal_form(markup: Markup, name: Guess, form: Guess) -> bool:
    follows = markup.keys[name.end : form.first] in ([], [","])
    return follows and name.kind == "ORGANIZATION" and form.end - name.first <= LONGEST_NAME


def _mend(markup: Markup, guess: Guess) -> Iterator[Guess]:
    first, end, kind = guess[:3]
    keys = markup.keys
    if markup.page.words[first] in _PARTIES and (end - first == 1 or _is_state_tag(markup, first, end)):
        # "Rand Paul, R-Ky." and "(D)" give a party, and perhaps a state.
        if end - first > 2:
            yield guess._replace(first=first + 2, kind="LOCATION")
    elif end - first == 1 and _is_plain_word(markup, first):
        return
    elif kind == "PERSON" and _is_title(keys[first]):
        while first < end and (_is_title(keys[first]) or keys[first] in _SECOND_TITLES):
            first += 1
        if first < end:
            yield guess._replace(first=first)
    elif end - first == 1 and keys[first] in _OF_FAITH.get(kind, ()):
        yield guess._replace(kind="MISC", sureness=1.0, source="faith")
    elif kind == "LOCATION" and end - first > 1 and is_adjective(keys[end - 1]):
        yield guess._replace(kind="MISC")
    else:
        yield guess


def _is_plain_word(markup: Markup, token: int) -> bool:
    """Where a sentence has capitals, "us" is not "US". Nor is a runner's time a name."""
    page, key = markup.page, markup.keys[token]
    if key in NO_NAMES_ALONE or _FIGURES.fullmatch(key):
        return True
    is_meant = page.cases[token] == LOWER and page.styles[token] != ALL_LOWER
    return bool(is_meant) and key in common_words()


def _is_title(key: str) -> bool:
    """Sen is also a name; with a full stop it is not."""
    word = key.rstrip(".")
    return word in TITLES_NEVER_NAMES or (word != key and word in COURTESY_TITLES)


def _is_state_tag(markup: Markup, first: int, end: int) -> bool:
    return end - first > 2 and markup.keys[first + 1] == "-" and markup.keys[first - 1] in {",", "("}


def is_adjective(key: str) -> bool:
    """The last word of "South Korean" or "Middle Eastern"."""
    return key in _SIDES or bool(listed_words().get(key, 0) & Listed.PLACE_ADJECTIVE.value)
