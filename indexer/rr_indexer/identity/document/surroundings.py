"""What a document says around a name: its telling words."""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import filterfalse, islice, product, repeat
from operator import mul

from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import people, word_lists
from rr_mappings.documents import Document

TOPIC_WORDS = 30
_EACH_SIDE = 6
_CHARACTERS_A_WORD = 20
_MENTIONS_READ = 3
_COMMON_NAME = 12.0
"""A name with a lower surprisal is shared by about one person in a hundred thousand, or more."""
_READ = 20_000
"""A story's topic is plain from this many characters."""
_TELLING = 1.6
"""Words with a lower inverse document frequency say nothing."""

_LETTERS = bytes(ord(chr(n).lower()) if chr(n).isalpha() else 32 for n in range(256))
_DAMPED = [n**0.8 for n in range(_READ)]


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


def telling_words(document: Document) -> Counter[bytes]:
    is_empty = _weights()[1].__contains__
    return Counter(filterfalse(is_empty, _words(f"{document.title} {document.text}"[:_READ])))


def topic_words(document: Document, counts: Counter[bytes] | None = None) -> tuple[str, ...]:
    """The words that most set a document apart, best first. `counts` saves finding them again."""
    weights, counts = _weights()[0], counts or telling_words(document)
    rarity = map(weights.get, counts, repeat(word_lists.RARE_WORD))
    scores = dict(zip(counts, map(mul, rarity, map(_DAMPED.__getitem__, counts.values())), strict=True))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:TOPIC_WORDS]
    return tuple(map(sys.intern, b" ".join(best).decode("latin-1").split()))


def _words_around(one: Occurrence, each_side: int) -> list[bytes]:
    """The telling words nearest to a mention. A word that the window cuts is dropped."""
    is_empty = _weights()[1].__contains__
    start, end, window = one.spot.start, one.spot.end, _CHARACTERS_A_WORD * each_side
    before = _words(one.text[max(0, start - window) : start])[start > window :]
    after = _words(one.text[end : end + window])[: -1 if end + window < len(one.text) else None]
    return [
        *islice(filterfalse(is_empty, reversed(before)), each_side),
        *islice(filterfalse(is_empty, after), each_side),
    ]


def nearby_words(members: Sequence[Occurrence]) -> list[str]:
    """More of them for a common name, which only its context can tell from its namesakes."""
    name = members[0].name
    is_common = len(name.words) > 1 and people.surprisal(name.words) < _COMMON_NAME
    read, each_side = (_MENTIONS_READ, 2 * _EACH_SIDE) if is_common else (1, _EACH_SIDE)
    in_body = [one for one in members if not one.in_headline] or members
    words = dict.fromkeys(word for one in in_body[:read] for word in _words_around(one, each_side))
    return b" ".join(words).decode("latin-1").split()
