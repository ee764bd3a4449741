"""Turns the senses chosen for a document's uses into its mentions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from rr_indexer.identity.archive.pairs import Node
from rr_indexer.identity.document.reading import JOINED, PARTNERS, TYPES, Reading
from rr_mappings.documents import ENTITY_TYPES, Annotated, Mention, MentionType

Placed = tuple[bool, int, int, Node]
"""Whether it is in the title, its start and end, and its sense."""


def placed(reading: Reading, senses: Sequence[Node | None]) -> list[Placed]:
    """In order. A name that the tagger had cut replaces its parts, and the first of two that overlap wins."""
    whole: list[Placed] = []
    parts: list[Placed] = []
    for use, node in zip(reading.uses, senses, strict=True):
        if node:
            (whole if use.kind in (JOINED, PARTNERS) else parts).extend([(*at, node) for at in use.places()])
    kept: list[Placed] = []
    for each in sorted(whole + parts, key=lambda each: (each[0], each[1], -each[2])):
        if not kept or kept[-1][0] != each[0] or kept[-1][2] <= each[1]:
            kept.append(each)
    return kept


def with_names(annotated: Annotated, names: Sequence[Placed], redirects: Mapping[str, str]) -> Annotated:
    """The document with these names in place of those that it had. Its dates and amounts stay."""

    def mentions(old: Sequence[Mention], side: bool) -> tuple[Mention, ...]:
        new = [
            Mention(
                start, end, cast(MentionType, TYPES[sense.type]), redirects.get(sense.entity, sense.entity)
            )
            for in_title, start, end, node in names
            if in_title == side
            for sense in [node.sense]
        ]
        new += [mention for mention in old if mention.type not in ENTITY_TYPES]
        return tuple(sorted(new, key=lambda mention: mention.start))

    return replace(
        annotated,
        mentions=mentions(annotated.mentions, False),
        title_mentions=mentions(annotated.title_mentions, True),
    )
