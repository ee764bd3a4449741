"""How a document describes a name, as by "Treasury Secretary" or "the largest dairy in Kenya"."""

import re
from collections.abc import Sequence

from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.names.spots import Spot
from rr_mappings.documents import Mention, NameType

_CAPITALISED = r"(?:[A-Z][\w&-]*|(?:[A-Z]\.)+|[A-Z][a-z]{1,3}\.)"
_TITLE_BEFORE = re.compile(
    rf"(?<![\w.'’-])(?:{_CAPITALISED} (?:of (?:the )?)?){{0,4}}(?:[a-z]+ )?[A-Za-z]+\.? $"
)
_ROLE_OF = re.compile(r"(\w+) of (?:the )?[A-Z]\w+ $")
_APPOSITION = re.compile(r", (?:(an?|the) )?([\w'’&-]+(?: (?:[\w'’&-]+|(?:[A-Z]\.)+)){0,8})(?:,|\.\s|\.$)")
_CLAUSE = re.compile(r" (?:who|which|that|said|says|told|and|when|with|from)\b.*")


def _title_before(one: Occurrence) -> str:
    start = one.spot.start
    window = max(0, start - 60)
    if one.before not in word_lists.ROLES:
        role_of = " of " in one.text[window:start] and _ROLE_OF.search(one.text, window, start)
        if not role_of or role_of[1].lower() not in word_lists.ROLES:
            return ""
    found = _TITLE_BEFORE.search(one.text, window, start)
    words = found[0].split() if found else []
    for n in range(len(words) - 2, -1, -1):
        if words[n].lower() in word_lists.OPENERS and not (n and "of" in words[max(1, n - 1) : n + 1]):
            return " ".join(words[n + 1 :])
    return " ".join(words)


def description_of(members: Sequence[tuple[str, Mention]], kind: NameType) -> str:
    """From one entity's mentions in a document, each with the text that its offsets index."""
    text, mention = next(
        (each for each in members if " " in each[0][each[1].start : each[1].end]), members[0]
    )
    spot = Spot(mention.start, mention.end, False, kind, 0, ())
    return _description(Occurrence(spot, text, parse(text[mention.start : mention.end], kind), False))


def _description(one: Occurrence) -> str:
    """The title before a person's name, or the phrase in apposition to any name."""
    is_person = one.name.type == "PERSON"
    if is_person and one.before not in {"mr", "mrs", "ms", "miss"} and (title := _title_before(one)):
        return title
    found = _APPOSITION.match(one.text, one.spot.end)
    if not found:
        return ""
    phrase = _CLAUSE.sub("", found[2])
    has_role = is_person and not word_lists.ROLES.isdisjoint(phrase.lower().split()[:3])
    if not is_person and (one.before in {"in", "at", "of", "to", "for", "from", "with"} or found[1] == "the"):
        return ""
    return phrase if has_role or (found[1] and not is_person and " " in phrase) else ""
