"""A chain: the mentions of one entity in one document, with all the evidence that they carry.

Reading chains needs only the document, so worker processes can do it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rr_indexer.identity.appearance import packed, shortens
from rr_indexer.identity.grouping import commonest_type, fullness, group_mentions
from rr_indexer.identity.name import Name
from rr_indexer.identity.occurrences import Occurrence, Position, read_occurrences
from rr_indexer.identity.surroundings import nearby_words, topic_words
from rr_mappings.documents import Annotated, Mention

_TOPIC_WORDS_OF_OTHERS = 16
"""Organisations and places have fewer namesakes than people, and keep less context."""


@dataclass(frozen=True, slots=True)
class Evidence:
    head: str
    """The fullest name, packed."""
    forms: tuple[str, ...] = ()
    """The keys of the other names."""
    terms: tuple[str, ...] = ()
    gender: str = ""
    region: str = ""
    year: str = ""
    apart: bool = False
    """Whether the document has the name without its "Jr." as well, and means somebody else by that."""


@dataclass(frozen=True, slots=True)
class Chain:
    document: str
    positions: tuple[Position, ...]
    evidence: Evidence
    perhaps: tuple[int, ...] = ()
    """The places, among the document's chains, of longer names that this one may shorten."""
    may_be_another: bool = False


def _is_apart(name: Name, members: list[Occurrence], everyone: list[Occurrence]) -> bool:
    own = {one.position for one in members}
    others = (one.name for one in everyone if one.position not in own)
    return any(other.type == "PERSON" and not other.suffix and shortens(other, name) for other in others)


def evidence_of(
    members: list[Occurrence], everyone: list[Occurrence], topic: tuple[str, ...], date: str | None
) -> Evidence:
    kind = commonest_type(members)
    fullest = members[0]
    if len(members) > 1:
        fullest = max(members, key=lambda one: (one.name.type == kind, fullness(one.name)))
    name = fullest.name
    forms = tuple({one.name.key: None for one in members if one.name.key != name.key})
    year = (date or "")[:4]
    if name.place:
        return Evidence(packed(name), forms, year=year)
    if kind == "PERSON":
        words = (*nearby_words(fullest), *topic)
        gender = name.gender or next((one.gender for one in members if one.gender), "")
    else:
        words, gender = topic[:_TOPIC_WORDS_OF_OTHERS], ""
    terms = tuple(word for word in dict.fromkeys(words) if word not in name.words)
    region = next((one.region for one in members if one.region), "")
    apart = kind == "PERSON" and bool(name.suffix) and _is_apart(name, members, everyone)
    return Evidence(packed(name), forms, terms, gender, region, year, apart)


def read_chains(annotated: Annotated) -> list[Chain]:
    document = annotated.document
    everyone = read_occurrences(annotated)
    groups = group_mentions(everyone)
    topic = topic_words(document) if groups else ()
    places = {group: n for n, group in enumerate(groups)}
    return [
        Chain(
            document.id,
            tuple(one.position for one in group.members),
            evidence_of(group.members, everyone, topic, document.date),
            tuple(places[longer] for longer in group.perhaps),
            group.may_be_another,
        )
        for group in groups
    ]


def with_entities(annotated: Annotated, entities: Mapping[Position, str | None]) -> Annotated:
    """The document, with the entity of each mention at one of the positions replaced."""

    def updated(mentions: Sequence[Mention], in_title: bool) -> tuple[Mention, ...]:
        return tuple(
            Mention(
                m.start, m.end, m.type, entities.get((in_title, m.start), m.entity), m.phase, m.rule, m.value
            )
            for m in mentions
        )

    return replace(
        annotated,
        mentions=updated(annotated.mentions, False),
        title_mentions=updated(annotated.title_mentions, True),
    )
