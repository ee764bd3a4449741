"""Carries out a logged correction, or takes it back. Doing either twice is harmless, so a crash is too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rr_indexer.curation.correction_log import LOG, Correction, Party, read_log, to_json
from rr_indexer.identity.document.occurrences import Position
from rr_indexer.identity.document.positions import entity_at, positions_of, positions_written, with_entities
from rr_indexer.writing.writer import Writer
from rr_mappings.batching import batched
from rr_mappings.documents import Annotated
from rr_mappings.entities import Entity
from rr_mappings.errors import LeaseLostError
from rr_mappings.lookup import all_documents, documents_by_id, documents_mentioning
from rr_mappings.store import Store

Moves = dict[str, list[Position]]
"""Mentions, by document."""

_DOCUMENTS_AT_ONCE = 1000


def _write_state(store: Store, name: str, value: Mapping[str, Any]) -> None:
    if store.swap_state(name, value, store.read_state(name)) is None:
        raise LeaseLostError("Another writer changed the corrections at the same time; try again.")


def write_log(store: Store, log: Sequence[Correction], unfinished: int | None = None) -> None:
    _write_state(store, LOG, {"log": to_json(log), "unfinished": unfinished})


def write_moves(store: Store, number: int, moves: Moves) -> None:
    packed = [
        [id, *(-1 - start if in_title else start for in_title, start in own)] for id, own in moves.items()
    ]
    _write_state(store, f"correction-{number}", {"moves": packed})


def _read_moves(store: Store, number: int) -> Moves:
    packed = store.state(f"correction-{number}").get("moves", ())
    return {id: [(n < 0, -1 - n if n < 0 else n) for n in starts] for id, *starts in packed}


def find_moves(documents: Iterable[Annotated], select: Callable[[Annotated], list[Position]]) -> Moves:
    return {annotated.document.id: own for annotated in documents if (own := select(annotated))}


def documents_of(store: Store, entity: str) -> Iterable[Annotated]:
    return documents_by_id(store, documents_mentioning(store, [entity]))


def _move(
    writer: Writer, moves: Moves, source: str | None, target: str | None, edits: Sequence[Entity]
) -> None:
    """The edits go with the last batch, so that an entity is never without both documents and a redirect."""
    batches = list(batched(moves, _DOCUMENTS_AT_ONCE)) or [[]]
    for ids in batches:
        changed = []
        for annotated in documents_by_id(writer.store, ids):
            now = entity_at(annotated)
            own = [position for position in moves[annotated.document.id] if now.get(position, "") == source]
            changed.append(with_entities(annotated, dict.fromkeys(own, target)))
        writer.commit(changed, edits=edits if ids is batches[-1] else ())


def _edit(party: Party, redirect: str | None = None) -> Entity:
    return Entity(party.id, party.name, party.type, renamed=party.renamed, redirect=redirect)


def _restored(party: Party) -> list[Entity]:
    return [_edit(party), *(Entity(id, party.name, party.type, redirect=party.id) for id in party.former_ids)]


def _do(writer: Writer, correction: Correction) -> None:
    entity, other = correction.entity, correction.other
    moves = _read_moves(writer.store, correction.number)
    if correction.action == "rename":
        writer.commit(edits=[Entity(entity.id, correction.name, entity.type, renamed=True)])
    elif other is None:
        _move(writer, moves, entity.id, None, ())
    elif correction.action == "merge":
        _move(writer, moves, other.id, entity.id, [_edit(other, redirect=entity.id)])
    else:
        _move(writer, moves, entity.id, other.id, [_edit(other)])


def _undo(writer: Writer, correction: Correction) -> None:
    """Mentions that arrived after the correction go back too, by their writings."""
    store, entity, other = writer.store, correction.entity, correction.other
    if correction.action == "rename":
        writer.commit(edits=[_edit(entity)])
    elif other and correction.action == "split":
        moves = find_moves(documents_of(store, other.id), lambda one: positions_of(one, other.id))
        _move(writer, moves, other.id, entity.id, [_edit(other, redirect=entity.id)])
    else:
        source = entity.id if other else None
        moved = _read_moves(store, correction.number)
        pool = documents_of(store, source) if source else all_documents(store)
        others = (one for one in pool if one.document.id not in moved and positions_of(one, source))
        later = find_moves(others, lambda one: positions_written(one, source, correction.variants))
        _move(writer, moved | later, source, (other or entity).id, _restored(other or entity))


def finish_correction(writer: Writer) -> None:
    """Carry out the correction, or the undoing, that the log marks as unfinished."""
    with writer.lease():
        if number := writer.store.state(LOG).get("unfinished"):
            log = read_log(writer.store)
            correction = log[number - 1]
            (_undo if correction.undone else _do)(writer, correction)
            write_log(writer.store, log)
