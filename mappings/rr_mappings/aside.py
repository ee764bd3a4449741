"""Tables that are built beside a store's own, unseen, and then take their place."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from rr_mappings.store import Row, Table


class Aside(ABC):
    """Every method may be called again after a kill."""

    @abstractmethod
    def bytes_needed(self, table: Table) -> int:
        """A generous estimate of the room that it takes to rewrite one of the store's tables."""

    @abstractmethod
    def bytes_free(self) -> int | None:
        """None if the engine will not say."""

    @abstractmethod
    def create(self, tables: Sequence[Table]) -> None:
        """Make those that are missing, with today's mappings."""

    @abstractmethod
    def put(self, table: Table, rows: Iterable[Row], epoch: int) -> None:
        """As `Store.put`."""

    @abstractmethod
    def count(self, table: Table) -> int:
        """All the rows put so far."""

    @abstractmethod
    def discard(self, tables: Sequence[Table]) -> None:
        """Delete those that are still aside."""

    @abstractmethod
    def switch(self, tables: Sequence[Table]) -> None:
        """Put them all in place at one moment, and delete the tables that they replace."""
