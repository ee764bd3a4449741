"""An entity as the sum of its sightings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any

from rr_indexer.identity.archive.display import best_description, display_name
from rr_indexer.identity.document.descriptions import description_of
from rr_indexer.identity.document.surroundings import topic_words
from rr_indexer.identity.parsing.appearance import blocks, parse
from rr_mappings.documents import ENTITY_TYPES, Annotated, Mention, NameType
from rr_mappings.entities import Entity, Sighting, Variant

_DESCRIPTIONS = 8
_TOPICS = 120
_TOPIC_WORDS_OF_OTHERS = 16
"""Organisations and places have fewer namesakes than people, and keep less context."""
_KEYED_VARIANTS = 8


def _commonest(counts: Mapping[str, int], limit: int) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit])


def _variants(counts: Mapping[str, int]) -> tuple[Variant, ...]:
    return tuple(Variant(*item) for item in _commonest(counts, len(counts)).items())


def _type_of(counts: Mapping[Any, int]) -> NameType:
    return max(ENTITY_TYPES, key=lambda kind: counts.get(kind, 0))


def sightings_of(annotated: Annotated) -> list[Sighting]:
    """One sighting for each entity that the document mentions."""
    document = annotated.document
    by_entity: dict[str, list[tuple[str, Mention]]] = defaultdict(list)
    for text, mentions in ((document.text, annotated.mentions), (document.title, annotated.title_mentions)):
        for mention in mentions:
            if mention.entity:
                by_entity[mention.entity].append((text, mention))
    topic = topic_words(document) if by_entity else ()
    of_people, of_others = " ".join(topic), " ".join(topic[:_TOPIC_WORDS_OF_OTHERS])
    sightings = []
    for entity, members in by_entity.items():
        writings = [" ".join(text[mention.start : mention.end].split()) for text, mention in members]
        variants = _variants(Counter(writings)) if len(members) > 1 else (Variant(writings[0], 1),)
        kind = _type_of(Counter([mention.type for _, mention in members]))
        evidence = {
            "terms": "" if parse(writings[0], kind).place else of_people if kind == "PERSON" else of_others,
            "description": description_of(members, kind),
        }
        stored = {name: value for name, value in evidence.items() if value}
        sightings.append(Sighting(document.id, entity, kind, variants, document.date, stored))
    return sightings


def _topics(stored: Mapping[str, str], added: Iterable[str], own_words: Iterable[str]) -> dict[str, str]:
    """Words by their count, which halves their size. Of equals the later are kept, to follow the news."""
    counts = Counter({word: int(count) for count, words in stored.items() for word in words.split()})
    counts.update(added)
    for word in own_words:
        del counts[word]
    by_count: dict[int, list[str]] = defaultdict(list)
    for word, count in sorted(counts.items(), key=itemgetter(1))[-_TOPICS:]:
        by_count[count].append(word)
    return {str(count): " ".join(words) for count, words in by_count.items()}


def _keys(variants: Iterable[Variant], kind: NameType) -> tuple[str, ...]:
    names = [parse(variant.text, kind) for variant in variants]
    return tuple(dict.fromkeys(key for name in names for key in (f"={name.key}", *blocks(name))))


def summarise(base: Entity, sightings: Iterable[Sighting]) -> Entity:
    """The entity with the sightings added. Its id, label, redirect and a name that a user chose are kept."""
    writings = {variant.text: variant.count for variant in base.variants}
    types: dict[str, int] = dict(base.profile.get("types", ()))
    descriptions: dict[str, int] = dict(base.profile.get("descriptions", ()))
    dates = [date for date in (base.first_seen, base.last_seen) if date]
    terms = []
    for sighting in sightings:
        terms.append(sighting.evidence.get("terms", ""))
        types[sighting.type] = types.get(sighting.type, 0) + 1
        for variant in sighting.variants:
            writings[variant.text] = writings.get(variant.text, 0) + variant.count
        if description := sighting.evidence.get("description"):
            descriptions[description] = descriptions.get(description, 0) + 1
        if sighting.date:
            dates.append(sighting.date)
    if not writings:
        return base
    kind, variants, documents = _type_of(types), _variants(writings), base.documents + len(terms)
    name = display_name(variants, kind)
    words = _topics(base.profile.get("words", {}), " ".join(terms).split(), parse(name, kind).words)
    profile: dict[str, Any] = {"words": words, "types": types}
    if descriptions:
        profile["descriptions"] = _commonest(descriptions, _DESCRIPTIONS)
    return replace(
        base,
        name=base.name if base.renamed else name,
        type=kind,
        documents=documents,
        variants=variants,
        description=best_description(descriptions, documents),
        first_seen=min(dates, default=None),
        last_seen=max(dates, default=None),
        keys=_keys(variants[:_KEYED_VARIANTS], kind),
        profile=profile,
    )
