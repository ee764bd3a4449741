"""An entity as the sum of its sightings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rr_indexer.identity.archive.profile import Profile, commonest
from rr_indexer.identity.document.chains import Evidence, evidence_of
from rr_indexer.identity.document.grouping import commonest_type
from rr_indexer.identity.document.occurrences import Occurrence, read_occurrences
from rr_indexer.identity.document.surroundings import description_of, topic_words
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.organisations import spells_out
from rr_mappings.documents import NAME_TYPES, Annotated, NameType
from rr_mappings.entities import Entity, Sighting, Variant

_DESCRIPTIONS = 8
_DESCRIPTION_SHARE = 0.1
"""A phrase seen once or twice describes an entity only if it is in this share of its documents."""
_FULL_NAME_SHARE = 0.005
"""A longer writing names the entity only if it has this share of the commonest one's mentions."""


def _variants(counts: Mapping[str, int]) -> tuple[Variant, ...]:
    return tuple(Variant(*item) for item in commonest(counts, len(counts)).items())


def _to_json(evidence: Evidence, description: str) -> dict[str, object]:
    values = {
        "head": evidence.head,
        "forms": " ".join(evidence.forms),
        "terms": " ".join(evidence.terms),
        "gender": evidence.gender,
        "region": evidence.region,
        "apart": evidence.apart,
        "description": description,
    }
    return {name: value for name, value in values.items() if value}


def _from_json(sighting: Sighting) -> Evidence:
    stored = sighting.evidence
    return Evidence(
        stored.get("head") or sighting.type[0] + parse(sighting.variants[0].text, sighting.type).text,
        tuple(stored.get("forms", "").split()),
        tuple(stored.get("terms", "").split()),
        stored.get("gender", ""),
        stored.get("region", ""),
        (sighting.date or "")[:4],
        stored.get("apart", False),
    )


def sightings_of(annotated: Annotated) -> list[Sighting]:
    """One sighting for each entity that the document mentions."""
    document = annotated.document
    by_entity: dict[str, list[Occurrence]] = defaultdict(list)
    everyone = read_occurrences(annotated)
    for one in everyone:
        if one.mention.entity:
            by_entity[one.mention.entity].append(one)
    topic = topic_words(document) if by_entity else ()
    sightings = []
    for entity, members in by_entity.items():
        first = next((one for one in members if not one.in_headline and len(one.name.words) > 1), members[0])
        evidence = _to_json(evidence_of(members, everyone, topic, document.date), description_of(first))
        writings = [one.writing for one in members]
        variants = _variants(Counter(writings)) if len(members) > 1 else (Variant(writings[0], 1),)
        sightings.append(
            Sighting(document.id, entity, commonest_type(members), variants, document.date, evidence)
        )
    return sightings


def display_name(variants: tuple[Variant, ...], kind: NameType) -> str:
    """The commonest full writing: "Barack Obama" rather than "Obama", and in mixed case if there is one."""
    if len(variants) == 1:
        return variants[0].text
    usual = parse(variants[0].text, kind)

    def rank(variant: Variant) -> tuple[bool, bool, int, int]:
        name, text = parse(variant.text, kind), variant.text
        if usual.place:
            is_full = "".join(text.lower().replace(".", "").replace(",", "").split()) == usual.key
        elif kind == "PERSON":
            is_full = len(name.words) > 1 and len(name.words[0]) > 1 and not name.title
        else:
            is_expansion = usual.is_acronym and usual.key not in name.words and spells_out(usual, name)
            is_full = len(name.words) > 1 and (is_expansion or variant.count * 4 >= variants[0].count)
        is_attested = variant.count >= _FULL_NAME_SHARE * variants[0].count
        return (
            is_full and is_attested,
            not (text.isupper() and not name.is_acronym),
            variant.count,
            -len(text),
        )

    best = max(variants, key=rank).text
    bare, comma, form = best.rpartition(", ")
    return (
        bare
        if comma and form.lower().rstrip(".") in word_lists.LEGAL_FORMS and kind == "ORGANIZATION"
        else best
    )


def _description(counts: Mapping[str, int], documents: int) -> str:
    """The commonest, but "Treasury Secretary" rather than a bare "Secretary" that is little commoner."""

    def rank(text: str) -> tuple[float, str]:
        return counts[text] * (1 if text.lower().rstrip(".") in word_lists.ROLES else 3), text

    usual = (text for text, count in counts.items() if count >= min(3, _DESCRIPTION_SHARE * documents))
    return max(usual, key=rank, default="")


def summarise(base: Entity, sightings: Iterable[Sighting]) -> Entity:
    """The entity with the sightings added. Its id, label, redirect and a name that a user chose are kept."""
    profile = Profile.from_json(base.profile, base.documents)
    writings = {variant.text: variant.count for variant in base.variants}
    types: dict[str, int] = dict(base.profile.get("types", ()))
    descriptions: dict[str, int] = dict(base.profile.get("descriptions", ()))
    dates = [date for date in (base.first_seen, base.last_seen) if date]
    for sighting in sightings:
        profile.add(_from_json(sighting))
        types[sighting.type] = types.get(sighting.type, 0) + 1
        for variant in sighting.variants:
            writings[variant.text] = writings.get(variant.text, 0) + variant.count
        if description := sighting.evidence.get("description"):
            descriptions[description] = descriptions.get(description, 0) + 1
        if sighting.date:
            dates.append(sighting.date)
    if not writings:
        return base
    kind = max(NAME_TYPES, key=lambda kind: types.get(kind, 0))
    variants = _variants(writings)
    stored: dict[str, Any] = profile.to_json() | {"types": types}
    if descriptions:
        stored["descriptions"] = commonest(descriptions, _DESCRIPTIONS)
    return replace(
        base,
        name=base.name if base.renamed else display_name(variants, kind),
        type=kind,
        documents=profile.documents,
        variants=variants,
        description=_description(descriptions, profile.documents),
        first_seen=min(dates, default=None),
        last_seen=max(dates, default=None),
        keys=tuple(Profile.from_json(stored, 0).blocking_keys()),
        profile=stored,
    )
