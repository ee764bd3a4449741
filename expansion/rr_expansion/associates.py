"""Associated terms, chosen for the query as a whole."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest

from rr_expansion.records import Addition
from rr_expansion.spans import Span
from rr_expansion.words import Frequencies, words_of
from rr_mappings.associations import Entry, spellings
from rr_mappings.settings.expansion import ExpansionSettings


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    words: tuple[str, ...]
    score: float
    sources: tuple[str, ...]


def suggest(
    entries: Sequence[tuple[Span, Entry]], typed: Collection[str], frequencies: Frequencies, limit: int
) -> list[Suggestion]:
    """Each typed term votes for its associates, with as much say as it has in the query."""
    scores: dict[str, float] = defaultdict(float)
    sources: dict[str, list[str]] = defaultdict(list)
    for span, entry in entries:
        say = frequencies.weight(span.words)
        for associate in entry.associates:
            if associate.term.kind != "entity":
                scores[associate.term.text] += say * associate.overlap
                sources[associate.term.text].append(span.text)
    stems = {stem for word in typed for stem in spellings(word)}
    found = []
    for text in nlargest(limit + len(stems), scores, key=scores.__getitem__):
        words = words_of(text)
        if scores[text] > 0 and not stems.issuperset(words):
            found.append(Suggestion(text, words, scores[text], tuple(sources[text])))
    return found[:limit]


def weigh(
    suggestions: Sequence[Suggestion],
    typed_weight: float,
    frequencies: Frequencies,
    settings: ExpansionSettings,
) -> tuple[Addition, ...]:
    """All together they have a fixed share of the query's weight, however rare they are."""
    total = sum(suggestion.score for suggestion in suggestions)
    odds = settings.associated_share / (1 - settings.associated_share)
    additions = []
    for each in suggestions if odds else ():
        weight = odds * each.score / total
        phrases = ((each.text, weight * typed_weight / frequencies.weight(each.words)),)
        reason = f"goes with {', '.join(each.sources)}"
        additions.append(Addition(f"associate:{each.text}", "associate", each.text, weight, reason, phrases))
    return tuple(additions)
