"""Turns the teacher's labels on words into names, and mends its habitual faults."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rr_indexer.text.tokens import Tokeniser
from training.examples import KINDS, Example, Name, certain, likeliest

_JOINING = frozenset(["-", "'", "’", ".", "/"])
_AFFIXES = frozenset({
    "anti", "pro", "ex", "then", "all", "based", "led", "backed", "owned", "born", "run", "controlled",
    "held", "style", "era", "like", "bound", "funded", "made", "speaking", "related", "linked", "area",
    "allied", "affiliated", "dominated", "sponsored", "listed", "wide", "friendly", "leaning",
})  # fmt: skip
_NEVER_AT_AN_EDGE = frozenset([*"-'’.,/\"“”()", "'s", "’s", "the", "and", "of"])


def teacher_names(texts: Sequence[str], labels: Iterable[list[list[int]]]) -> list[Example]:
    tokeniser = Tokeniser()
    found = [list(_spans(text, rows, tokeniser)) for text, rows in zip(texts, labels, strict=True)]
    usual = _averages(
        (text[s:e], odds) for text, names in zip(texts, found, strict=True) for s, e, odds in names
    )
    return [Example(text, _consistent(text, names, usual)) for text, names in zip(texts, found, strict=True)]


def _spans(text: str, rows: list[list[int]], tokeniser: Tokeniser) -> Iterator[Name]:
    tokens = tokeniser.split(text)
    words, starts, ends = tokens.words, tokens.starts.tolist(), tokens.ends.tolist()
    numbers = {start: number for number, start in enumerate(starts)}
    runs: list[list[tuple[int, list[int]]]] = []
    for start, none, *named in rows:
        token = numbers.get(start)
        if token is None or none > 50:
            continue
        odds = [none, *(named[k] + named[k + 1] for k in range(0, 8, 2))]
        inside = sum(named[1::2]) > sum(named[0::2])
        if runs and _continues(text, words, ends, runs[-1][-1], (token, start, odds), inside):
            runs[-1].append((token, odds))
        else:
            runs.append([(token, odds)])
    for run in runs:
        # The teacher's own training set does not split "London-based" or "anti-Nixon".
        while run and _is_loose(words, run[-1][0], run[-1][0] - 1):
            run.pop()
        while run and _is_loose(words, run[0][0], run[0][0] + 1) and words[run[0][0]] not in ("al", "el"):
            run.pop(0)
        if run:
            totals = [sum(column) for column in zip(*(odds for _, odds in run), strict=True)]
            yield starts[run[0][0]], ends[run[-1][0]], tuple(total / sum(totals) for total in totals)


def _continues(
    text: str,
    words: list[str],
    ends: list[int],
    last: tuple[int, list[int]],
    new: tuple[int, int, list[int]],
    inside: bool,
) -> bool:
    (before, earlier), (token, start, odds) = last, new
    between = text[ends[before] : start]
    kind = KINDS[odds.index(max(odds))]
    same = earlier.index(max(earlier)) == KINDS.index(kind)
    if between in _JOINING or (not between and words[before] in _JOINING):
        return same and (inside or kind == "PERSON")
    return token == before + 1 and "\n" not in between and (inside or (same and kind == "PERSON"))


def _is_loose(words: list[str], token: int, neighbour: int) -> bool:
    word = words[token]
    if word in _NEVER_AT_AN_EDGE:
        return True
    hyphenated = word.islower() and words[neighbour : neighbour + 1] == ["-"]
    return hyphenated and word in _AFFIXES


def _averages(named: Iterable[tuple[str, tuple[float, ...]]]) -> dict[str, tuple[float, ...]]:
    groups = defaultdict(list)
    for writing, odds in named:
        groups[writing].append(odds)
    return {
        writing: tuple(sum(c) / len(group) for c in zip(*group, strict=True))
        for writing, group in groups.items()
    }


def _consistent(text: str, names: list[Name], usual: dict[str, tuple[float, ...]]) -> list[Name]:
    """The teacher reads a few sentences at a time, so it does not know what the rest of the text settled."""
    here = _averages((text[start:end], odds) for start, end, odds in names)
    surnames = {
        text[n[0] : n[1]].rpartition(" ")[2]
        for n in names
        if " " in text[n[0] : n[1]] and likeliest(n) == "PERSON"
    }
    mended = []
    for start, end, odds in names:
        writing = text[start:end]
        shares = [(0.55, odds), (0.3, here[writing]), (0.15, usual[writing])]
        if writing in surnames:
            shares.append((1.0, certain("PERSON")))
        if "-" in (text[start - 1 : start], text[end : end + 1]) and odds[-1] > 0.5:
            shares = [(1.0, usual[writing])]
        mixed = np.average([odds for _, odds in shares], axis=0, weights=[share for share, _ in shares]) ** 2
        mended.append((start, end, tuple((mixed / mixed.sum()).round(3).tolist())))
    return mended
