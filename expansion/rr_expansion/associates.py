"""Associated terms, chosen for the query as a whole."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rr_expansion.records import Addition
from rr_expansion.words import Frequencies, words_of
from rr_mappings.associations import Entry, spellings


@dataclass(frozen=True, slots=True)
class Voter:
    """A typed name or term that the lexicon has."""

    text: str
    weight: float
    entry: Entry


def associates_of(entry: Entry) -> list[tuple[str, float]]:
    """Nouns, and whatever a user has pinned, each with its strength. Compounds would repeat the nouns."""
    return [
        (each.term.text, each.overlap)
        for each in entry.associates
        if each.pinned or (each.term.kind == "noun" and each.overlap)
    ]


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    words: tuple[str, ...]
    score: float
    sources: Sequence[str]


def suggest(voters: Sequence[Voter], typed: Collection[str], limit: int) -> list[Suggestion]:
    """Each typed term divides its own weight among its associates, so one that several share comes first."""
    scores: dict[str, float] = {}
    sources: dict[str, list[str]] = {}
    for voter in voters:
        associates = associates_of(voter.entry)
        total = sum(strength for _, strength in associates)
        for text, strength in associates:
            scores[text] = scores.get(text, 0) + voter.weight * strength / total
            sources.setdefault(text, []).append(voter.text)
    stems = {stem for word in typed for stem in spellings(word)}
    found: list[Suggestion] = []
    for text in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(found) == limit:
            break
        if not stems.issuperset(words := words_of(text)):
            found.append(Suggestion(text, words, scores[text], sources[text]))
    return found


def weigh(
    suggestions: Sequence[Suggestion], voters: Sequence[Voter], frequencies: Frequencies, weight: float
) -> tuple[Addition, ...]:
    """However rare they are, together they have a fixed weight against a query of one term.

    That grows only as the root of the number of terms, because a long query is its own context.
    """
    total = sum(suggestion.score for suggestion in suggestions)
    weights = [voter.weight for voter in voters]
    together = weight * math.hypot(*weights)
    additions = []
    for each in suggestions if weight else ():
        own = together * each.score / total
        phrases = ((each.text, own / frequencies.weight(each.words)),)
        reason = f"goes with {', '.join(each.sources)}"
        additions.append(
            Addition(f"associate:{each.text}", "associate", each.text, own / sum(weights), reason, phrases)
        )
    return tuple(additions)
