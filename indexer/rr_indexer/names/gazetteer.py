"""Finds listed names in a page."""

from collections.abc import Iterable, Iterator, Mapping

from rr_indexer.names.markup import LONGEST_CLAIM, Markup
from rr_indexer.names.page import LINE


class Gazetteer:
    def __init__(self, kinds: Mapping[str, str]) -> None:
        """From each name, folded and with a space between its tokens, to its type."""
        self.kinds = kinds
        self._beginnings: set[str] = set()
        for name in kinds:
            while (name := name.rpartition(" ")[0]) and name not in self._beginnings:
                self._beginnings.add(name)

    def find(self, markup: Markup, starts: Iterable[int]) -> Iterator[tuple[int, int, str]]:
        """The longest unclaimed name at each of the starts, left to right, without overlaps."""
        keys, claims, gaps, kinds = markup.keys, markup.claims, markup.gaps, self.kinds
        taken = 0
        for first in starts:
            name = keys[first]
            if first < taken or claims[first]:
                continue
            longest = (first + 1, name) if name in kinds else None
            for token in range(first + 1, min(first + LONGEST_CLAIM, len(keys))):
                if name not in self._beginnings or claims[token] or gaps[token] >= LINE:
                    break
                name = f"{name} {keys[token]}"
                if name in kinds:
                    longest = (token + 1, name)
            if longest:
                taken = longest[0]
                yield first, taken, kinds[longest[1]]
