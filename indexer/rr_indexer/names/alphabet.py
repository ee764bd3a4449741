"""Sorts words into the classes that the rules can tell apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from rr_indexer.names.lists import listed_words
from rr_indexer.names.patterns import SHIPPED_LISTS, Automaton, literal_key
from rr_indexer.names.vocabulary import CAPITALISED, CAPITALS, LOWER, UNCASED, Vocabulary, grown
from rr_indexer.text.shapes import fold
from rr_indexer.text.tokens import LONGEST_RUN, Indices

_CASE_TESTS = {
    UNCASED: (),
    LOWER: ("%lower",),
    CAPITALISED: ("%capital",),
    CAPITALS: ("%capital", "%capitals"),
}


class Alphabet:
    def __init__(self, automata: Iterable[Automaton], lists: Mapping[str, list[str]]) -> None:
        tests = {test for automaton in automata for p in automaton.positions for test in p.needs + p.forbids}
        named: dict[str, set[str]] = defaultdict(set)
        for test in tests:
            if test[0] == "=":
                named[test[1:]].add(test)
            elif test[0] == "@":
                for entry in lists.get(test[1:], ()):
                    named[literal_key(fold(entry))].add(test)
        self._named = {word: frozenset(passed) for word, passed in named.items()}
        self._expressions = {test: re.compile(test[1:]).fullmatch for test in sorted(tests) if test[0] == "/"}
        self._flags = sum(flag for name, flag in SHIPPED_LISTS.items() if name in tests)
        self._numbers: dict[tuple[object, ...], int] = {}
        self.classes: list[frozenset[str]] = []
        """The tests that each class passes."""
        self.forget_words()

    def forget_words(self) -> None:
        self.of_word: Indices = np.zeros(0, np.intp)
        self._learned = 0

    def learn_words(self, vocabulary: Vocabulary) -> None:
        first, end = self._learned, len(vocabulary.words)
        if first < end:
            keys, cases = vocabulary.folded[first:end].tolist(), vocabulary.cases[first:end].tolist()
            classes = list(map(self._classify, vocabulary.words[first:], keys, cases))
            self.of_word, self._learned = grown(self.of_word, first, classes), end

    def _classify(self, word: str, key: str, case: int) -> int:
        named = self._named.get(literal_key(key), ())
        flags = listed_words().get(key, 0) & self._flags
        matched = (
            [test for test, fits in self._expressions.items() if fits(word)]
            if len(word) <= LONGEST_RUN
            else ()
        )
        number = self._numbers.setdefault((named, flags, case, *matched), len(self.classes))
        if number == len(self.classes):
            listed = [name for name, flag in SHIPPED_LISTS.items() if flags & flag]
            self.classes.append(frozenset(["%any", *named, *listed, *matched, *_CASE_TESTS[case]]))
        return number
