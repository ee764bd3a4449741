"""Which entities a name most probably means: P(entity) P(name | entity)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rr_indexer.identity.parsing.appearance import odds, parse, searches
from rr_indexer.identity.parsing.name import Name
from rr_mappings.documents import NAME_TYPES, NameType
from rr_mappings.entities import Entity
from rr_mappings.keys import name_key

_UNSEEN = 0.2
"""The share of P(name | entity) that is kept for writings by their fit, whether seen or not."""
_SURNAME = 0.5
_OTHER_FORM = 0.05


@dataclass(frozen=True, slots=True)
class Candidate:
    entity: Entity
    score: float
    """The probability that the name means this entity. The scores of a ranking add up to 1."""
    attested: bool
    """Whether a document or a user has written the entity's name so, apart from case and punctuation."""


def _read(name: str, kind: NameType) -> Name:
    """Queries are often in lower case, so one short word may be an acronym."""
    return parse(name.upper() if kind == "ORGANIZATION" and name.islower() else name, kind)


def lookup_keys(name: str) -> list[str]:
    """The blocking keys of the entities that a name can mean, besides those with its `name_key`."""
    return list(dict.fromkeys(key for kind in NAME_TYPES for key in searches(_read(name, kind))))


def _fit(name: Name, entity: Entity) -> float:
    """How well the name fits the entity's own, whether or not anyone has written it so."""
    own = parse(entity.name, entity.type)
    if name.key == own.key:
        return 1.0
    if odds(name, own) is None or (name.suffix and not own.suffix and entity.type == "PERSON"):
        return 0.0
    if entity.type == "PERSON" and len(own.words) == 1 and len(name.words) > 1:
        return 0.0
    return _SURNAME if entity.type == "PERSON" and len(name.words) == 1 else _OTHER_FORM


def rank_entities(
    name: str, entities: Iterable[Entity], documents: Mapping[str, int] | None = None
) -> list[Candidate]:
    """Those of the entities that the name can mean, most probable first. Profiles are not needed.

    `documents` replaces each entity's own count, by id, to rank for a period.
    """
    key = name_key(name)
    weighed = {}
    for entity in entities:
        prior = entity.documents if documents is None else documents.get(entity.id, 0)
        if entity.redirect or not prior or not entity.variants:
            continue
        read = _read(name, entity.type)
        attested = sum(variant.count for variant in entity.variants if name_key(variant.text) == key)
        alike = attested or sum(
            v.count for v in entity.variants if parse(v.text, entity.type).key == read.key
        )
        likelihood = (1 - _UNSEEN) * alike / entity.mentions + _UNSEEN * _fit(read, entity)
        if likelihood:
            weighed[entity.id] = entity, prior * likelihood, bool(attested) or name_key(entity.name) == key
    total = sum(weight for _, weight, _ in weighed.values())
    ranked = [Candidate(entity, weight / total, attested) for entity, weight, attested in weighed.values()]
    return sorted(ranked, key=lambda candidate: (-candidate.score, candidate.entity.id))
