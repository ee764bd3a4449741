"""A reading: all that one document says about its names. It is stored, so the archive never tags twice."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from pydantic_core import from_json, to_json

from rr_mappings.documents import Annotated

TYPES = {"P": "PERSON", "O": "ORGANIZATION", "L": "LOCATION", "M": "MISC"}
LETTERS = "".join(TYPES)
UNTAGGED = "-"
"""The kind of capitalised words that the tagger passed over."""
JOINED = "+"
"""The kind of neighbouring spots read as one name, which stands only if the archive knows it."""
PARTNERS = "&"
"""As `JOINED`, for two surnames with "and" between them."""
LOWER_CASE = "_"
"""The kind of a short, rare word in lower case, which shows that the same in capitals is no name."""
MERE_HINTS = UNTAGGED + JOINED + PARTNERS + LOWER_CASE


class Tie(IntEnum):
    """How a writing stands to the longer ones in its document."""

    FREE = 0
    BOUND = 1
    """It is short for the one longer name."""
    ONE_OF = 2
    """It is short for one of them."""
    OPEN = 3
    """It may be short for one of them, or a name in its own right."""


class Use(NamedTuple):
    """The mentions in one document that share a key and a meaning.

    Lists are strings with spaces, because an archive's million uses are in memory at once.
    """

    key: str
    text: str
    """The fullest of its writings."""
    kind: str
    """A letter of `TYPES`, or of `MERE_HINTS`."""
    spans: str
    """Each start and end. A start in the title is written as -1 - start."""
    shares: str = "0000"
    """The tagger's belief in each of `TYPES`, from 0 to 9."""
    cues: str = ""
    """What stands before (<) and after (>) it."""
    setting: int = 0
    firmness: int = 0
    tie: int = 0
    longer: Sequence[int] = ()
    """The places in the reading of the names that it may shorten, likeliest first."""
    shorter: Sequence[int] = ()
    """The places of the uses for which this one is the likeliest longer name."""
    near: str = ""
    """Telling words close to a person's name."""
    gender: str = ""
    region: str = ""
    """The state or country that the document puts it in."""
    aliases: str = ""
    """The keys of names that the document says are the same, as by "(IMF)" or "also known as"."""
    apart: str = ""
    """The keys of similar names that the document uses for something else."""

    def places(self) -> Iterator[tuple[bool, int, int]]:
        """Whether each mention is in the title, its start and its end."""
        numbers = map(int, self.spans.split())
        return ((n < 0, -1 - n if n < 0 else n, end) for n, end in zip(numbers, numbers, strict=True))


class Reading(NamedTuple):
    document: str
    uses: Sequence[Use]
    topic: Sequence[str]
    """The words that most set the document apart, best first."""
    regions: Mapping[str, int]
    """Mentions of each state and country."""
    year: int
    """Zero if it has no date."""

    def keys_used(self) -> list[str]:
        return list(dict.fromkeys(use.key for use in self.uses))


_DEFAULTS = [Use._field_defaults.get(field) for field in Use._fields]


def _trimmed(use: Use) -> tuple[object, ...]:
    length = len(use)
    while use[length - 1] == _DEFAULTS[length - 1]:
        length -= 1
    return use[:length]


def packed(reading: Reading) -> str:
    uses = [_trimmed(use) for use in reading.uses]
    return to_json([uses, " ".join(reading.topic), reading.regions, reading.year]).decode()


def unpacked(document: str, text: str) -> Reading:
    uses, topic, regions, year = from_json(text, cache_strings=True)
    return Reading(document, [Use(*use) for use in uses], list(map(sys.intern, topic.split())), regions, year)


def topic_in(text: str) -> list[str]:
    """The topic of a packed reading, without the cost of its uses."""
    topic: str = from_json(text)[1]
    return topic.split()


def with_reading(annotated: Annotated, reading: Reading) -> Annotated:
    return replace(annotated, reading=packed(reading), writings=tuple(reading.keys_used()))
