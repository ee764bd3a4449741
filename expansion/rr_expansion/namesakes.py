"""Whether a span is a name, and whose."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rr_expansion.knowledge import Known
from rr_expansion.spans import Span
from rr_expansion.words import Frequencies
from rr_mappings.settings.expansion import ExpansionSettings

_NAME_SHARE = 0.3
"""One word is a name if it is one in this share of the documents that have it: "bush", but not "trade"."""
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


def is_name(span: Span, bearers: Sequence[Known], frequencies: Frequencies, pins: Collection[str]) -> bool:
    if len(span.words) > 1 or any(known.id in pins for known in bearers):
        return True
    documents = 0
    for known in bearers:
        alike = [writing for writing in known.writings if writing.words == span.words]
        if span.text.isupper() and any(writing.text == span.text for writing in alike):
            return True  # "WHO"
        documents += min(known.documents, sum(writing.count for writing in alike) or known.uses(span.key))
    return documents >= _NAME_SHARE * frequencies.of(span.words[0])


def rank_namesakes(
    span: Span,
    bearers: Sequence[Known],
    other_words: Sequence[str],
    pins: Collection[str],
    settings: ExpansionSettings,
) -> list[Namesake]:
    """The likeliest first. P(e) P(name | e) is in proportion to the mentions of e that are written so."""
    scored = []
    for known in bearers:
        clues = tuple(word for word in other_words if f" {word} " in known.context)
        prior = known.uses(span.key) if settings.prominence else 1
        scored.append((prior * _CONTEXT_ODDS ** len(clues), known, clues))
    scored.sort(key=lambda each: (-each[0], each[1].id))
    total, best = sum(score for score, _, _ in scored), scored[0][0]
    any_pinned = any(known.id in pins for known in bearers)
    ranked = []
    for place, (score, known, clues) in enumerate(scored):
        pinned = known.id in pins
        likely = place < settings.namesakes and score >= _LEAST_SHARE * best
        if pinned or likely or place < _LISTED:
            ranked.append(Namesake(known, score / total, clues, pinned if any_pinned else likely, pinned))
    return ranked
