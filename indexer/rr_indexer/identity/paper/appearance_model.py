"""The paper's appearance model: how likely one writing is to be made from another."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from rr_indexer.identity.parsing.appearance import LOGIC, changes
from rr_indexer.identity.parsing.name import Change, Name

_SMOOTHING = (1.0, 1.0, 1.0, 0.01)
"""For each `Change`."""
_PRIOR_PAIRS = 500
"""How many pairs a prior model counts for."""


class Appearance:
    """P(name | source): a product over attributes of a smoothed multinomial over the kinds of change."""

    def __init__(self, pairs: Iterable[tuple[Name, Name]], prior: "Appearance | None" = None) -> None:
        counts = {
            kind: [
                [_PRIOR_PAIRS * share for share in prior._shares[kind][n]] if prior else list(_SMOOTHING)
                for n in range(len(LOGIC[kind].ATTRIBUTES))
            ]
            for kind in ("PERSON", "ORGANIZATION", "LOCATION")
        }
        for (name, source), count in Counter(pairs).items():
            for attribute, change in enumerate(changes(name, source)):
                counts[name.type][attribute][change] += count
        self._shares: Mapping[str, Sequence[Sequence[float]]] = {
            kind: [[count / sum(row) for count in row] for row in rows] for kind, rows in counts.items()
        }
        self._known: dict[tuple[Name, Name], float] = {}

    @classmethod
    def from_json(cls, shares: Mapping[str, Sequence[Sequence[float]]]) -> Self:
        model = cls(())
        model._shares = shares
        return model

    def to_json(self) -> Mapping[str, Sequence[Sequence[float]]]:
        return self._shares

    def of_change(self, kind: Name, attribute: int, change: Change) -> float:
        if LOGIC[kind.type].ATTRIBUTES[attribute] == "gender":
            return float(change == Change.COPY)
        return self._shares[kind.type][attribute][change]

    def __call__(self, name: Name, source: Name) -> float:
        if name.type != source.type:
            return 0.0
        if (name, source) not in self._known:
            each = enumerate(changes(name, source))
            self._known[name, source] = math.prod(self.of_change(name, *change) for change in each)
        return self._known[name, source]
