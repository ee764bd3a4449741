"""Places' names: abbreviations, other names and kinds."""

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import (
    Change,
    Difference,
    Name,
    Relation,
    change_of,
    fold,
    is_slip,
    skeleton,
    sounds_alike,
)
from rr_indexer.identity.parsing.word_lists import Place

ATTRIBUTES = ("name", "kind")

_FEATURES = frozenset(
    [
        "river",
        "island",
        "islands",
        "mountains",
        "peninsula",
        "province",
        "region",
        "city",
        "bay",
        "ocean",
        "desert",
    ]
)
"""Words that a place's name is often written without."""


def of_place(place: Place) -> Name:
    words = tuple(place.name.split())
    return Name("LOCATION", place.name, words, "".join(words), suffix=place.kind, place=place)


def senses(text: str) -> tuple[Place, ...]:
    """The well-known places that a writing can mean. "State of Georgia" can mean only the state."""
    words, known = fold(text), word_lists.known_places()
    if found := known.get("".join(words)):
        return found[::-1] if text == "La." else found
    if words[1:2] == ("of",) and words[0] in word_lists.PLACE_KINDS:
        words = (*words[2:], words[0])
    return tuple(place for place in known.get("".join(words[:-1]), ()) if place.kind == words[-1])


def parse(text: str) -> Name:
    if found := senses(text):
        return of_place(found[0])
    words = [word_lists.SPELLINGS.get(word, word) for word in fold(text)]
    if len(words) > 2 and words[1] == "of" and words[0] in word_lists.PLACE_KINDS:
        words = words[2:] if words[0] in {"city", "town", "village"} else [*words[2:], words[0]]
    if len(words) > 1 and words[0] == "river":
        words = [*words[1:], "river"]
    kind = words[-1] if len(words) > 1 and words[-1] in word_lists.PLACE_KINDS | _FEATURES else ""
    initials = frozenset({"".join(word[0] for word in words)} if len(words) > 1 else ())
    is_acronym = len(words) == 1 and len(words[0]) < 5 and text.isupper()
    standard = " ".join(words)
    return Name(
        "LOCATION",
        standard.upper() if is_acronym else standard,
        tuple(words),
        "".join(words),
        suffix=kind,
        initials=initials,
        is_acronym=is_acronym,
    )


def _core(name: Name) -> str:
    return "".join(name.words[:-1]) if name.suffix in _FEATURES and not name.place else name.key


def relation(name: Name, other: Name) -> Relation | None:
    """None if the two cannot name one place."""
    if name.key == other.key:
        return ()
    if name.place or other.place:
        return None
    if _core(name) == _core(other):
        return None if name.suffix and other.suffix else (Difference.KIND,)
    if not sounds_alike(name.key, other.key):
        return None
    if name.key.replace("e", "") == other.key.replace("e", "") and name.key[-1] == other.key[-1]:
        return (Difference.RESPELLED,)
    return (Difference.MISTYPED,) if len(name.key) > 5 else None


def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each of `ATTRIBUTES` changed."""
    typical = relation(name, source) is not None or shortens(name, source)
    return change_of(name.key, source.key, typical), change_of(name.suffix, source.suffix)


def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first is a way of writing the second."""
    if short.place or long.place:
        return short.key == long.key
    if short.is_acronym and short.key in long.initials:
        return True
    return relation(short, long) is not None or (len(short.key) > 6 and is_slip(short.key, long.key))


def blocks(name: Name) -> list[str]:
    return [] if name.place else [f"@{skeleton(_core(name))}"]


searches = blocks
