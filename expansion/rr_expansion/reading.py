"""From the plain words of a query to its concepts and associated terms."""

from collections.abc import Mapping, Sequence

from rr_expansion.associates import suggest, weigh
from rr_expansion.knowledge import Knowledge
from rr_expansion.names import Weigher
from rr_expansion.namesakes import Namesake, is_name, rank_namesakes
from rr_expansion.records import Concept, Expansion, Steering
from rr_expansion.spans import Span, longest_first, spans_of
from rr_expansion.syntax import Run
from rr_expansion.words import WORD, Frequencies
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
    frequencies = knowledge.frequencies(typed)
    names = _names(spans, knowledge, frequencies, settings, steering)
    chosen = [namesake.known for namesakes in names.values() for namesake in namesakes if namesake.chosen]
    short = [span for span in spans if len(span.words) <= _LONGEST_COMPOUND]
    lexicon = knowledge.lexicon((span.key for span in short), (known.id for known in chosen))
    terms = _terms(short, names, lexicon)
    entries = [(span, entry) for span, entry in terms.items() if entry]
    suggestions = suggest(entries, typed, frequencies, settings.associated_terms)

    writings = [writing for known in chosen for writing in known.writings]
    added = [word for each in writings for word in each.words]
    added += [word for each in suggestions for word in each.words]
    frequencies = knowledge.frequencies([*typed, *added])
    weigher = Weigher(frequencies, knowledge.uses({writing.key for writing in writings}), settings)
    concepts = tuple(
        weigher.name_concept(span, names[span]) if span in names else _term_concept(span, weigher)
        for span in sorted(terms, key=lambda span: span.start)
    )
    typed_weight = frequencies.weight(tuple(word for word in typed if frequencies.of(word)))
    return Expansion(text, concepts, weigh(suggestions, typed_weight, frequencies, settings))


def _names(
    spans: Sequence[Span],
    knowledge: Knowledge,
    frequencies: Frequencies,
    settings: ExpansionSettings,
    steering: Steering,
) -> dict[Span, list[Namesake]]:
    bearers = knowledge.named({span.key for span in spans})
    named = (span for span in spans if span.key in bearers)
    names = {}
    for span in longest_first(s for s in named if is_name(s, bearers[s.key], frequencies, steering.pins)):
        others = list({s.key for s in spans if len(s.words) == 1 and s.words[0] not in span.words})
        names[span] = rank_namesakes(span, bearers[span.key], sorted(others), steering.pins, settings)
    return names


def _terms(
    spans: Sequence[Span], names: Mapping[Span, Sequence[Namesake]], lexicon: Lexicon
) -> dict[Span, Entry | None]:
    """The names, and the longest terms between them, each with its entry in the lexicon."""
    entries = {}
    for span in spans:
        if all(span.end <= name.start or name.end <= span.start for name in names):
            entry = next((each for each in lexicon.readings(span.key) if not each.term.entity), None)
            if entry or len(span.words) == 1:
                entries[span] = entry
    terms = {span: entries[span] for span in longest_first(entries)}
    for span, namesakes in names.items():
        terms[span] = lexicon.of_entity(next(each.known.id for each in namesakes if each.chosen))
    return terms


def _term_concept(span: Span, weigher: Weigher) -> Concept:
    additions = tuple(weigher.phrase(span, "the typed words, together"))
    return Concept(
        span.text, span.start, span.end, "compound" if len(span.words) > 1 else "word", additions=additions
    )
