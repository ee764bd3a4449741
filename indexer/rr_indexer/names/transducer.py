"""Runs a set of rules over tokens and earlier matches, taking the longest match at each place.

All rules advance together, as bits of one integer, so nothing backtracks. A rule is tried only where
its first three words could be.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.alphabet import Alphabet
from rr_indexer.names.grammar import Rule
from rr_indexer.names.markup import CLAIM_TYPES, Markup
from rr_indexer.names.page import JOINED, SENTENCE, Page
from rr_indexer.names.patterns import PLACE_PROPERTIES, Automaton, bits
from rr_indexer.text.tagset import TAGS
from rr_indexer.text.tokens import Indices

LONGEST_MATCH = 32
_LOOKAHEAD = 3
_FIRST = 1 << PLACE_PROPERTIES.index("%first")
_PLACES = 1 << len(PLACE_PROPERTIES)
_REMEMBERED = 50_000

Spans = tuple[tuple[int, int], ...]


class Symbols(NamedTuple):
    """A page as the rules see it."""

    full: list[int]
    """Each token's class, tag and properties, as one number."""
    rough: Indices
    """Only its class, and whether it looks like a name."""


class Match(NamedTuple):
    rule: Rule
    start: int
    end: int
    spans: Spans
    """What stood in square brackets, counted from `start`."""


def symbols(page: Page, tags: Indices, name_like: NDArray[np.bool_], alphabet: Alphabet) -> Symbols:
    classes = alphabet.of_word[page.numbers]
    properties = (
        (page.gaps == JOINED) + (page.gaps >= SENTENCE) * 2 + page.lower_elsewhere * 4 + name_like * 8
    )
    return Symbols(((classes * len(TAGS) + tags) * _PLACES + properties).tolist(), classes * 4 + name_like)


class _Tests:
    """Those of the positions' tests that are of one sort."""

    def __init__(self, automaton: Automaton, belongs: Callable[[str], bool]) -> None:
        self._needing: dict[str, int] = defaultdict(int)
        self._forbidding: dict[str, int] = defaultdict(int)
        self._counts: dict[int, int] = defaultdict(int)
        for number, position in enumerate(automaton.positions):
            needs = set(filter(belongs, position.needs))
            self._counts[len(needs)] |= 1 << number
            for test in needs:
                self._needing[test] |= 1 << number
            for test in filter(belongs, position.forbids):
                self._forbidding[test] |= 1 << number

    def passing(self, passed: Iterable[str]) -> int:
        """The positions whose needs are all among these tests, and which forbid none of them."""
        met = [-1] + [0] * max(self._counts)
        forbidden = 0
        for test in passed:
            forbidden |= self._forbidding.get(test, 0)
            for count in range(len(met) - 1, 0, -1):
                met[count] |= met[count - 1] & self._needing.get(test, 0)
        return sum(positions & met[count] for count, positions in self._counts.items()) & ~forbidden


def _is_of_place(test: str) -> bool:
    return test[0] == ":" or test in PLACE_PROPERTIES


