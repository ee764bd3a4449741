"""Which fields of which indices may be expanded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from rr_mappings.query import CONTENT
from rr_mappings.schema import alias_of
from rr_mappings.store import Table


@dataclass(frozen=True, slots=True)
class Scope:
    fields: tuple[str, ...]
    with_entities: tuple[str, ...] = ()
    """The fields that the `entities` field speaks for. A title need not name what its story mentions."""
    only_index: str | None = None
    """Set where the search may cover other indices too, which must not be expanded."""
    for_highlighting: bool = False
    """A highlighter marks only the fields that a query names, so none may stand in for another."""

    def resolve(self, written: Iterable[str]) -> tuple[tuple[str, float], ...]:
        """Those of a query's fields, written as "title^3" or "body*", that are in scope."""
        boosts: dict[str, float] = {}
        for each in written:
            pattern, _, boost = each.partition("^")
            for field in self.fields:
                if field == pattern or ("*" in pattern and fnmatchcase(field, pattern)):
                    boosts[field] = boosts.get(field, 1.0) * float(boost or 1)
        if (
            self.with_entities
            and not self.for_highlighting
            and boosts.get(CONTENT, 0) >= boosts.get("text", 0)
        ):
            boosts.pop("text", None)  # whatever it matches, the field that holds a copy of it matches
        return tuple(boosts.items())


OWN = Scope(("title", "text", CONTENT), with_entities=("text", CONTENT))


def scope_of(expression: str, store_name: str, foreign: Mapping[str, Sequence[str]]) -> Scope | None:
    """For the indices of a request's path, such as "news-*,archive". None if nothing there is expanded."""
    indices = expression.split(",") if expression else ["_all"]
    alias = alias_of(store_name, Table.DOCUMENTS)
    own = [index == alias or index.startswith(f"{alias}-v") for index in indices]
    if all(own):
        return OWN
    listed = [_foreign_fields(index, foreign) for index in indices if not index.startswith("-")]
    if listed and (shared := tuple(field for field in listed[0] if all(field in each for each in listed))):
        return Scope(shared)
    if any(own) or any(index == "_all" or fnmatchcase(alias, index) for index in indices):
        return replace(OWN, only_index=alias)
    return None


def _foreign_fields(index: str, foreign: Mapping[str, Sequence[str]]) -> Sequence[str]:
    return next((fields for pattern, fields in foreign.items() if fnmatchcase(index, pattern)), ())
