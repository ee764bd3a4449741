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
        self._split_from = {
            (self._ids[one.other.id], document): self._ids[one.entity.id]
            for one in self._log
            if one.other
            for document in one.documents
        }

    def before_splits(self, id: str, document: str) -> str:
        """Splitting off some documents says nothing of those to come."""
        return self._split_from.get((id, document), id)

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
        covered = {offset for m in pinned for offset in range(m.start, m.end)}
        free = [
            replace(m, entity=None) if m.entity in self.suppressed else m
            for m in new
            if not covered or covered.isdisjoint(range(m.start, m.end))
        ]
        return tuple(sorted(pinned + free, key=lambda mention: mention.start))
