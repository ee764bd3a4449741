"""What a person should look at: entities that may be one, and writings that may not belong."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from rr_indexer.identity.archive.log_odds import context_odds
from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.parsing.appearance import odds, parse, searches, shortens, unpacked
from rr_indexer.identity.parsing.name import Name
from rr_mappings.entities import Entity

_BLOCK = 12
"""Of the entities under one key, only this many of the largest are worth a person's time."""
_ALREADY_REFUSED = -2.0
_LEAST = 0.05
_SHARED_WRITING = 0.2


@dataclass(frozen=True, slots=True)
class Doubt:
    action: Literal["merge", "split"]
    """The correction to make if the doubt is borne out."""
    entity: Entity
    other: Entity | None
    variant: str
    """The writing to split off."""
    reason: str
    weight: float
    """How likely the doubt is to be right, times the documents that it would change."""


def _own_name(entity: Entity) -> Name:
    """As documents write it: the name shown may be a user's, and does not tell a state from its city."""
    return unpacked(Profile.from_json({"heads": entity.profile["heads"]}, entity.documents).typical().head)


def _duplicate(large: Entity, small: Entity) -> Doubt | None:
    one, other = _own_name(small), _own_name(large)
    fit = odds(one, other)
    reason = "the same name" if one.key == other.key else "names that fit"
    writings = {variant.text: variant.count for variant in large.variants}
    usual = small.variants[0].text
    if fit is None and writings.get(usual, 0) >= _SHARED_WRITING * large.mentions and usual.isupper():
        fit, reason = 0.0, f'both are written "{usual}"'
    if fit is None:
        return None
    profile, smaller = (Profile.from_json(each.profile, each.documents) for each in (large, small))
    if one.suffix != other.suffix and (profile.apart or smaller.apart):
        return None
    if context := context_odds(smaller.typical(), profile):
        fit += context
        reason += ", in similar stories" if context > 0 else ", in different stories"
    chance = 1 / (1 + math.exp(-fit - _ALREADY_REFUSED))
    return Doubt("merge", large, small, "", reason, chance * small.documents) if chance > _LEAST else None


def _duplicates(entities: Sequence[Entity]) -> Iterator[Doubt]:
    """The entities are in order of size, largest first."""
    blocks: dict[str, list[int]] = defaultdict(list)
    for n, entity in enumerate(entities):
        for key in {*entity.keys, *searches(_own_name(entity))}:
            if len(blocks[key]) < _BLOCK:
                blocks[key].append(n)
    for large, small in sorted({pair for block in blocks.values() for pair in combinations(block, 2)}):
        if doubt := _duplicate(entities[large], entities[small]):
            yield doubt


def _strays(entity: Entity) -> Iterator[Doubt]:
    own = _own_name(entity)
    if own.place:
        return
    counts: dict[str, int] = defaultdict(int)
    first: dict[str, tuple[str, Name]] = {}
    for variant in entity.variants:
        name = parse(variant.text, entity.type)
        counts[name.key] += variant.count
        first.setdefault(name.key, (variant.text, name))
    for key, (text, name) in first.items():
        if len(name.words) > 1 and len(own.words) > 1 and not shortens(name, own) and not shortens(own, name):
            documents = counts[key] * entity.documents / entity.mentions
            yield Doubt("split", entity, None, text, "a full name that does not fit", documents / 2)


def doubts(entities: Sequence[Entity]) -> list[Doubt]:
    """Most consequential first."""
    ordered = sorted((one for one in entities if one.variants), key=lambda one: (-one.documents, one.id))
    found = [*_duplicates(ordered), *(doubt for entity in ordered for doubt in _strays(entity))]
    return sorted(found, key=lambda doubt: -doubt.weight)
