"""Everything that decides a search page, as its URL holds it."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from rr_expansion import Concept, Search, Steering
from rr_mappings.errors import UsageError
from rr_plugins.server.explorer.links import Links
from rr_plugins.server.explorer.visit import PAGE_SIZE, Visit

_MOST_VALUES = 200
_VIEWS = ("", "plain", "compare")


@dataclass(frozen=True, slots=True)
class SearchState:
    q: str = ""
    view: str = ""
    off: tuple[str, ...] = ()
    pin: tuple[str, ...] = ()
    entity: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    since: str = ""
    until: str = ""
    sort: str = ""
    page: int = 1

    @classmethod
    def of(cls, visit: Visit) -> Self:
        values: dict[str, Any] = {name: visit.text(name) for name in ("q", "view", "since", "until", "sort")}
        for name in ("off", "pin", "entity", "source"):
            values[name] = tuple(dict.fromkeys(filter(None, visit.parameters.getlist(name))))
            if len(values[name]) > _MOST_VALUES:
                raise UsageError(f"A search takes '{name}' at most {_MOST_VALUES} times.")
        if values["view"] not in _VIEWS or values["sort"] not in ("", "newest"):
            raise UsageError("'view' can be plain or compare, and 'sort' can be newest.")
        return cls(**values, page=visit.page)

    @property
    def filtered(self) -> bool:
        return bool(self.entity or self.source or self.since or self.until)

    def request(self, misc: bool) -> Search:
        return Search(
            self.q,
            expand=self.view != "plain",
            steering=Steering(self.off, self.pin, misc=True),
            since=self.since or None,
            until=self.until or None,
            sources=self.source,
            entities=self.entity,
            size=PAGE_SIZE,
            offset=(self.page - 1) * PAGE_SIZE,
            newest_first=self.sort == "newest",
            misc=misc,
        )

    def but(self, **changes: Any) -> Self:
        """Any change but a turn of the page goes back to the first."""
        return replace(self, **{"page": 1, **changes})

    def toggled(self, name: str, value: str) -> Self:
        values = getattr(self, name)
        return self.but(
            **{name: tuple(v for v in values if v != value) if value in values else (*values, value)}
        )

    def meaning(self, concept: Concept, entity: str | None) -> Self:
        """With a name pinned to this one of its namesakes, or to none."""
        namesakes = {candidate.id for candidate in concept.candidates}
        others = tuple(id for id in self.pin if id not in namesakes)
        return self.but(pin=(*others, entity) if entity else others)

    def fields(self) -> list[tuple[str, str]]:
        """As the hidden fields of a form, which leads to the first page."""
        kept = asdict(self.but(page=0))
        lists = {name: held if isinstance(held, tuple) else (held,) for name, held in kept.items() if held}
        return [(name, value) for name, values in lists.items() for value in values]

    def url(self, links: Links) -> str:
        return links.to("", **asdict(self) | {"page": self.page if self.page > 1 else None})
