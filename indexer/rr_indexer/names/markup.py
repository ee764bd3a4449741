"""What the phases have settled about a page so far, beside what the tagger thinks."""

from bisect import bisect_left
from collections.abc import Container
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.guesses import KINDS, LONGEST_NAME, Guess, label_places
from rr_indexer.names.network import Scores
from rr_indexer.names.page import Page
from rr_indexer.text.tagset import TAGS
from rr_mappings.documents import MentionType

CLAIM_TYPES: tuple[str, ...] = (*(kind for kind in get_args(MentionType) if kind != "MISC"), "MISC")
LONGEST_CLAIM = 2 * LONGEST_NAME
_CODES = {
    kind: [
        bytes(1 + 4 * number + place for place in label_places(length)) for length in range(LONGEST_CLAIM + 1)
    ]
    for number, kind in enumerate(CLAIM_TYPES)
}


class Claim(NamedTuple):
    first: int
    end: int
    kind: str
    phase: str
    rule: str
    value: dict[str, Any]
    """Empty for a name."""


class Markup:
    """Places are token numbers. A token that has been claimed stays claimed."""

    def __init__(
        self,
        page: Page,
        keys: list[str],
        name_like: NDArray[np.bool_],
        scores: Scores,
        stop_names: Container[str] | None,
    ) -> None:
        self.page, self.keys, self.scores, self._stop_names = page, keys, scores, stop_names
        self.name_like, self.gaps = name_like.tobytes(), page.gaps.astype(np.uint8).tobytes()
        self.claims = bytearray(len(keys))
        self.claim_array = np.frombuffer(self.claims, np.uint8)
        self.found: list[Claim] = []
        self.guesses: list[Guess] = []
        self.guess_at: dict[int, Guess] = {}
        """By first token."""
        self._guess_starts: list[int] = []

    def set_guesses(self, guesses: list[Guess]) -> None:
        """They must be in order, and not overlap."""
        self.guesses = guesses
        self._guess_starts = [guess.first for guess in guesses]
        self.guess_at = dict(zip(self._guess_starts, guesses, strict=True))

    def guesses_over(self, first: int, end: int) -> list[Guess]:
        low = bisect_left(self._guess_starts, first)
        if low and self.guesses[low - 1].end > first:
            low -= 1
        return self.guesses[low : bisect_left(self._guess_starts, end, low)]

    def share(self, first: int, end: int, kind: str) -> float:
        """The tagger's probability that these tokens are in a name of this kind, on average."""
        low, high = self.scores.candidates.searchsorted((first, end))
        column = 1 + 4 * KINDS.index(kind)
        return float(self.scores.labels[low:high, column : column + 4].sum()) / (end - first)

    def tag(self, token: int) -> str:
        """Empty past the page's end."""
        return TAGS[self.scores.tags[token]] if token < len(self.keys) else ""

    def is_plural(self, token: int) -> bool:
        return self.tag(token) == "NNS"

    def key(self, first: int, end: int) -> str:
        return " ".join(self.keys[first:end])

    def is_free(self, first: int, end: int) -> bool:
        return self.claims.count(0, first, end) == end - first

    def is_stop_name(self, first: int, end: int) -> bool:
        return bool(self._stop_names and self.key(first, end) in self._stop_names)

    def claim(self, first: int, end: int, kind: str, phase: str, rule: str) -> None:
        if self.is_stop_name(first, end):
            kind = "MISC"
        self.claims[first:end] = _CODES[kind][end - first]
        self.found.append(Claim(first, end, kind, phase, rule, {}))
