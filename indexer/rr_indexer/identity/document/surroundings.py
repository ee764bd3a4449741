"""What a document says around a name: its telling words, and a description such as "Treasury Secretary"."""

import re
import sys
from collections import Counter
from functools import cache
from itertools import filterfalse, islice, product, repeat
from operator import mul

from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import word_lists
from rr_mappings.documents import Document

TOPIC_WORDS = 30
_EACH_SIDE = 6
_WINDOW = 120
_READ = 20_000
"""A story's topic is plain from this many characters."""
_TELLING = 1.6
"""Words with a lower inverse document frequency say nothing."""

_LETTERS = bytes(ord(chr(n).lower()) if chr(n).isalpha() else 32 for n in range(256))
_DAMPED = [n**0.8 for n in range(_READ)]
_CAPITALISED = r"(?:[A-Z][\w&-]*|(?:[A-Z]\.)+|[A-Z][a-z]{1,3}\.)"
_TITLE_BEFORE = re.compile(
    rf"(?<![\w.'’-])(?:{_CAPITALISED} (?:of (?:the )?)?){{0,4}}(?:[a-z]+ )?[A-Za-z]+\.? $"
)
_ROLE_OF = re.compile(r"(\w+) of (?:the )?[A-Z]\w+ $")
_APPOSITION = re.compile(r", (?:(an?|the) )?([\w'’&-]+(?: (?:[\w'’&-]+|(?:[A-Z]\.)+)){0,8})(?:,|\.\s|\.$)")
_CLAUSE = re.compile(r" (?:who|which|that|said|says|told|and|when|with|from)\b.*")


@cache
def _weights() -> tuple[dict[bytes, float], frozenset[bytes]]:
    """Each word's weight, and the words that say nothing."""
    words = {
        word.encode("latin-1", "replace"): weight for word, weight in word_lists.frequencies().words.items()
    }
    short = {bytes(letters) for n in (1, 2) for letters in product(set(_LETTERS) - {32}, repeat=n)}
    return words, frozenset(short.union(word for word, weight in words.items() if weight < _TELLING))


def _words(text: str) -> list[bytes]:
    """Latin-1 bytes split five times as fast as a regular expression finds words."""
    return text.encode("latin-1", "replace").translate(_LETTERS).split()


def topic_words(document: Document) -> tuple[str, ...]:
    """The words that most set a document apart, best first."""
    weights, empty = _weights()
    counts = Counter(filterfalse(empty.__contains__, _words(f"{document.title} {document.text}"[:_READ])))
    rarity = map(weights.get, counts, repeat(word_lists.RARE_WORD))
    scores = dict(zip(counts, map(mul, rarity, map(_DAMPED.__getitem__, counts.values())), strict=True))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:TOPIC_WORDS]
    return tuple(map(sys.intern, b" ".join(best).decode("latin-1").split()))


def nearby_words(one: Occurrence) -> list[str]:
    """The telling words nearest to a mention, on each side. A word that the window cuts is dropped."""
    is_empty = _weights()[1].__contains__
    start, end = one.mention.start, one.mention.end
    before = _words(one.text[max(0, start - _WINDOW) : start])[start > _WINDOW :]
    after = _words(one.text[end : end + _WINDOW])[: -1 if end + _WINDOW < len(one.text) else None]
    nearest = (
        *islice(filterfalse(is_empty, reversed(before)), _EACH_SIDE),
        *islice(filterfalse(is_empty, after), _EACH_SIDE),
    )
    return list(map(sys.intern, b" ".join(nearest).decode("latin-1").split()))


def _title_before(one: Occurrence) -> str:
    start = one.mention.start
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


def description_of(one: Occurrence) -> str:
    """The title before a person's name, or the phrase in apposition to any name."""
    is_person = one.name.type == "PERSON"
    if is_person and one.before not in {"mr", "mrs", "ms", "miss"} and (title := _title_before(one)):
        return title
    found = _APPOSITION.match(one.text, one.mention.end)
    if not found:
        return ""
    phrase = _CLAUSE.sub("", found[2])
    has_role = is_person and not word_lists.ROLES.isdisjoint(phrase.lower().split()[:3])
    if not is_person and (one.before in {"in", "at", "of", "to", "for", "from", "with"} or found[1] == "the"):
        return ""
    return phrase if has_role or (found[1] and not is_person and " " in phrase) else ""
