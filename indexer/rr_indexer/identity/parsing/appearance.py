"""One entry to the name logic of all three types, with every answer cached."""

from functools import lru_cache
from typing import Protocol

from rr_indexer.identity.parsing import organisations, people, places
from rr_indexer.identity.parsing.name import CACHED, Change, Name
from rr_mappings.documents import NAME_TYPES, NameType

LONGEST_NAME = 200
"""Only this many characters of a name are read."""


class _Logic(Protocol):
    @property
    def ATTRIBUTES(self) -> tuple[str, ...]: ...  # noqa: N802
    def parse(self, text: str) -> Name: ...
    def changes(self, name: Name, source: Name) -> tuple[Change, ...]: ...
    def odds(self, name: Name, source: Name) -> float | None: ...
    def shortens(self, short: Name, long: Name) -> bool: ...
    def blocks(self, name: Name) -> list[str]: ...
    def searches(self, name: Name) -> list[str]: ...


LOGIC: dict[NameType, _Logic] = {"PERSON": people, "ORGANIZATION": organisations, "LOCATION": places}
_TYPES = {kind[0]: kind for kind in NAME_TYPES}


@lru_cache(maxsize=CACHED)
def parse(text: str, kind: NameType) -> Name:
    return LOGIC[kind].parse(text[:LONGEST_NAME])


def packed(name: Name) -> str:
    """A name as a profile keeps it: its type's initial, then its standard writing."""
    return name.type[0] + name.text


@lru_cache(maxsize=CACHED)
def unpacked(text: str) -> Name:
    return parse(text[1:], _TYPES[text[0]])


def as_type(name: Name, kind: NameType) -> Name:
    return name if name.type == kind else parse(name.text, kind)


@lru_cache(maxsize=CACHED)
def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each attribute of `source` changed to give `name`, which is of the same type."""
    return LOGIC[name.type].changes(name, source)


@lru_cache(maxsize=CACHED)
def odds(name: Name, source: Name) -> float | None:
    """Log odds, from the writings alone, that two documents mean one entity. None if they cannot."""
    if name.type != source.type and name.key == source.key:
        return min(LOGIC[one.type].odds(one, one) or 0 for one in (name, source))
    retyped = as_type(name, source.type)
    # A name of the wrong type must be the same name, or else a person's surname or full name.
    if name.type != source.type and retyped.key != source.key:
        if source.type != "PERSON" or name.place or name.is_acronym or len(source.words) == 1:
            return None
        if retyped.words[-1] != source.words[-1]:
            return None
    return LOGIC[source.type].odds(retyped, source)


@lru_cache(maxsize=CACHED)
def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first is a way of writing the second."""
    return short.key == long.key or LOGIC[long.type].shortens(as_type(short, long.type), long)


@lru_cache(maxsize=CACHED)
def blocks(name: Name) -> tuple[str, ...]:
    """The blocking keys of an entity that goes by this name."""
    surname = [f"{name.words[-1]} *"] if name.type == "PERSON" else []
    return (f"={name.key}", *surname, *LOGIC[name.type].blocks(name))


@lru_cache(maxsize=CACHED)
def searches(name: Name) -> tuple[str, ...]:
    """The blocking keys under which to look for this name's entity."""
    return tuple(dict.fromkeys((f"={name.key}", *LOGIC[name.type].searches(name))))
