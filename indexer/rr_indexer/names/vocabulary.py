"""Numbers the distinct words seen so far, so that what depends only on the word is worked out once."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rr_indexer.text.shapes import fold
from rr_indexer.text.stops import is_stop
from rr_indexer.text.tokens import Indices

UNCASED, LOWER, CAPITALISED, CAPITALS = range(4)
_Value = TypeVar("_Value", bound=np.generic)


def word_case(word: str) -> int:
    if word.islower():
        return LOWER
    if word.isupper():
        return CAPITALS if len(word) > 2 or (len(word) == 2 and word.isalpha()) else CAPITALISED
    return UNCASED if word == word.lower() else CAPITALISED


def grown(array: NDArray[_Value], used: int, rows: Sequence[object] | NDArray[_Value]) -> NDArray[_Value]:
    """The array, or a longer copy of it, with these rows after the first `used`."""
    needed = used + len(rows)
    if needed > len(array):
        longer = np.zeros((2 * needed, *array.shape[1:]), array.dtype)
        longer[:used] = array[:used]
        array = longer
    array[used:needed] = rows
    return array


class Vocabulary(dict[str, int]):
    """Its lists and arrays are indexed by a word's number."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.folded: list[str] = []
        self.families: Indices = np.zeros(0, np.intp)
        """The same for words that fold alike."""
        self.cases: Indices = np.zeros(0, np.intp)
        self.stops: NDArray[np.bool_] = np.zeros(0, np.bool_)
        self._families: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self.words)
        self.words.append(word)
        return number

    def numbers(self, words: list[str]) -> Indices:
        numbers = np.fromiter(map(self.__getitem__, words), np.intp, len(words))
        used = len(self.folded)
        if new := self.words[used:]:
            folded = list(map(fold, new))
            self.folded += folded
            keys = [self._families.setdefault(key, len(self._families)) for key in folded]
            self.families = grown(self.families, used, keys)
            self.cases = grown(self.cases, used, list(map(word_case, new)))
            self.stops = grown(self.stops, used, list(map(is_stop, new)))
        return numbers