class Transducer:
    def __init__(self, automaton: Automaton, alphabet: Alphabet) -> None:
        self._automaton, self._alphabet = automaton, alphabet
        self._word_tests = _Tests(automaton, lambda test: test[0] != "<" and not _is_of_place(test))
        self._place_tests = _Tests(automaton, _is_of_place)
        claim_tests = _Tests(automaton, lambda test: test[0] == "<")
        outside = sum(
            1 << number for number, position in enumerate(automaton.positions) if not position.bracket
        )
        self._by_claim = [claim_tests.passing(())] + [
            claim_tests.passing([f"<{kind} {place}"]) & outside for kind in CLAIM_TYPES for place in range(4)
        ]
        looks = _Tests(automaton, "%name".__eq__)
        self._by_look = [
            look & claim
            for claim in (self._by_claim[0], outside)
            for look in (looks.passing(()), looks.passing(["%name"]))
        ]
        self._by_class: list[int] = []
        self._steps = self._first_steps()
        self._triggers = np.zeros((_LOOKAHEAD, 0), np.uint64)
        self._passing = lru_cache(_REMEMBERED)(self._passing_positions)
        self._following = lru_cache(_REMEMBERED)(self._following_positions)
        self._traced = lru_cache(_REMEMBERED // 10)(self._trace)
        self._rules_at = lru_cache(_REMEMBERED)(self._rule_bits)

    def matches(self, page: Symbols, markup: Markup, first: int, end: int) -> Iterator[Match]:
        """In order. What the caller claims between matches is seen by the later ones."""
        full, claims, by_claim = page.full, markup.claims, self._by_claim
        passing, following = self._passing, self._following
        opening, closing = self._automaton.first, self._automaton.last
        for start in self._starts(page, markup, first, end):
            hits: list[int] = []
            length, state = 0, opening
            for token in range(start, min(start + LONGEST_MATCH, end)):
                symbol = full[token]
                hit = state & passing(symbol) & by_claim[claims[token]]
                if not hit or (symbol & _FIRST and hits):
                    break
                hits.append(hit)
                if hit & closing:
                    length = len(hits)
                state = following(hit)
            if length:
                rule, spans = self._traced(*hits[:length])
                yield Match(rule, start, start + length, spans)

    def _starts(self, page: Symbols, markup: Markup, first: int, end: int) -> list[int]:
        if len(self._by_class) < len(self._alphabet.classes):
            self._learn_classes()
        rough = page.rough[first:end] + 2 * (markup.claim_array[first:end] > 0)
        rules = self._triggers[0].take(rough)
        for step in range(1, _LOOKAHEAD):
            rules[:-step] &= self._triggers[step].take(rough[step:])
        starts: list[int] = (rules.nonzero()[0] + first).tolist()
        return starts

    def _first_steps(self) -> list[tuple[int, int]]:
        """For each of the first steps, the positions in reach, and the rules that may have ended."""
        steps = [(self._automaton.first, 0)]
        for _ in range(_LOOKAHEAD - 1):
            reach, ended = steps[-1]
            steps.append(
                (self._following_positions(reach), ended | self._rule_bits(reach & self._automaton.last))
            )
        return steps

    def _learn_classes(self) -> None:
        new = [self._word_tests.passing(tests) for tests in self._alphabet.classes[len(self._by_class) :]]
        self._by_class += new
        columns = [
            [ended | self._rules_at(reach & passing & look) for passing in new for look in self._by_look]
            for reach, ended in self._steps
        ]
        self._triggers = np.concatenate([self._triggers, np.array(columns, np.uint64)], axis=1)

    def _rule_bits(self, positions: int) -> int:
        return sum({1 << self._automaton.positions[position].rule % 64 for position in bits(positions)})

    def _passing_positions(self, symbol: int) -> int:
        rest, properties = divmod(symbol, _PLACES)
        word_class, tag = divmod(rest, len(TAGS))
        passed = [f":{TAGS[tag]}", *(PLACE_PROPERTIES[bit] for bit in bits(properties))]
        return self._by_class[word_class] & self._place_tests.passing(passed)

    def _following_positions(self, positions: int) -> int:
        following = 0
        for position in bits(positions):
            following |= self._automaton.follows[position]
        return following

    def _trace(self, *hits: int) -> tuple[Rule, Spans]:
        """Walk back along a match to find its brackets. Of equal matches the earliest rule wins."""
        automaton = self._automaton
        path = [next(bits(hits[-1] & automaton.last))]
        for hit in reversed(hits[:-1]):
            path.append(next(before for before in bits(hit) if automaton.follows[before] >> path[-1] & 1))
        spans: dict[int, tuple[int, int]] = {}
        for token, position in enumerate(reversed(path)):
            if bracket := automaton.positions[position].bracket:
                spans[bracket] = (spans.get(bracket, (token,))[0], token + 1)
        return automaton.rules[automaton.positions[path[0]].rule], tuple(spans.values()) or ((0, len(hits)),)
