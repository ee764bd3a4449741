"""All the work on a document that needs no store, so that any worker can do it."""

import copyreg
from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from rr_indexer.identity.document.chains import Chain, Evidence, read_chains
from rr_indexer.lexicon.units import pack_units
from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Annotated, Document, Mention
from rr_mappings.settings.names import NameSettings


@dataclass(frozen=True, slots=True)
class Tagged:
    annotated: Annotated
    chains: Sequence[Chain]


def _pickle_by_fields(record: type[Any]) -> None:
    """Frozen records come back from workers by the thousand, and their default pickling is slow."""
    values = attrgetter(*(field.name for field in fields(record)))
    copyreg.pickle(record, lambda each: (record, values(each)))


for _record in (Mention, Chain, Evidence):
    _pickle_by_fields(_record)

_finders: dict[tuple[str, str], NameFinder] = {}


def tag(documents: Sequence[Document], settings: NameSettings, run: str) -> list[Tagged]:
    """A process keeps its finder for one `run`, so that the next sees edits to the user's grammars."""
    key = run, settings.model_dump_json()
    finder = _finders.get(key)
    if finder is None:
        _finders.clear()
        finder = _finders[key] = NameFinder(settings)
    annotated = (
        Annotated(analysis.document, analysis.mentions, analysis.title_mentions, pack_units(analysis))
        for analysis in finder.analyse(documents)
    )
    return [Tagged(each, read_chains(each)) for each in annotated]
