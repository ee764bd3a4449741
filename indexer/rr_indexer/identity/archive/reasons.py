"""The pair scorer's reasons, in words."""

from collections.abc import Iterable

from rr_indexer.identity.parsing.name import Difference

_TOGETHER = "stories that have both use one for the other"
_PHRASES = {
    "chained": _TOGETHER,
    "chained in the short one's documents": _TOGETHER,
    "chained in the long one's documents": _TOGETHER,
    "stated": "a story says that they are the same",
    "ever stated": "a story says that they are the same",
    "same short form": "stories shorten both in the same way",
    "context": "they stand in similar stories",
    "same region": "both are in the same country or state",
    "rare name": "few people have such a name",
    "rare words": "the words that they share are rare",
    "words in common": "they have most of their words in common",
} | {difference.name: f"one {difference.value}" for difference in Difference}


def in_words(reasons: Iterable[str]) -> str:
    """A clause such as "one is the other's initials, and they stand in similar stories"."""
    *first, last = dict.fromkeys(_PHRASES[reason] for reason in reasons if reason in _PHRASES) or [
        "they are written alike"
    ]
    return f"{', '.join(first)}, and {last}" if first else last
