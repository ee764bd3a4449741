"""Which other writings of a typed name are worth searching for, and at what boost."""

from collections.abc import Sequence

from rr_expansion.archive.knowledge import Writing
from rr_expansion.meaning.reading import Reading
from rr_expansion.parse.spans import QuerySpan
from rr_expansion.parse.words import contains

_MOST = 4


def typed_weight(reading: Reading, name: QuerySpan) -> float:
    return 1 + reading.settings.phrase_bonus if len(name.words) > 1 else 1.0


def boosted(reading: Reading, span: QuerySpan, writing: Writing, weight: float) -> tuple[str, float]:
    """Cancels the writing's own IDF, or a rare one would outrank what was typed."""
    idf = reading.frequencies.weight
    return writing.text, weight * idf(span.words) / idf(writing.words)


def worth_adding(span: QuerySpan, writings: Sequence[Writing]) -> list[Writing]:
    """The first few that can match where neither what was typed nor another of them does."""
    forms = [span.words, *(writing.words for writing in writings if writing.words)]
    kept: dict[tuple[str, ...], Writing] = {}
    for writing in writings:
        words = writing.words
        covered = any(len(form) < len(words) and contains(words, form) for form in forms)
        if words and words != span.words and not covered:
            kept.setdefault(words, writing)
    return list(kept.values())[:_MOST]
