"""A kind of addition, as the places at which it can add to a query."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rr_expansion.meaning.namesakes import Namesake
from rr_expansion.meaning.reading import Reading
from rr_expansion.parse.spans import QuerySpan
from rr_expansion.records import Addition


def _nothing(*_: object) -> Iterable[Addition]:
    return ()


@dataclass(frozen=True, slots=True)
class AdditionKind:
    for_concept: Callable[[Reading, QuerySpan], Iterable[Addition]] = _nothing
    """Alternatives to a typed name, compound or word. They can find more documents."""
    for_namesake: Callable[[Reading, QuerySpan, Namesake], Iterable[Addition]] = _nothing
    """The same, for each entity that a typed name is taken to mean."""
    for_query: Callable[[Reading], Iterable[Addition]] = _nothing
    """What only ranks the hits, unless the search is wide."""
