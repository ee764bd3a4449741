"""Numbers the distinct words seen so far, so that what depends only on the word is worked out once."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.glued import has_hump
from rr_indexer.names.lists import common_words
from rr_indexer.text.lemmas import singular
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
    array[used:needed] = np.asarray(rows, array.dtype)
    return array


class Vocabulary(dict[str, int]):
    """Its list and arrays are indexed by a word's number. The arrays have spare room at the end."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.folded: NDArray[np.object_] = np.zeros(0, object)
        self.families: Indices = np.zeros(0, np.intp)
        """The same for words that fold alike."""
        self.cases: Indices = np.zeros(0, np.intp)
        self.stops: NDArray[np.bool_] = np.zeros(0, np.bool_)
        self.humps: NDArray[np.bool_] = np.zeros(0, np.bool_)
        self._lower: NDArray[np.object_] = np.zeros(0, object)
        self._singulars: dict[str, str] = {}
        self._families: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self.words)
        self.words.append(word)
        return number

    def numbers(self, words: list[str]) -> Indices:
        used = len(self.words)
        numbers = np.fromiter(map(self.__getitem__, words), np.intp, len(words))
        if new := self.words[used:]:
            folded = list(map(fold, new))
            families = [self._families.setdefault(key, len(self._families)) for key in folded]
            self.folded = grown(self.folded, used, folded)
            self.families = grown(self.families, used, families)
            self.cases = grown(self.cases, used, list(map(word_case, new)))
            self.stops = grown(self.stops, used, list(map(is_stop, new)))
            self.humps = grown(self.humps, used, list(map(has_hump, new)))
            self._lower = grown(self._lower, used, list(map(str.lower, new)))
        return numbers

    def since(self, first: int, most: int | None = None) -> Iterator[tuple[str, str]]:
        """The words from this number on, each with its folded form."""
        words = self.words[first : most and first + most]
        return zip(words, self.folded[first : first + len(words)].tolist(), strict=True)

    def lemmas(self, numbers: Indices, plural: NDArray[np.bool_]) -> list[str]:
        lemmas: list[str] = self._lower.take(numbers).tolist()
        singulars = self._singulars
        for token in plural.nonzero()[0].tolist():
            word = lemmas[token]
            lemmas[token] = singulars.get(word) or singulars.setdefault(word, singular(word, common_words()))
        return lemmas
