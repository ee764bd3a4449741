"""Lays a text out for the tagger and the rules: its tokens, its sentences, and how each is written."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.vocabulary import CAPITALISED, LOWER, Vocabulary
from rr_indexer.text.lines import line_starts
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tokens import Indices, Tokeniser

JOINED, SPACE, SENTENCE, LINE, PARAGRAPH = range(5)
"""What comes before a token."""
USUAL, TITLE_CASE, ALL_CAPITALS, ALL_LOWER = range(4)
"""How a sentence is written."""
CONTEXTS = 5 * 4 * 2 * 2
_CASE_COUNTERS = np.eye(4, dtype=np.int32)


@dataclass(frozen=True, slots=True)
class Page:
    """Every array but `sentences` has an item for each token."""

    text: str
    words: list[str]
    starts: Indices
    ends: Indices
    numbers: Indices
    families: Indices
    cases: Indices
    gaps: Indices
    styles: Indices
    lower_elsewhere: NDArray[np.bool_]
    """Whether the page has the word in lower case."""
    capital_elsewhere: NDArray[np.bool_]
    """Whether the page has the word capitalised in the middle of an ordinary sentence."""
    sentences: Indices

    def contexts(self) -> Indices:
        """All that is known of a token besides its word, as one number below CONTEXTS."""
        return self.gaps * 16 + self.styles * 4 + self.lower_elsewhere * 2 + self.capital_elsewhere


def lay_out(text: str, tokeniser: Tokeniser, vocabulary: Vocabulary, stop_model: StopModel) -> Page:
    """The text must have a visible character."""
    tokens = tokeniser.split(text)
    numbers = vocabulary.numbers(tokens.words)
    families, cases = vocabulary.families[numbers], vocabulary.cases[numbers]
    counts = np.bincount(cases, minlength=4).tolist()
    caseless = counts[LOWER] == 0 or counts[LOWER] + counts[0] == len(cases)

    gaps = np.empty(len(numbers), np.intp)
    np.not_equal(tokens.starts[1:], tokens.ends[:-1], out=gaps[1:], casting="unsafe")
    gaps[stop_model.sentence_starts(tokens, vocabulary.stops[numbers].nonzero()[0].tolist(), caseless)] = (
        SENTENCE
    )
    for gap, offsets in zip((LINE, PARAGRAPH), line_starts(text), strict=True):
        gaps[tokens.starts.searchsorted(offsets) % len(gaps)] = gap
    gaps[0] = PARAGRAPH
    opens = gaps >= SENTENCE
    sentences = opens.nonzero()[0]

    by_case = np.add.reduceat(_CASE_COUNTERS.take(cases, axis=0), sentences).tolist()
    styles = np.array([_style(*counts) for counts in by_case])[opens.cumsum() - 1]
    telling = (cases >= CAPITALISED) & (styles == USUAL) & ~opens
    return Page(
        text,
        tokens.words,
        tokens.starts,
        tokens.ends,
        numbers,
        families,
        cases,
        gaps,
        styles,
        _any_in_family(families, cases == LOWER, len(vocabulary)),
        _any_in_family(families, telling, len(vocabulary)),
        sentences,
    )


def _style(_uncased: int, lower: int, capitalised: int, capitals: int) -> int:
    if capitals > capitalised + 3 * lower:
        return ALL_CAPITALS
    if capitalised + capitals == 0:
        return ALL_LOWER
    return TITLE_CASE if capitalised > 2 * lower + 1 else USUAL


def _any_in_family(families: Indices, chosen: NDArray[np.bool_], size: int) -> NDArray[np.bool_]:
    seen = np.empty(size, np.bool_)
    seen[families] = False
    seen[families[chosen]] = True
    return seen[families]
