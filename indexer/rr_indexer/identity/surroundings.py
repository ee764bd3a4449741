"""What a document says around a name: its telling words, and a description such as "Treasury Secretary"."""

import re
from collections import Counter
from functools import cache
from heapq import nlargest

from rr_indexer.identity import facts
from rr_indexer.identity.occurrences import Occurrence
from rr_mappings.documents import Document

TOPIC_WORDS = 30
NEARBY_WORDS = 12
_WINDOW = 120
_READ = 20_000
"""A story's topic is plain from this many characters."""
_TELLING = 1.6
"""Words with a lower inverse document frequency say nothing."""

_WORD = re.compile(r"[^\W\d_]{3,}")
_CAPITALISED = r"(?:[A-Z][\w&-]*|(?:[A-Z]\.)+|[A-Z][a-z]{1,3}\.)"
_TITLE_BEFORE = re.compile(rf"(?<![\w.'’-])(?:{_CAPITALISED} (?:of )?){{0,4}}(?:[a-z]+ )?[A-Za-z]+\.? $")
_ROLE_OF = re.compile(r"(\w+) of (?:the )?[A-Z]\w+ $")
_APPOSITION = re.compile(r", (?:(an?|the) )?([\w'’&-]+(?: (?:[\w'’&-]+|(?:[A-Z]\.)+)){0,8})(?:,|\.\s|\.$)")
_CLAUSE = re.compile(r" (?:who|which|that|said|says|told|and|when|with|from)\b.*")


@cache
def _weights() -> tuple[dict[str, float], frozenset[str]]:
    words = facts.frequencies().words
    return words, frozenset(word for word, weight in words.items() if weight < _TELLING)


def topic_words(document: Document) -> tuple[str, ...]:
    """The words that most set a document apart, best first."""
    weights, empty = _weights()
    counts = Counter(_WORD.findall(f"{document.title} {document.text[:_READ]}".lower()))
    weight, rare = weights.get, facts.RARE_WORD
    scored = [(weight(word, rare) * n**0.8, word) for word, n in counts.items() if word not in empty]
    scored.sort(reverse=True)
    return tuple(word for _, word in scored[:TOPIC_WORDS])


def nearby_words(one: Occurrence) -> list[str]:
    """The telling words nearest to a mention."""
    _, empty = _weights()
    start, end = one.mention.start, one.mention.end
    before = _WORD.findall(one.text[max(0, start - _WINDOW) : start].lower())[start > _WINDOW :]
    after = _WORD.findall(one.text[end : end + _WINDOW].lower())[
        : -1 if end + _WINDOW < len(one.text) else None
    ]
    ranked = [
        (-n, word) for side in (before[::-1], after) for n, word in enumerate(side) if word not in empty
    ]
    return [word for _, word in nlargest(NEARBY_WORDS, ranked)]


def _title_before(one: Occurrence) -> str:
    start = one.mention.start
    window = max(0, start - 60)
    role_of = one.before not in facts.ROLES and _ROLE_OF.search(one.text, window, start)
    if one.before not in facts.ROLES and not (role_of and role_of[1].lower() in facts.ROLES):
        return ""
    found = _TITLE_BEFORE.search(one.text, window, start)
    words = found[0].split() if found else []
    for n in range(len(words) - 2, -1, -1):
        if words[n].lower() in facts.OPENERS and not (words[n] == "of" and n):
            return " ".join(words[n + 1 :])
    return " ".join(words)


def description_of(one: Occurrence) -> str:
    """The title before a person's name, or the phrase in apposition to any name."""
    is_person = one.name.type == "PERSON"
    if is_person and one.before not in {"mr", "mrs", "ms", "miss"} and (title := _title_before(one)):
        return title
    found = _APPOSITION.match(one.text, one.mention.end)
    if not found:
        return ""
    phrase = _CLAUSE.sub("", found[2])
    has_role = is_person and not facts.ROLES.isdisjoint(phrase.lower().split()[:3])
    if not is_person and (one.before in {"in", "at", "of", "to", "for", "from", "with"} or found[1] == "the"):
        return ""
    return phrase if has_role or (found[1] and not is_person and " " in phrase) else ""
