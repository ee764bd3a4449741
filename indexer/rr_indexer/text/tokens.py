"""Splits text into tokens by character-level rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain

import numpy as np
import yaml
from numpy.typing import NDArray

Indices = NDArray[np.intp]

_MARKS = r"\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
_CLASSES = {"{L}": rf"(?:[^\W\d_]|[{_MARKS}])", "{W}": rf"(?:[^\W_]|[{_MARKS}])"}
_LAST_SPACE = 0x3000
_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(_LAST_SPACE + 2)])
_RUNS_KEPT = 200_000
LONGEST_RUN = 64
"""A longer run without white space is not remembered, and users' rules are not tried on it."""


@dataclass(frozen=True, slots=True)
class Tokens:
    words: list[str]
    starts: Indices
    ends: Indices


class Tokeniser(dict[str, Sequence[str]]):
    """No token holds white space, so each distinct run between spaces is split only once."""

    def __init__(self, patterns: Sequence[str] = (), abbreviations: Sequence[str] = ()) -> None:
        shipped = yaml.safe_load((files(__package__) / "data" / "tokens.yaml").read_text("utf-8"))
        short = [*shipped["abbreviations"].split(), *(word.rstrip(".") for word in abbreviations)]
        short += [word.upper() for word in short] + shipped["capitalised abbreviations"].split()
        rules = "|".join([*shipped["rules"].values(), "."])
        for name, meaning in _CLASSES.items():
            rules = rules.replace(name, meaning)
        rules = rules.replace("{ABBREVIATION}", rf"(?=[\w.]{{1,20}}\.)(?:{'|'.join(map(re.escape, short))})")
        self._shipped = re.compile(rules)
        self._own = [re.compile(pattern) for pattern in patterns]

    def __missing__(self, run: str) -> Sequence[str]:
        if len(run) > LONGEST_RUN:
            return self._shipped.findall(run)
        if len(self) >= _RUNS_KEPT:
            self.clear()
        if self._own:
            words = self._split_with_own_rules(run)
        else:
            words = (run,) if run.isalpha() else tuple(self._shipped.findall(run))
        self[run] = words
        return words

    def _split_with_own_rules(self, run: str) -> tuple[str, ...]:
        words = []
        place = 0
        while place < len(run):
            matches = (rule.match(run, place) for rule in (*self._own, self._shipped))
            words.append(next(match.group() for match in matches if match and match.group()))
            place += len(words[-1])
        return tuple(words)

    def words(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, text.split())))

    def split(self, text: str) -> Tokens:
        """Every visible character is in one token, so the offsets follow from the tokens' lengths."""
        words = self.words(text)
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        visible = _IS_VISIBLE.take(codes, mode="clip").nonzero()[0]
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        ends = visible[lengths.cumsum() - 1] + 1
        return Tokens(words, ends - lengths, ends)
