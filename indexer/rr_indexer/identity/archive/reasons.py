"""Why two writings are one entity, in words."""

from collections.abc import Iterable

from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import Difference, fold
from rr_mappings.documents import NameType

_TOGETHER = "stories that have both use one for the other"
_STATED = "a story says that they are the same"
_PHRASES = {
    "chained": _TOGETHER,
    "chained in the short one's documents": _TOGETHER,
    "chained again and again": _TOGETHER,
    "stated": _STATED,
    "ever stated": _STATED,
    "same short form": "stories shorten both in the same way",
    "context": "they stand in similar stories",
    "same region": "both are in the same country or state",
    "rare name": "few people have such a name",
    "rare words": "the words that they share are rare",
    "words in common": "they have most of their words in common",
    "spells out an umlaut": "one spells out the other's accented letters",
    "a town and its club": "sports reports call a club by its town",
    "the same surname and suffix": "both have the same surname and suffix",
} | {difference.name: f"one {difference.value}" for difference in Difference}


def tellable(features: Iterable[str]) -> list[str]:
    """Those of the pair scorer's features that mean something to a reader, without their manner."""
    reasons = (feature.partition(" as ")[0] for feature in features)
    return list(dict.fromkeys(reason for reason in reasons if reason in _PHRASES))


def in_words(reasons: Iterable[str]) -> str:
    """A clause such as "one is the other's initials, and they stand in similar stories"."""
    *first, last = dict.fromkeys(_PHRASES[each] for each in tellable(reasons)) or ["they are written alike"]
    return f"{', '.join(first)}, and {last}" if first else last


def is_stated(reasons: Iterable[str]) -> bool:
    """Whether some story should have the two side by side."""
    return not {"stated", "ever stated"}.isdisjoint(reasons)


def spelling_in_words(writing: str, other: str, kind: NameType) -> str:
    """For two writings that are counted under one key, and so need no link."""
    if writing.lower() == other.lower():
        return "they differ only in capitals"
    words, others = fold(writing), fold(other)
    if "".join(words) == "".join(others):
        has_article = writing.lower().startswith("the ") != other.lower().startswith("the ")
        return (
            "they differ only in “the”"
            if has_article
            else "they differ only in punctuation, accents or spacing"
        )
    one, second = parse(writing, kind), parse(other, kind)
    if one.place:
        return "both are listed names of one well-known place"
    if one.key != second.key and len(words) != len(others):
        return "one only adds the country to the other"
    if one.title != second.title:
        return "they differ only in a title"
    if one.suffix != second.suffix or (one.suffix and words[:-1] == others[:-1]):
        return "they differ only in a legal form, such as Inc"
    if set(words) <= set(others) or set(others) <= set(words) or set(one.words) <= set(words) & set(others):
        return "they have the same main words"
    return "one is a listed spelling, abbreviation or nickname of the other"
