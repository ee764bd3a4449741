"""A writing's uses over the archive, sorted by what they can show."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rr_indexer.identity.archive.context import Seen
from rr_indexer.identity.document.reading import JOINED, LOWER_CASE, PARTNERS, UNTAGGED, Use
from rr_indexer.names.spots import Setting

_PROSE = Setting.PROSE.value


class Tally(NamedTuple):
    own: list[Seen]
    """Where it is not short for anything, tagged or not."""
    tied: list[Seen]
    cut: list[Seen]
    lower: list[Seen]
    shortened: list[Use]
    """The short forms that documents have for it."""

    @property
    def judged(self) -> list[Use]:
        """The uses that show its type. A short form's own tag is worth little beside a full name."""
        is_tagged = any(use.kind != UNTAGGED for _, use in self.own)
        return [use for _, use in (self.own if is_tagged else self.own + self.tied or self.cut)]


def tally(seen: Sequence[Seen]) -> Tally:
    found = Tally([], [], [], [], [])
    hints = {JOINED: found.cut, PARTNERS: found.cut, LOWER_CASE: found.lower}
    for each in seen:
        reading, use = each
        (found.tied if use.tie else hints.get(use.kind, found.own)).append(each)
        if use.shorter:
            found.shortened.extend([reading.uses[n] for n in use.shorter])
    return found


def commonest_text(uses: Sequence[Use]) -> str:
    if len(uses) == 1:
        return uses[0].text
    counts = Counter([use.text for use in uses if use.setting & _PROSE] or [use.text for use in uses])
    return max(counts, key=lambda text: (counts[text], text))
