"""What is added for a name: the typed phrase, the entity, and the variants that seldom mean anything else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rr_expansion.archive.knowledge import Known, Writing
from rr_expansion.meaning.namesakes import Namesake
from rr_expansion.meaning.sureness import attested_writings, sureness, usual_writings
from rr_expansion.parse.spans import QuerySpan
from rr_expansion.parse.words import Frequencies, contains
from rr_expansion.records import Addition, Candidate, Concept
from rr_mappings.settings.expansion import ExpansionSettings

_VARIANTS = 4
_PINNED_BONUS = 3.0


@dataclass(frozen=True, slots=True)
class Weigher:
    frequencies: Frequencies
    uses: Mapping[str, int]
    settings: ExpansionSettings

    def name_concept(self, span: QuerySpan, namesakes: Sequence[Namesake]) -> Concept:
        weight = self._typed_weight(span)
        additions = [phrase_addition(span, weight)] if weight > 1 else []
        chosen = [namesake for namesake in namesakes if namesake.chosen]
        for namesake in chosen:
            belief = 1.0 if namesake.pinned else namesake.share / chosen[0].share
            if self.settings.entity_bonus:
                additions.append(self._entity(span, namesake, belief))
            if self.settings.variant_weight:
                additions += self._variants(span, namesake.known, belief)
        distinct = {addition.id: addition for addition in reversed(additions)}
        candidates = tuple(map(_candidate, namesakes))
        return Concept(
            span.text, span.start, span.end, "name", candidates, tuple(reversed(distinct.values()))
        )

    def _typed_weight(self, span: QuerySpan) -> float:
        return 1 + self.settings.phrase_bonus if len(span.words) > 1 else 1.0

    def _entity(self, span: QuerySpan, namesake: Namesake, belief: float) -> Addition:
        """Within the entity's own documents, even "Smith" is safe."""
        known = namesake.known
        bonus = _PINNED_BONUS if namesake.pinned else self.settings.entity_bonus * belief
        weight = self._typed_weight(span) * (1 + bonus)
        other_weight = weight * self.settings.variant_weight * belief
        usual = usual_writings(known)
        others = _shortest(span, usual)[:_VARIANTS] if other_weight else []
        phrases = ((span.text, weight), *(self._boosted(span, other, other_weight) for other in others))
        if namesake.pinned:
            reason = "pinned"
        else:
            reason = f"{namesake.share:.0%} likely to be what '{span.text}' means"
            reason += f", given '{' '.join(namesake.clues)}'" if namesake.clues else ""
        return Addition(f"entity:{known.id}", "entity", known.name, weight, reason, phrases, known.id)

    def _variants(self, span: QuerySpan, known: Known, belief: float) -> Iterator[Addition]:
        attested = attested_writings(known)
        sure = {writing: sureness(known, writing, self.uses, self.frequencies) for writing in attested}
        safe = [writing for writing in sure if sure[writing] >= self.settings.min_sureness]
        weight = self._typed_weight(span) * self.settings.variant_weight * belief
        for writing in _shortest(span, safe)[:_VARIANTS]:
            reason = f"means {known.name} in {sure[writing]:.0%} of its uses"
            phrases = (self._boosted(span, writing, weight),)
            yield Addition(
                f"variant:{' '.join(writing.words)}", "variant", writing.text, weight, reason, phrases
            )

    def _boosted(self, span: QuerySpan, writing: Writing, weight: float) -> tuple[str, float]:
        """Cancels the writing's own IDF, or a rare one would outrank what was typed."""
        return writing.text, weight * self.frequencies.weight(span.words) / self.frequencies.weight(
            writing.words
        )


def phrase_addition(span: QuerySpan, weight: float) -> Addition:
    reason = "the typed words, together"
    return Addition(f"phrase:{span.key}", "phrase", span.text, weight, reason, ((span.text, weight),))


def _shortest(span: QuerySpan, writings: Sequence[Writing]) -> list[Writing]:
    """Those that can match where neither what was typed nor another of them does."""
    forms = [span.words, *(writing.words for writing in writings if writing.words)]
    kept: dict[tuple[str, ...], Writing] = {}
    for writing in writings:
        words = writing.words
        covered = any(len(form) < len(words) and contains(words, form) for form in forms)
        if words and words != span.words and not covered:
            kept.setdefault(words, writing)
    return list(kept.values())


def _candidate(namesake: Namesake) -> Candidate:
    known = namesake.known
    about = known.id, known.name, known.type, known.description, known.documents
    return Candidate(*about, namesake.share, namesake.chosen, namesake.pinned)
