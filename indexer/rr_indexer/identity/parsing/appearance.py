"""One entry to the name logic of all types, with every answer cached."""

from functools import lru_cache
from typing import Protocol

from rr_indexer.identity.parsing import organisations, people, places, word_lists
from rr_indexer.identity.parsing.name import CACHED, Change, Name, Relation

LONGEST_NAME = 200
"""Only this many characters of a name are read."""


class _Logic(Protocol):
    @property
    def ATTRIBUTES(self) -> tuple[str, ...]: ...  # noqa: N802
    def parse(self, text: str) -> Name: ...
    def changes(self, name: Name, source: Name) -> tuple[Change, ...]: ...
    def relation(self, name: Name, other: Name) -> Relation | None: ...
    def shortens(self, short: Name, long: Name) -> bool: ...
    def blocks(self, name: Name) -> list[str]: ...
    def searches(self, name: Name) -> list[str]: ...


LOGIC: dict[str, _Logic] = {
    "PERSON": people,
    "ORGANIZATION": organisations,
    "LOCATION": places,
    "MISC": organisations,  # laws, works and events are shortened as organisations are
}


@lru_cache(maxsize=CACHED)
def parse(text: str, kind: str) -> Name:
    return LOGIC[kind].parse(text[:LONGEST_NAME])


def as_type(name: Name, kind: str) -> Name:
    return name if LOGIC[name.type] is LOGIC[kind] else parse(name.text, kind)


@lru_cache(maxsize=CACHED)
def key_and_country(name: Name) -> tuple[str, str]:
    """The key under which the archive counts a name, whatever its type; and the country that it states.

    "U.S. Senate" has the key of "Senate", since it is the same name with its country said aloud.
    """
    if name.place:
        return name.key, ""
    if name.type == "PERSON":
        kept = (word for word in name.text.split() if word not in word_lists.JOINING_WORDS)
        return "".join(word_lists.SPELLINGS.get(w, w) if len(w) > 1 else w for w in kept) or name.key, ""
    body = as_type(name, "ORGANIZATION")
    country, rest = organisations.state_body(body.words)
    if country and not body.suffix:
        return "".join(rest), country
    return body.key, ""


@lru_cache(maxsize=CACHED)
def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each attribute of `source` changed to give `name`, which is of the same type."""
    return LOGIC[name.type].changes(name, source)


@lru_cache(maxsize=CACHED)
def relation(name: Name, other: Name) -> Relation | None:
    """How two writings differ, read as names of the second's type. None if they do not look related."""
    return LOGIC[other.type].relation(as_type(name, other.type), other)


@lru_cache(maxsize=CACHED)
def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first may be a way of writing the second."""
    return short.key == long.key or LOGIC[long.type].shortens(as_type(short, long.type), long)


@lru_cache(maxsize=CACHED)
def blocks(name: Name) -> tuple[str, ...]:
    """The blocking keys under which a name is filed."""
    surname = [f"{name.words[-1]} *"] if name.type == "PERSON" and len(name.words) > 1 else []
    return (*surname, *LOGIC[name.type].blocks(name))


@lru_cache(maxsize=CACHED)
def searches(name: Name) -> tuple[str, ...]:
    """The blocking keys under which to look for other writings of a name."""
    return tuple(dict.fromkeys(LOGIC[name.type].searches(name)))
