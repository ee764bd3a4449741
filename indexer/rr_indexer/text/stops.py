"""The maximum-entropy decision on whether a full stop, question mark or exclamation mark ends a sentence."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.resources import files

from rr_indexer.text.shapes import fold, shape
from rr_indexer.text.tokens import Tokens

_CLOSERS = frozenset(["”", "’", '"', "'", "''", ")", "]", "»"])
_OPENERS = frozenset(["“", "‘", '"', "'", "``", "`", "(", "[", "«"])
_PLAIN_STOPS = (".", "?", "!")

Context = tuple[str, str, str, str]
"""The word before the stop, the stop (which may be an abbreviation), the marks after it, the next word."""


def is_stop(word: str) -> bool:
    return word[-1] in ".?!…。"


def contexts(tokens: Tokens, stops: Sequence[int], caseless: bool) -> Iterator[tuple[int, Context]]:
    """For each stop, the token that would start the next sentence, and what the decision rests on."""
    words, starts, ends = tokens.words, tokens.starts, tokens.ends
    last = len(words) - 1
    for stop in stops:
        after = stop + 1
        while after <= last and words[after] in _CLOSERS and starts[after] == ends[after - 1]:
            after += 1
        if after > last:
            return
        marks = "closed " if after > stop + 1 else ""
        if starts[after] == ends[after - 1]:
            marks += "joined "
        following = words[after]
        if following in _OPENERS and after < last:
            marks += "opened "
            following = words[after + 1]
        if caseless:
            marks += "caseless "
        before = words[stop - 1] if stop and words[stop] in _PLAIN_STOPS else ""
        yield after, (before[:24], words[stop][:24], marks, following[:24])


def features_before(word: str) -> list[str]:
    return [f"before {fold(word)}", f"before shape {shape(word)}"]


def features_after(stop: str, marks: str, following: str) -> list[str]:
    kind = stop if stop in _PLAIN_STOPS else "initial" if len(stop) == 2 else "short"
    mark = "stop" if stop in _PLAIN_STOPS else "abbreviation"
    case = "caseless" if "caseless" in marks and following[0].isalpha() else shape(following[0])
    return [
        f"stop {fold(stop)}",
        f"stop {fold(stop)} then {case}",
        f"stop shape {shape(stop)}",
        f"{kind} {marks}then {case}",
        f"{mark} then {case}",
        f"{mark} then {case} {fold(following)}",
        f"next {fold(following)}",
    ]


class StopModel:
    def __init__(self) -> None:
        weights: Mapping[str, float] = json.loads((files(__package__) / "data" / "stops.json").read_bytes())

        @lru_cache(maxsize=50_000)
        def before(word: str) -> float:
            return sum(weights.get(feature, 0.0) for feature in features_before(word))

        @lru_cache(maxsize=50_000)
        def after(stop: str, marks: str, following: str) -> float:
            return sum(weights.get(feature, 0.0) for feature in features_after(stop, marks, following))

        self._before, self._after = before, after

    def sentence_starts(self, tokens: Tokens, stops: Sequence[int], caseless: bool) -> list[int]:
        return [
            start
            for start, (before, stop, marks, following) in contexts(tokens, stops, caseless)
            if stop == "。" or self._before(before) + self._after(stop, marks, following) > 0
        ]
