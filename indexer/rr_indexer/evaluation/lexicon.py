"""Scores lists of associated nouns against people's."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rr_indexer.lexicon.arrays import Floats, Ints
from rr_mappings.associations import Lexicon
from rr_mappings.errors import UsageError
from rr_mappings.keys import name_key

Gold = Mapping[str, frozenset[str]]
"""The right associates by term, all as their `name_key`."""

_RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A percentage, with its 95% bootstrap interval over the terms."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"


@dataclass(frozen=True, slots=True)
class Judged:
    """For each gold term: how many associates were returned, and how many are right."""

    returned: Ints
    right: Ints
    right_in_5: Ints
    right_in_10: Ints

    @property
    def covered(self) -> int:
        return int(np.count_nonzero(self.returned))

    @property
    def p_at_5(self) -> Estimate:
        return estimate(self.right_in_5, np.full_like(self.right, 5))

    @property
    def p_at_10(self) -> Estimate:
        """A short or missing list counts as misses, so coverage is scored too."""
        return estimate(self.right_in_10, np.full_like(self.right, 10))

    @property
    def precision(self) -> Estimate:
        """Of all the pairs returned."""
        return estimate(self.right, self.returned)


def read_gold(file: Path) -> Gold:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{file} is not in UTF-8: save it in that encoding.") from None
    gold: dict[str, frozenset[str]] = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            term, associates = _gold_line(line, f"{file}, line {number},")
            gold[term] = gold.get(term, frozenset()) | associates
    if not gold:
        raise UsageError(f"{file} has no terms.")
    return gold


def _gold_line(line: str, place: str) -> tuple[str, frozenset[str]]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise UsageError(f"{place} is not JSON: each line must be one whole object.") from None
    match row:
        case {"term": str(term), "associates": list(words)} if all(isinstance(word, str) for word in words):
            return name_key(term), frozenset(map(name_key, words))
    raise UsageError(f'{place} is not of the form {{"term": "wheat", "associates": ["grain", "corn"]}}.')


def noun_lists(lexicon: Lexicon, gold: Gold) -> dict[str, list[str]]:
    """The nouns listed for each gold term, which is read as a word before it is read as a name."""
    found = {term: sorted(lexicon.readings(term), key=lambda entry: bool(entry.term.entity)) for term in gold}
    return {
        term: [each.term.text for each in entries[0].of_kind("noun")]
        for term, entries in found.items()
        if entries
    }


def judge(gold: Gold, lists: Mapping[str, Sequence[str]]) -> Judged:
    marks = [[name_key(word) in right for word in lists.get(term, ())] for term, right in gold.items()]
    return Judged(*np.array([(len(row), sum(row), sum(row[:5]), sum(row[:10])) for row in marks]).T)


def estimate(right: Ints, out_of: Ints) -> Estimate:
    low, high = np.percentile(resampled(right, out_of), [2.5, 97.5])
    return Estimate(float(100 * right.sum() / max(out_of.sum(), 1)), float(low), float(high))


def resampled(right: Ints, out_of: Ints) -> Floats:
    """The percentage in each resample. The resamples are always the same, so two results can be paired."""
    random = np.random.default_rng(0)
    samples = (random.integers(len(right), size=len(right)) for _ in range(_RESAMPLES))
    return np.array([100 * right[sample].sum() / max(out_of[sample].sum(), 1) for sample in samples])
