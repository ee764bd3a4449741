"""Mends labels with what a passage, and then the whole archive, made sure of.

The teachers read one sentence at a time, and most sentences were read by no teacher.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rr_indexer.names.mending import NO_NAMES_ALONE
from training.examples import KINDS, UNSETTLED, Example, Name, certain, likeliest

_LEAST_SEEN = 3
_CAPITALISED = re.compile(r"(?<![\w&@#/.])[A-Z][\w&]+(?: [A-Z][\w&]+)*")


class Sentence(NamedTuple):
    span: tuple[int, int]
    names: list[Name]
    taught: bool


def _is_named(name: Name) -> bool:
    return name[2] != UNSETTLED and name[2][0] < 0.5


def _summed_odds(named: Iterable[tuple[str, Name]]) -> dict[str, Any]:
    sums: dict[str, Any] = defaultdict(lambda: np.zeros(len(KINDS)))
    for writing, name in named:
        if _is_named(name):
            sums[writing] += name[2]
    return sums


def _unmarked(text: str, sentence: Sentence) -> Iterator[re.Match[str]]:
    for run in _CAPITALISED.finditer(text, *sentence.span):
        if not any(start < run.end() and run.start() < end for start, end, _ in sentence.names):
            yield run


class Record:
    """What was said of each writing, and how often it was left unmarked."""

    def __init__(self, sentences: Sequence[tuple[str, Sentence]]) -> None:
        self.odds = _summed_odds((text[n[0] : n[1]], n) for text, each in sentences for n in each.names)
        self.passed_over = Counter(run[0] for text, each in sentences for run in _unmarked(text, each))

    def if_sure(self, writing: str) -> tuple[float, ...] | None:
        seen = self.odds[writing].sum()
        return tuple(self.odds[writing] / seen) if seen > 2 + 3 * self.passed_over[writing] else None


class Archive:
    def __init__(
        self, passages: Iterable[tuple[str, Sequence[Sentence]]], by_people: Iterable[Example]
    ) -> None:
        """People's labels know firms that are younger than the teachers' own training text."""
        self._teachers = Record([(text, each) for text, found in passages for each in found if each.taught])
        self._people = Record([(e.text, Sentence((0, len(e.text)), e.names or [], True)) for e in by_people])

    def _missed(self, text: str, sentence: Sentence) -> Iterator[Name]:
        for run in _unmarked(text, sentence):
            if odds := self._teachers.if_sure(run[0]) or self._people.if_sure(run[0]):
                yield *run.span(), odds

    def mended(self, text: str, sentences: Sequence[Sentence]) -> Iterator[Name]:
        named = [(text[n[0] : n[1]], n) for sentence in sentences for n in sentence.names]
        people = (writing for writing, name in named if " " in writing and likeliest(name) == "PERSON")
        surnames = {writing.rpartition(" ")[2] for writing in people}
        here = _summed_odds((text[n[0] : n[1]], n) for each in sentences if each.taught for n in each.names)
        for sentence in sentences:
            for start, end, odds in sorted([*sentence.names, *self._missed(text, sentence)]):
                writing = text[start:end]
                usual = self._teachers.odds[writing].copy()
                if writing.lower() in NO_NAMES_ALONE:
                    continue
                if odds == UNSETTLED and usual.sum() < _LEAST_SEEN:
                    yield start, end, odds
                    continue
                if by_people := self._people.if_sure(writing):
                    usual += _LEAST_SEEN * np.array(by_people)
                elif not sentence.taught:
                    usual[0] += self._teachers.passed_over[writing]
                mixed = np.multiply(odds, 0.5 if sentence.taught else 0.35)
                mixed += 0.35 * here[writing] / max(here[writing].sum(), 1)
                mixed += (0.45 if sentence.taught else 0.8) * usual / (usual.sum() + _LEAST_SEEN)
                mixed += 0.8 * (writing in surnames) * np.array(certain("PERSON"))
                yield start, end, tuple((mixed**2 / (mixed**2).sum()).tolist())
