"""Partial match: the ordered parts of names already found, each accepted by a maximum-entropy model."""

import json
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rr_indexer.names.lists import DATA, Listed, listed_words
from rr_indexer.names.markup import Markup
from rr_indexer.names.page import SENTENCE
from rr_mappings.documents import NAME_TYPES

_NAMES_A_WORD = 12
"""So that a page of ten thousand Smiths takes no longer for each."""
_SHARE_STEPS = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_TELLING_LISTS = (Listed.PLACE | Listed.COUNTRY | Listed.COMMON_WORD | Listed.PLACE_ADJECTIVE).value


class Part(NamedTuple):
    first: int
    end: int
    kind: str
    extent: str
    """How much of the known name it is: whole, start, end or middle."""


class Evidence(NamedTuple):
    kind: str
    extent: str
    several_words: bool
    opens_sentence: bool
    lower_elsewhere: bool
    lists: int
    name_before: bool
    name_after: bool
    style: int
    tagger: str
    share: int


class KnownNames:
    """The page's own list, which overrides any other for that page."""

    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._read = 0
        self._seen: set[tuple[tuple[str, ...], str]] = set()
        self._by_word: dict[str, list[tuple[tuple[str, ...], str, int]]] = {}

    def _catch_up(self) -> None:
        markup = self._markup
        for first, end, kind, *_ in markup.found[self._read :]:
            if kind in NAME_TYPES and (name := (tuple(markup.keys[first:end]), kind)) not in self._seen:
                self._seen.add(name)
                for place, word in enumerate(name[0]):
                    names = self._by_word.setdefault(word, [])
                    may_start = not place or (markup.name_like[first + place] and len(word) > 1)
                    if may_start and len(names) < _NAMES_A_WORD:
                        names.append((*name, place))
        self._read = len(markup.found)

    def parts(self, starts: Iterable[int]) -> Iterator[Part]:
        """The longest part at each of the starts that is still unclaimed when its turn comes."""
        self._catch_up()
        keys, claims, by_word = self._markup.keys, self._markup.claims, self._by_word
        for first in starts:
            if (names := by_word.get(keys[first])) and not claims[first]:
                yield self._longest(first, names)

    def _longest(self, first: int, names: list[tuple[tuple[str, ...], str, int]]) -> Part:
        markup = self._markup
        keys, claims, gaps = markup.keys, markup.claims, markup.gaps
        best = (0, False, False, False, "")
        for words, kind, start in names:
            end = token = first + 1
            last = start
            for place in range(start + 1, len(words)):
                if (
                    token < len(keys)
                    and keys[token] == words[place]
                    and not claims[token]
                    and gaps[token] < SENTENCE
                ):
                    token += 1
                    if markup.name_like[token - 1] or place == len(words) - 1:
                        end, last = token, place
            option = (end, end - first == len(words), last == len(words) - 1, start == 0, kind)
            if option[:3] > best[:3]:
                best = option
        end, whole, closes, opens, kind = best
        return Part(
            first, end, kind, "whole" if whole else "end" if closes else "start" if opens else "middle"
        )


def evidence(markup: Markup, part: Part, with_tagger: bool) -> Evidence:
    first, end, kind, extent = part
    page, name_like, gaps = markup.page, markup.name_like, markup.gaps
    tagger, share = "", 0
    if with_tagger:
        guesses = markup.guesses_over(first, end)
        if len(guesses) == 1 and guesses[0][:2] == (first, end):
            tagger = "agrees" if guesses[0].kind == kind else f"says {guesses[0].kind}"
        else:
            tagger = "has other edges" if guesses else "has nothing"
        share = bisect(_SHARE_STEPS, markup.share(first, end, kind))
    return Evidence(
        kind,
        extent,
        end - first > 1,
        gaps[first] >= SENTENCE,
        bool(page.lower_elsewhere[first]),
        listed_words().get(markup.key(first, end), 0) & _TELLING_LISTS,
        gaps[first] < SENTENCE and bool(name_like[first - 1]) and not markup.claims[first - 1],
        end < len(gaps) and gaps[end] < SENTENCE and bool(name_like[end]) and not markup.claims[end],
        int(page.styles[first]),
        tagger,
        share,
    )


def features(facts: Evidence) -> list[str]:
    """Each fact, and each pair of the five that bear on one another."""
    single = {name: f"{name}={value}" for name, value in facts._asdict().items()}
    paired = [single[name] for name in ("kind", "extent", "lists", "style", "tagger")]
    steps = [f"share>{step}" for step in range(facts.share)]
    return [
        *(f for name, f in single.items() if name != "share"),
        *steps,
        *map(" ".join, combinations(paired, 2)),
    ]


class Judge:
    """One of the maximum-entropy models."""

    def __init__(self, name: str) -> None:
        self._weights: Mapping[str, float] = json.loads((DATA / "matchers.json").read_bytes())[name]
        self._decide = lru_cache(20_000)(self._weigh)

    def accepts(self, markup: Markup, part: Part, with_tagger: bool) -> bool:
        return self._decide(evidence(markup, part, with_tagger))

    def _weigh(self, facts: Evidence) -> bool:
        return sum(self._weights.get(feature, 0.0) for feature in features(facts)) > 0
