"""Mends the edges of a document's spots, where the text around them shows what went wrong."""

import re
from collections.abc import Iterable, Sequence

from rr_indexer.identity.parsing import people, word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Firmness, Setting, Spot, certain
from rr_mappings.documents import Document

_WORD = re.compile(r"\S+")
_LOWER_START = re.compile(r"(?:[a-z]+ )+(?=[A-Z])|(?:anti|pro|non|post|pre|ex|then|mid)-(?=[A-Z])")
_LOWER_END = re.compile(
    r"(?<=[\w.])-(?:[a-z]+ed|led|born|era|style|made|held|run|built|bound|wide|area|like)$"
)
_AND_COMPANY = re.compile(
    r",?\s(?:and|&)\s(?:Co|CO|Company|Sons|Associates|Partners)\b(?:\.?,? (?:Inc|Ltd))?"
)
_AND = re.compile(r"\s+(?:and|&|AND)\s+")
_SPACE = re.compile(r"[^\S\n]*\n?[^\S\n]*")
_BEFORE_FIRM = re.compile(r"(\w+)(?: of)?,?\s$")
_PAIRED_LETTERS = re.compile(r"[^\W\d_]{2}|[^\W\d_][\W\d]+[^\W\d_]|^[^\W\d_]-?\d{1,2}$|[^\x00-\u024f]")
_CODE = re.compile(r"(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)\d|\d(?:ST|ND|RD|TH)\b")


def _is_no_name(spot: Spot, writing: str, is_cased: bool) -> bool:
    """A fraction, a lone letter, a contract month, or a word in lower case such as the pronoun "us"."""
    if not _PAIRED_LETTERS.search(writing) or _CODE.match(writing):
        return True
    return is_cased and (writing.islower() or writing == "Us") and not spot.firmness


def _without_roles(spot: Spot, writing: str) -> Spot | None:
    """Of the untagged "Twitter CEO", only "Twitter" can be a name."""
    words = list(_WORD.finditer(writing))
    folded = [word[0].lower().rstrip(".") for word in words]
    is_acronym = spot.setting & Setting.PROSE.value and writing.isupper()
    first = next((n for n, word in enumerate(folded) if word not in word_lists.OPENERS), len(words))
    first *= not is_acronym
    end = next((n for n in range(first, len(words)) if folded[n] in word_lists.ROLES), len(words))
    if first == end:
        return None
    if end - first == len(words):
        return spot
    after = "role" if end < len(words) else spot.after
    start, stop = spot.start + words[first].start(), spot.start + words[end - 1].end()
    return spot._replace(start=start, end=stop, after=after)


def _own_words(spot: Spot, writing: str) -> Spot:
    """A person's name without what the span took in: "Why Obama", "Nancy PelosiHouse"."""
    if run_on := people.RUN_ON.search(writing):
        writing = writing[: run_on.end(1)]
    name, words = parse(writing, "PERSON"), list(_WORD.finditer(writing))
    kept = name.text.split()
    first = next((n for n, word in enumerate(words) if fold(word[0])[0] == kept[0]), 0)
    last = next((n for n in range(first, len(words)) if fold(words[n][0])[-1] == kept[-1]), len(words) - 1)
    if "," in writing or all(map(word_lists.is_only_a_word, name.words)):
        first, last = 0, len(words) - 1
    return spot._replace(start=spot.start + words[first].start(), end=spot.start + words[last].end())


def _as_firm(spot: Spot, end: int, after: str) -> Spot:
    firmness = max(spot.firmness, Firmness.SURE.value)
    return spot._replace(
        end=end, kind="ORGANIZATION", firmness=firmness, shares=certain("ORGANIZATION"), after=after
    )


def _trimmed(spot: Spot, text: str, is_cased: bool) -> Spot | None:
    writing = text[spot.start : spot.end]
    if spot.firmness == Firmness.GIVEN:
        return spot
    if _is_no_name(spot, writing, is_cased):
        return None
    if not spot.kind:
        return _without_roles(spot, writing)
    if not writing.isalpha():
        start = _LOWER_START.match(writing)
        skipped = start.end() if start and writing.split()[0] not in word_lists.PARTICLES else 0
        stop = end.start() if (end := _LOWER_END.search(writing)) and spot.kind != "PERSON" else len(writing)
        if skipped < stop and stop - skipped < len(writing):
            spot = spot._replace(start=spot.start + skipped, end=spot.start + stop)
            writing = writing[skipped:stop]
        if parse(writing, "ORGANIZATION").suffix and len(writing.split()[-1]) > 2 * (spot.kind == "PERSON"):
            return _as_firm(spot, spot.end, spot.after)
        if spot.kind == "PERSON":
            return _own_words(spot, writing)
    return spot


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
    if not one.kind or (one.firmness and one.kind == "PERSON") or fold(first)[-1] in word_lists.LEGAL_FORMS:
        return fold(second)[-1] in word_lists.LEGAL_FORMS and len(fold(second)) == 1 and gap.isspace()
    if _AND.fullmatch(gap):
        introduced = _BEFORE_FIRM.search(text, max(0, one.start - 24), one.start)
        if introduced and introduced[1].lower() in word_lists.FIRMS and " " not in first + second:
            return True
        return _is_only_a_tail(second) and len(fold(second)) < 4 and one.kind != "LOCATION"
    if gap == ", ":
        return " " not in first + second and bool(_AND_COMPANY.match(text, following.end))
    is_owner = "".join(fold(first)) not in word_lists.known_places()
    return is_owner and _is_only_a_tail(second) and bool(_SPACE.fullmatch(gap))


def _joined_firms(spots: Iterable[Spot], document: Document) -> list[Spot]:
    kept: list[Spot] = []
    for spot in spots:
        text = document.title if spot.in_title else document.text
        if kept and kept[-1].in_title == spot.in_title and spot.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(spot.end, kept[-1].end))
            continue
        if kept and _are_one_firm(kept[-1], spot, text):
            spot = _as_firm(kept.pop(), spot.end, spot.after)
        if spot.firmness != Firmness.GIVEN and (company := _AND_COMPANY.match(text, spot.end)):
            spot = _as_firm(spot, company.end(), "") if company[0][-1] != "s" or spot.kind else spot
        kept.append(spot)
    return kept


def mended(document: Document, spots: Sequence[Spot]) -> list[Spot]:
    """What a user's own list or rule has marked stays as it is."""
    is_cased = not document.text.islower()
    trimmed = (_trimmed(spot, document.title if spot.in_title else document.text, is_cased) for spot in spots)
    return _joined_firms(filter(None, trimmed), document)
