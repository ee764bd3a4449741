"""Sums each writing's uses over the archive, and divides them into senses."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from rr_indexer.identity.archive import namesakes, regions, verdicts
from rr_indexer.identity.archive.context import Context, ContextOdds, Seen
from rr_indexer.identity.archive.records import Sense, Writing
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.reading import (
    JOINED,
    LETTERS,
    PARTNERS,
    TYPES,
    UNTAGGED,
    Reading,
    Tie,
    Use,
)
from rr_indexer.identity.parsing import organisations, word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Firmness, Setting

SAMPLE = 1000
"""A writing in more documents than this is judged by those whose marks are lowest."""
ALWAYS_KEPT = 10
"""A short form in fewer documents, all of which explain it, needs no record."""
_RELATED = 12
_SETTLED = Setting.SETTLED.value


def mark(document: str) -> int:
    """Orders documents by something other than their arrival."""
    return zlib.crc32(document.encode(errors="surrogatepass"))


def uses_by_key(readings: Iterable[Reading], keys: Container[str] | None = None) -> dict[str, list[Seen]]:
    seen = defaultdict(list)
    for reading in sorted(readings, key=lambda one: (mark(one.document), one.document)):
        for use in reading.uses:
            if keys is None or use.key in keys:
                seen[use.key].append((reading, use))
    return seen


class Tally(NamedTuple):
    """A writing's uses, by what they can show."""

    own: list[Seen]
    """Where it is not short for anything, tagged or not."""
    tied: list[Seen]
    cut: list[Seen]
    shortened: list[Use]
    """The short forms that documents have for it."""

    @property
    def judged(self) -> list[Seen]:
        """The uses that show its type. A short form's own tag is worth little beside a full name."""
        if any(use.kind != UNTAGGED for _, use in self.own):
            return self.own
        return self.own + self.tied or self.cut

    @property
    def text(self) -> str:
        return commonest_text([use for _, use in self.judged])

    def features(self) -> verdicts.Features:
        return verdicts.features(self.text, [use for _, use in self.judged], self.tied, self.shortened)


def tally(seen: Sequence[Seen]) -> Tally:
    found = Tally([], [], [], [])
    for each in seen[:SAMPLE]:
        reading, use = each
        (found.tied if use.tie else found.cut if use.kind in (JOINED, PARTNERS) else found.own).append(each)
        found.shortened.extend([reading.uses[n] for n in use.shorter])
    return found


def commonest_text(uses: Sequence[Use]) -> str:
    if len(uses) == 1:
        return uses[0].text
    counts = Counter(
        [use.text for use in uses if use.setting & Setting.PROSE.value] or [u.text for u in uses]
    )
    return max(counts, key=lambda text: (counts[text], text))


def _certain(letter: str) -> list[float]:
    return [float(letter == each) for each in LETTERS]


def _verdict(key: str, found: Tally, thresholds: Thresholds) -> list[float] | None:
    """The probability of each type, or None for no name."""
    uses = [use for _, use in found.judged]
    if key in word_lists.places_by_key() and any(not use.firmness or use.kind == "L" for use in uses):
        return _certain("L")
    if given := [use for use in uses if use.firmness == Firmness.GIVEN or use.setting & _SETTLED]:
        return verdicts.mean_shares(given)
    if uses[0].kind in (JOINED, PARTNERS):
        return _certain("O")
    *kinds, no_name = verdicts.chances(found.features())
    return [round(kind / sum(kinds), 3) for kind in kinds] if 1 - no_name > thresholds.name else None


def firm_kind(use: Use) -> str:
    """The type that a use keeps whatever the rest of the archive says."""
    is_firm = use.firmness == Firmness.GIVEN or (
        use.firmness and len(parse(use.text, TYPES[use.kind]).words) == 1
    )
    return use.kind if is_firm else ""


class Counting(NamedTuple):
    odds: ContextOdds
    thresholds: Thresholds

    def writing(self, key: str, seen: Sequence[Seen], documents: int) -> Writing | None:
        """None if there is nothing to record. `documents` may be more than were read."""
        if not _is_worth_recording(seen, documents):
            return None
        found, scale = tally(seen), max(1, documents / min(len(seen), SAMPLE))
        kinds = _verdict(key, found, self.thresholds)
        usual = LETTERS[kinds.index(max(kinds))] if kinds else ""
        by_kind: dict[str, list[Seen]] = {usual: []}
        for each in found.own:
            by_kind.setdefault((each[1].firmness and firm_kind(each[1])) or usual, []).append(each)
        senses = [
            sense
            for kind, own in by_kind.items()
            if kind
            for sense in self._senses(
                key, kinds if kinds and kind == usual else _certain(kind), own, found, scale
            )
        ]
        missed = sum([use.kind == UNTAGGED for _, use in found.own])

        def scaled(keys: list[str]) -> dict[str, int]:
            counts = sorted(Counter(keys).items(), key=lambda pair: (-pair[1], pair[0])) if keys else []
            return {other: round(count * scale) for other, count in counts[:_RELATED] if other != key}

        return Writing(
            key,
            documents,
            usual,
            senses,
            tagged=round((len(found.own) + len(found.tied) - missed) * scale),
            missed=round(missed * scale),
            cut=round(len(found.cut) * scale),
            longer=scaled([reading.uses[use.longer[0]].key for reading, use in found.tied]),
            shorter=scaled([use.key for use in found.shortened]),
            aliases=scaled([other for _, use in found.own + found.tied for other in use.aliases.split()]),
            apart=scaled([other for _, use in found.own for other in use.apart.split()]),
        )

    def _senses(
        self, key: str, kinds: list[float], own: list[Seen], found: Tally, scale: float
    ) -> Iterator[Sense]:
        if not own:
            unused = found.tied or found.judged
            text = commonest_text([use for _, use in unused])
            yield Sense(text, kinds, 0, Context.of(unused, fold(text)))
            return
        groups = self._divided(key, LETTERS[kinds.index(max(kinds))], own, scale)
        read = sum(len(seen) for _, seen in groups)
        for region, seen in groups:
            uses = [use for _, use in seen]
            text = commonest_text(uses)
            genders = Counter([use.gender for use in uses if use.gender]).most_common(1)
            yield Sense(
                text,
                kinds,
                round(len(seen) * scale * len(own) / read),
                Context.of(seen, fold(text)),
                region,
                genders[0][0] if genders else "",
                2 * sum([use.kind == "O" and use.firmness == Firmness.SURE for use in uses]) > len(uses),
                [mark(reading.document) for reading, _ in seen] if len(groups) > 1 else (),
            )

    def _divided(self, key: str, kind: str, own: list[Seen], scale: float) -> list[tuple[str, list[Seen]]]:
        name = parse(commonest_text([use for _, use in own]), TYPES[kind])
        if kind == "P" and len(name.words) > 1:
            return [("", seen) for seen in namesakes.bearers(own, name.words, self.odds, self.thresholds)]
        if kind == "P" or key in word_lists.places_by_key():
            return [("", own)]
        is_body = organisations.is_state_body(organisations.split_country(name.words)[1])
        groups = regions.by_country(own, scale) if is_body else regions.by_state(own, key)
        return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def _is_worth_recording(seen: Sequence[Seen], documents: int) -> bool:
    tagged = [use for _, use in seen if use.kind in TYPES]
    if tagged:
        return (
            documents >= ALWAYS_KEPT
            or any(use.tie != Tie.BOUND or use.aliases for use in tagged)
            or len(tagged) < len(seen)
        )
    return sum([use.kind == PARTNERS for _, use in seen]) > 1 or any(use.shorter for _, use in seen)
