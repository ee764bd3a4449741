"""A document, and what the stages find in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

NameType = Literal["PERSON", "ORGANIZATION", "LOCATION"]
MentionType = Literal["PERSON", "ORGANIZATION", "LOCATION", "DATE", "TIME", "MONEY", "PERCENT"]
NAME_TYPES: tuple[NameType, ...] = ("PERSON", "ORGANIZATION", "LOCATION")


@dataclass(frozen=True, slots=True)
class Document:
    """One article. A blank line separates the paragraphs of `text`; a title alone is enough."""

    id: str
    text: str = ""
    title: str = ""
    date: str | None = None
    """ISO 8601: a day, or a day and a time."""
    url: str | None = None
    source: str | None = None
    revision: float | None = None
    """The publisher's version number or time of update. A lower one never replaces a higher one."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The user's other fields, as JSON values. They are kept, and not indexed."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A name or a value in a text. Offsets count Unicode code points, and `end` is exclusive."""

    start: int
    end: int
    type: MentionType
    entity: str | None = None
    phase: str = ""
    rule: str = ""
    value: Mapping[str, Any] | None = None
    """The normalised value of a date, time, sum or percentage."""


@dataclass(frozen=True, slots=True)
class Annotated:
    """A document with all that a refit needs, so that nothing is tagged twice."""

    document: Document
    mentions: tuple[Mention, ...] = ()
    title_mentions: tuple[Mention, ...] = ()
    units: str = ""
    """The nouns and their units, packed by the lexicon stage."""

    @property
    def entities(self) -> list[str]:
        """The ids of the entities mentioned, once each, in reading order."""
        return list(dict.fromkeys(m.entity for m in self.title_mentions + self.mentions if m.entity))
