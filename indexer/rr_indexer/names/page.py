"""Lays a text out for the tagger and the rules: its tokens, its sentences, and how each is written."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.glued import seams
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.vocabulary import CAPITALISED, LOWER, Vocabulary
from rr_indexer.text.lines import line_starts
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tokens import Indices, Tokeniser, Tokens

JOINED, SPACE, SENTENCE, LINE, PARAGRAPH = range(5)
"""What comes before a token."""
USUAL, TITLE_CASE, ALL_CAPITALS, ALL_LOWER = range(4)
"""How a sentence is written."""
CONTEXTS = 5 * 4 * 2 * 2
_NEVER_END_A_LINE = frozenset({
    "of", "the", "and", "&", "van", "von", "der", "den", "de", "da", "del", "di", "dos", "du", "bin", "binti",
})  # fmt: skip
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


def _parted(tokens: Tokens, cuts: dict[int, int]) -> tuple[Tokens, Indices]:
    """With each of these tokens cut in two at that many characters, and the offsets of the cuts."""
    words = [
        part
        for token, word in enumerate(tokens.words)
        for part in ((word[: cuts[token]], word[cuts[token] :]) if token in cuts else (word,))
    ]
    offsets = tokens.starts[list(cuts)] + np.array(list(cuts.values()), np.intp)
    return Tokens(words, np.union1d(tokens.starts, offsets), np.union1d(tokens.ends, offsets)), offsets


def _breaks_a_name(words: list[str], token: int) -> bool:
    """Whether the line that starts here goes on with a name, as after "Johanna van der" or "met Johanna"."""
    if token < 2 or not words[token].istitle():
        return False
    earlier, last, listed = words[token - 2], words[token - 1], listed_words()
    if last in _NEVER_END_A_LINE:
        return True
    flags = listed.get(last.lower(), 0) & (Listed.GIVEN_NAME | Listed.COMMON_WORD | Listed.PLACE).value
    is_common = listed.get(words[token].lower(), 0) & (Listed.COMMON_WORD | Listed.SURNAME).value
    return (
        earlier.islower()
        and last.istitle()
        and flags == Listed.GIVEN_NAME
        and is_common != Listed.COMMON_WORD
    )


def lay_out(
    text: str,
    tokeniser: Tokeniser,
    vocabulary: Vocabulary,
    stop_model: StopModel,
    knows: Callable[[str], bool] | None = None,
) -> Page:
    """The text must have a visible character. With `knows`, glued words that it does not know are parted."""
    tokens = tokeniser.split(text)
    numbers, glued = vocabulary.numbers(tokens.words), np.zeros(0, np.intp)
    humped = vocabulary.humps[numbers].nonzero()[0].tolist()
    if knows and humped and (cuts := dict(seams(tokens.words, humped, knows))):
        tokens, offsets = _parted(tokens, cuts)
        numbers, glued = vocabulary.numbers(tokens.words), tokens.starts.searchsorted(offsets)
    families, cases = vocabulary.families[numbers], vocabulary.cases[numbers]
    counts = np.bincount(cases, minlength=4).tolist()
    caseless = counts[LOWER] == 0 or counts[LOWER] + counts[0] == len(cases)

    gaps = np.empty(len(numbers), np.intp)
    np.not_equal(tokens.starts[1:], tokens.ends[:-1], out=gaps[1:], casting="unsafe")
    gaps[stop_model.sentence_starts(tokens, vocabulary.stops[numbers].nonzero()[0].tolist(), caseless)] = (
        SENTENCE
    )
    lines, paragraphs = (tokens.starts.searchsorted(offsets) % len(gaps) for offsets in line_starts(text))
    gaps[[token for token in lines.tolist() if not _breaks_a_name(tokens.words, token)]] = LINE
    gaps[glued] = LINE
    gaps[paragraphs] = PARAGRAPH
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
