"""A chain: the mentions of one entity in one document, with all the evidence that they carry.

Reading chains needs only the document, so worker processes can do it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from rr_indexer.identity.document.grouping import commonest_type, fullness, group_mentions
from rr_indexer.identity.document.occurrences import Occurrence, Position, read_occurrences
from rr_indexer.identity.document.surroundings import nearby_words, topic_words
from rr_indexer.identity.parsing.appearance import packed, shortens
from rr_indexer.identity.parsing.name import Name
from rr_indexer.identity.parsing.organisations import country_of
from rr_mappings.documents import Annotated, Mention

_RIVALS = 20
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
    acronym: str = ""
    """The key of an acronym that the document uses for an organisation that it spells out."""


@dataclass(frozen=True, slots=True)
class Chain:
    document: str
    positions: tuple[Position, ...]
    evidence: Evidence
    perhaps: tuple[int, ...] = ()
    """The places, among the document's chains, of longer names that this one may shorten."""
    may_be_another: bool = False
    rivals: tuple[int, ...] = ()
    """The places of other people with the same surname."""


def _is_apart(name: Name, members: list[Occurrence], everyone: list[Occurrence]) -> bool:
    own = {one.position for one in members}
    others = (one.name for one in everyone if one.position not in own)
    return any(other.type == "PERSON" and not other.suffix and shortens(other, name) for other in others)


def _head(members: list[Occurrence]) -> Occurrence:
    """The fullest mention that agrees with the usual one, and so is not a tagger's overlong span."""
    first = {one.name: one for one in reversed(members)}
    if len(first) == 1:
        return members[0]
    kind = commonest_type(members)
    first = {name: one for name, one in first.items() if name.type == kind}
    full = Counter(one.name for one in members if one.name in first and len(one.name.words) > 1)
    usual = max(full, key=lambda name: (full[name], -len(name.words)), default=None)
    agreeing = [name for name in first if not usual or name.words[-1] == usual.words[-1]]
    return first[max(agreeing, key=fullness)]


def evidence_of(
    members: list[Occurrence], everyone: list[Occurrence], topic: tuple[str, ...], date: str | None
) -> Evidence:
    fullest = _head(members) if len(members) > 1 else members[0]
    name = fullest.name
    kind = name.type
    forms = tuple({one.name.key: None for one in members if one.name.key != name.key})
    year = (date or "")[:4]
    if name.place:
        return Evidence(packed(name), forms, year=year)
    if kind == "PERSON":
        words = (*nearby_words(fullest), *topic)
        gender = name.gender or next((one.gender for one in members if one.gender), "")
    else:
        words, gender = topic[:_TOPIC_WORDS_OF_OTHERS], ""
    terms = tuple(filterfalse(name.words.__contains__, dict.fromkeys(words)))
    if kind == "ORGANIZATION":
        region = country_of(name)
    else:
        region = next((one.region for one in members if one.region), "")
    apart = kind == "PERSON" and bool(name.suffix) and _is_apart(name, members, everyone)
    acronym = ""
    if forms and kind == "ORGANIZATION" and len(name.words) > 1:
        shorter = (one.name for one in members if one.name.is_acronym and one.name.key not in name.words)
        acronym = next((short.key for short in shorter), "")
    return Evidence(packed(name), forms, terms, gender, region, year, apart, acronym)


def read_chains(annotated: Annotated) -> list[Chain]:
    document = annotated.document
    everyone = read_occurrences(annotated)
    groups = group_mentions(everyone)
    topic = topic_words(document) if groups else ()
    places = {group: n for n, group in enumerate(groups)}
    families = defaultdict(list)
    for group, n in places.items():
        if group.name.type == "PERSON" and not group.perhaps:
            families[group.name.words[-1]].append(n)
    rivals = {
        n: tuple(other for other in family[:_RIVALS] if other != n)
        for family in families.values()
        if len(family) > 1
        for n in family
    }
    return [
        Chain(
            document.id,
            tuple(one.position for one in group.members),
            evidence_of(group.members, everyone, topic, document.date),
            tuple(places[longer] for longer in group.perhaps),
            group.may_be_another,
            rivals.get(n, ()),
        )
        for group, n in places.items()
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
