"""What another tagger says about a text, in one form whatever the tagger."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from rr_indexer.names.outside.labels import Labels


class Mark(NamedTuple):
    """Characters that may be a name, or a piece of one."""

    start: int
    end: int
    opens: bool
    """Whether a name begins here, even straight after another."""
    odds: tuple[float, ...]
    """The probability of each of `KINDS`. The rest is that of no name."""

    def moved(self, offset: int) -> "Mark":
        return self._replace(start=self.start + offset, end=self.end + offset)


class OutsideTagger(Protocol):
    labels: Labels

    def read(self, passages: Sequence[str]) -> list[list[Mark]]:
        """For each passage, its marks in order."""
