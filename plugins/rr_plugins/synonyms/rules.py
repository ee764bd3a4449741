"""Which writings of an entity are safe to treat as one."""

from dataclasses import dataclass

from rr_expansion.archive.knowledge import StoreKnowledge, known_from, uses_by_key
from rr_expansion.meaning.sureness import attested_writings, sureness
from rr_indexer.queries.listings import is_listed
from rr_mappings.lookup import all_entities
from rr_mappings.store import Store

_WRITINGS = 8
_LONGEST = 10


@dataclass(frozen=True, slots=True)
class Rule:
    entity: str
    writings: tuple[str, ...]
    """Two or more, commonest first."""


def synonym_rules(store: Store, min_sureness: float, min_count: int | None, misc: bool = True) -> list[Rule]:
    """Those of the entities in the most documents come first."""
    entities = [known_from(entity) for entity in all_entities(store, profiles=False)]
    uses = uses_by_key(entities)
    attested = {
        known: writings
        for known in sorted(entities, key=lambda known: (-known.documents, known.id))
        if is_listed(known.type, misc)
        and (writings := [w for w in attested_writings(known, min_count) if len(w.words) <= _LONGEST])[1:]
    }
    single_words = (w.words[0] for writings in attested.values() for w in writings if len(w.words) == 1)
    frequencies = StoreKnowledge(store).frequencies(single_words)
    rules = []
    for known, writings in attested.items():
        safe = [w.text for w in writings if sureness(known, w, uses, frequencies) >= min_sureness]
        if len(safe) > 1:
            rules.append(Rule(known.id, tuple(safe[:_WRITINGS])))
    return rules
