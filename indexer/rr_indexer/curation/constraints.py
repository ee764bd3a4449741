"""What the corrections in force demand of the resolver."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from rr_indexer.curation.correction_log import Correction, apply_splits, current_ids, in_force
from rr_indexer.identity.parsing.appearance import key_and_country, parse
from rr_mappings.documents import ENTITY_TYPES, Annotated, Mention


def _keys(writings: Iterable[str], kind: str) -> list[str]:
    """A key that is also a word is in capitals if the writing is."""
    keys = [key_and_country(parse(writing, kind))[0] for writing in writings]
    return [*keys, *map(str.upper, keys)]


def _completes(whole: Mention, pin: Mention) -> bool:
    """Whether a corrected mention was a scrap of this name, and the correction says nothing against it."""
    is_longer = (
        whole.start <= pin.start and pin.end <= whole.end and whole.end - whole.start > pin.end - pin.start
    )
    return is_longer and whole.type in ENTITY_TYPES and pin.entity in (whole.entity, None)


class Constraints:
    def __init__(self, log: Sequence[Correction], restored: Collection[str] = ()) -> None:
        """`restored` are entities whose mentions an undo has put back, which the writings do not know yet."""
        self._log = in_force(log)
        self._ids = current_ids(self._log)
        self.protected = frozenset(self._ids.values()).union(restored)
        """The entities that keep their mentions and their ids."""
        self.merged = frozenset(id for id, now in self._ids.items() if id != now)
        gone = [one for one in self._log if one.action == "suppress"]
        self.suppressed = {one.entity.id for one in gone}
        self.suppressed_writings: Mapping[str, str] = {
            key: one.entity.id for one in gone for key in _keys(one.variants, one.entity.type)
        }
        self.suppressed_names: Mapping[str, str] = {
            key: one.entity.id for one in gone for key in _keys([one.entity.name], one.entity.type)
        }
        """By these, a suppressed entity is known again after all its documents have gone."""
        self.split_from: Mapping[str, str] = {
            self._ids[one.other.id]: self._ids[one.entity.id]
            for one in self._log
            if one.action == "split" and one.other
        }

    def applied(self, new: Annotated, old: Annotated) -> Annotated:
        """The newly resolved document as the user wants it."""
        if not self.protected:
            return new
        new = apply_splits(new, self._log)
        return replace(
            new,
            mentions=self._mentions(new.mentions, () if old.is_waiting else old.mentions),
            title_mentions=self._mentions(new.title_mentions, () if old.is_waiting else old.title_mentions),
        )

    def _mentions(self, new: Sequence[Mention], old: Sequence[Mention]) -> tuple[Mention, ...]:
        pinned = [m for m in old if m.entity in self.protected or (not m.entity and m.type in ENTITY_TYPES)]
        pin_at = {offset: m for m in pinned for offset in range(m.start, m.end)}
        kept, outgrown = [], set[int]()
        for mention in new:
            mention = replace(mention, entity=None) if mention.entity in self.suppressed else mention
            pins = [pin_at[n] for n in range(mention.start, mention.end) if n in pin_at] if pin_at else []
            if all(_completes(mention, pin) for pin in pins):
                kept.append(mention)
                outgrown.update(pin.start for pin in pins)
        kept += [pin for pin in pinned if pin.start not in outgrown]
        return tuple(sorted(kept, key=lambda mention: mention.start))
