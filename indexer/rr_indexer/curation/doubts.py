"""What a person should look at: the links between writings that the resolver found hardest to call."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from rr_indexer.identity.archive.candidates import nodes_of
from rr_indexer.identity.archive.clustering import by_size
from rr_indexer.identity.archive.pairs import Node
from rr_indexer.identity.archive.reasons import in_words
from rr_indexer.identity.archive.records import Ref, Writing
from rr_mappings.entities import Entity

_SURE = 2.0
"""A link with better log odds than this is not worth a person's time."""
_NAMESAKES = 0.2
"""The chance given to two people of one name being one, when their stories were judged too different."""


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


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _merge(one: Entity, other: Entity, reason: str, chance: float) -> Doubt:
    large, small = sorted((one, other), key=lambda entity: (-entity.documents, entity.id))
    return Doubt("merge", large, small, "", reason, chance * small.documents)


def _of(node: Node, nodes: Mapping[Ref, Node], entities: Mapping[str, Entity]) -> Iterator[Doubt]:
    sense, own = node.sense, entities[node.sense.entity]
    links = [(link, nodes[link.other]) for link in sense.links if link.other in nodes]
    within = [(link, other) for link, other in links if entities[other.sense.entity] is own]
    for link, other in links:
        if (entity := entities[other.sense.entity]) is not own:
            texts = sorted((sense.text, other.sense.text))
            # The reasons are about two writings, which need not be the names shown.
            about = "" if texts == sorted((own.name, entity.name)) else "of “{}” and “{}”, ".format(*texts)
            yield _merge(own, entity, about + in_words(link.reasons), _chance(min(link.score, 0)))
    if within and any(by_size(other) < by_size(node) for _, other in within):
        best = max((link for link, _ in within), key=lambda link: link.score)
        if best.score < _SURE and any(variant.text == sense.text for variant in own.variants):
            reason = f"joined only because {in_words(best.reasons)}"
            yield Doubt("split", own, None, sense.text, reason, _chance(-best.score) * sense.documents)
    usual = nodes.get((node.writing.key, 0))
    if usual and sense.kind == usual.sense.kind == "P" and entities[usual.sense.entity] is not own:
        yield _merge(entities[usual.sense.entity], own, "the same name, in different stories", _NAMESAKES)


def doubts(writings: Iterable[Writing], entities: Mapping[str, Entity]) -> list[Doubt]:
    """Most consequential first. `entities` has the entity that each id now means."""
    nodes = {node.ref: node for node in nodes_of(writings) if node.sense.entity in entities}
    found = sorted(
        (doubt for ref in sorted(nodes) for doubt in _of(nodes[ref], nodes, entities)),
        key=lambda doubt: doubt.weight,
    )
    distinct = {(one.entity.id, one.other and one.other.id, one.variant): one for one in found}
    return sorted(distinct.values(), key=lambda doubt: -doubt.weight)
