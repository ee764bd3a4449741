"""Which of the entities that bear a name is meant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nsmallest

from rr_expansion.archive.knowledge import Known
from rr_expansion.meaning.bearers import Bearer
from rr_mappings.settings.expansion import ExpansionSettings

_CONTEXT_ODDS = 20.0
"""How much likelier a namesake becomes for each of the query's other words that is common in its stories."""
_LEAST_SHARE = 0.1
_LISTED = 8


@dataclass(frozen=True, slots=True)
class Namesake:
    known: Known
    share: float
    clues: tuple[str, ...]
    """The query's other words that speak for it."""
    chosen: bool
    pinned: bool


def rank_namesakes(
    bearers: Sequence[Bearer], other_words: Sequence[str], pins: Collection[str], settings: ExpansionSettings
) -> list[Namesake]:
    """The likeliest first, by P(entity) P(name | entity) and the query's other words."""
    spaced = [f" {word} " for word in other_words]
    scored = []
    for known, uses in bearers:
        clues = [word for word in spaced if word in known.context]
        prior = max(known.documents, 1) * uses / known.mentions if settings.prominence else 1
        scored.append((-prior * _CONTEXT_ODDS ** len(clues), known.id, known, clues))
    total = sum(each[0] for each in scored)
    listed = nsmallest(max(_LISTED, settings.namesakes), scored)
    listed += [each for each in scored if each[1] in pins and each not in listed]
    any_pinned = any(each[1] in pins for each in listed)
    ranked = []
    for place, (score, id, known, clues) in enumerate(listed):
        likely = place < settings.namesakes and score / listed[0][0] >= _LEAST_SHARE
        chosen = id in pins if any_pinned else likely
        ranked.append(Namesake(known, score / total, tuple(map(str.strip, clues)), chosen, id in pins))
    return ranked
