"""From the plain words of a query to its concepts and associated terms."""

from collections.abc import Collection, Mapping, Sequence

from rr_expansion.archive.knowledge import Knowledge
from rr_expansion.meaning.bearers import bearers_of, keys_of
from rr_expansion.meaning.namesakes import Namesake, rank_namesakes
from rr_expansion.parse.spans import QuerySpan, longest_first, spans_of
from rr_expansion.parse.syntax import Run
from rr_expansion.parse.words import WORD, Frequencies, words_of
from rr_expansion.records import Addition, Concept, Expansion, Steering
from rr_expansion.sources.associates import Voter, suggest, weigh
from rr_expansion.sources.names import Weigher, phrase_addition
from rr_mappings.associations import Entry, Lexicon
from rr_mappings.settings.expansion import ExpansionSettings

_LONGEST_COMPOUND = 3
_CHARACTERS_A_WORD = 50


def read(
    text: str, runs: Sequence[Run], knowledge: Knowledge, settings: ExpansionSettings, steering: Steering
) -> Expansion:
    if len(text) > _CHARACTERS_A_WORD * settings.max_words or len(WORD.findall(text)) > settings.max_words:
        return Expansion(text)
    spans = [span for run in runs for span in spans_of(run)]
    if not spans:
        return Expansion(text)
    typed = [span.words[0] for span in spans if len(span.words) == 1]
    names = _names(spans, knowledge, knowledge.frequencies(typed), settings, steering)
    chosen = [namesake.known for namesakes in names.values() for namesake in namesakes if namesake.chosen]
    short = [span for span in spans if len(span.words) <= _LONGEST_COMPOUND]
    terms = _terms(short, names, knowledge.lexicon((s.key for s in short), (known.id for known in chosen)))

    # A noun is weighed under the lexicon's spelling: a snapshot has not counted every inflection.
    spelled = {
        s: s.words if s in names or not entry else words_of(entry.term.text) for s, entry in terms.items()
    }
    frequencies = knowledge.frequencies(word for words in spelled.values() for word in words)
    voters = [
        Voter(span.text, frequencies.weight(spelled[span]), knowledge.votes(entry))
        for span, entry in terms.items()
        if entry and spelled[span]
    ]
    suggestions = suggest(voters, typed, settings.associated_terms)

    writings = [writing for known in chosen for writing in known.writings]
    added = [each.words for each in writings] + [each.words for each in suggestions]
    frequencies = knowledge.frequencies(word for words in (typed, *added) for word in words)
    uses = knowledge.uses({writing.key for writing in writings})
    weigher = Weigher(frequencies, uses, settings)
    concepts = tuple(
        weigher.name_concept(span, names[span]) if span in names else _term_concept(span) for span in terms
    )
    associated = weigh(suggestions, voters, frequencies, settings.associated_weight)
    return Expansion(text, concepts, associated, _pairs(spans, names, settings.phrase_bonus))


def _names(
    spans: Sequence[QuerySpan],
    knowledge: Knowledge,
    frequencies: Frequencies,
    settings: ExpansionSettings,
    steering: Steering,
) -> dict[QuerySpan, list[Namesake]]:
    named = knowledge.named(keys_of(spans))
    bearers = {
        span: found for span in spans if (found := bearers_of(span, named, frequencies, steering.pins))
    }
    names = {}
    for span in longest_first(bearers):
        others = sorted({s.key for s in spans if len(s.words) == 1 and s.words[0] not in span.words})
        names[span] = rank_namesakes(bearers[span], others, steering.pins, settings)
    return names


def _terms(
    spans: Sequence[QuerySpan], names: Mapping[QuerySpan, Sequence[Namesake]], lexicon: Lexicon
) -> dict[QuerySpan, Entry | None]:
    """The names, and the longest terms between them, as typed, each with its entry in the lexicon."""
    entries = {
        span: lexicon.of_entity(next(each.known.id for each in namesakes if each.chosen))
        for span, namesakes in names.items()
    }
    for span in spans:
        if all(span.end <= name.start or name.end <= span.start for name in names):
            entry = next((each for each in lexicon.readings(span.key) if not each.term.entity), None)
            if entry or len(span.words) == 1:
                entries[span] = entry
    return {span: entries[span] for span in longest_first(entries)}


def _term_concept(span: QuerySpan) -> Concept:
    return Concept(span.text, span.start, span.end, "compound" if len(span.words) > 1 else "word")


def _pairs(spans: Sequence[QuerySpan], names: Collection[QuerySpan], weight: float) -> tuple[Addition, ...]:
    """A name has a phrase of its own, so pairs within one would count twice."""
    pairs = {
        span.key: span
        for span in spans
        if len(span.words) == 2
        and not any(name.start <= span.start and span.end <= name.end for name in names)
    }
    return tuple(phrase_addition(span, weight) for span in pairs.values() if weight)
